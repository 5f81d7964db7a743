// The climate, a strike and an invasion. The world checks each value, and says why it refuses.
import { h } from "./dom.js";
import { alert, attempt, bandChoice, choice, form, swatch } from "./parts.js";

const KEYS = [["light", "Light", 3], ["spores", "Spores", 0.5], ["rule", "Rule", 0]]; // with a slider's top

export function experiments(page) {
  const { laws } = page.seen;
  const own = (page.own.world.experiments ??= {
    strike: { share: "50", level: null, band: null },
    invaders: { n: "20", level: Math.min(3, laws.levels), learner: laws.learners[0], band: null },
  });
  return h("div.experiments.parts", null,
    climate(page, page.own.world), laws.levels > 0 && strike(page, own.strike), laws.levels > 0 && invaders(page, own.invaders));
}

function climate(page, own) {
  const { climates, bands } = page.seen.laws, { place: wanted = Math.floor(bands.length / 2) } = own;
  const chosen = climates.find(({ place }) => place === wanted) ?? climates[0];
  own.typed ??= {}; // by control: the text that stands in it, and the world's value when that was typed
  const chip = ({ place, name, colour }) => h("button",
    { type: "button", "aria-pressed": place === chosen.place, onclick: () => page.set({ place }, own) },
    colour && swatch(colour), h("span", null, name));
  return h("section.wide", null,
    h("h3", null, "Climate"),
    h("div.chips", null, climates.map(chip)),
    KEYS.filter(([key]) => key in chosen.values).map((row) => setting(page, own, chosen, ...row)));
}

// A value is null where a region follows the bands, or where the bands differ.
function setting(page, own, { place, values }, key, label, usualTop) {
  const id = `${key} ${place ?? "all"}`, now = values[key];
  if (own.typed[id]?.was !== now) delete own.typed[id];
  const text = own.typed[id]?.text ?? String((usualTop && now ? +now.toPrecision(4) : now) ?? "");
  const top = usualTop && Math.max(usualTop, now);
  const change = (value) => attempt(page, id, "set_climate", place, key, value);
  const oninput = (event) => page.set({ [id]: { text: event.target.value, was: now } }, own.typed);
  const { refusal } = change(text);
  return h("div", { key: id },
    h("div.line", null,
      h("span", null, label),
      top > 0 && h("input", {
        type: "range", min: 0, max: top, step: top / 100, value: +text >= 0 ? +text : now,
        "aria-label": `${label} slider`, oninput, onchange: (event) => change(event.target.value).settle(),
      }),
      h("input", {
        class: top ? "number" : "gap", value: text, "aria-label": label, maxlength: 1000,
        placeholder: now === null && (place === null ? "differs" : "band's"),
        inputmode: top ? "decimal" : "text", spellcheck: "false", autocapitalize: "off",
        "aria-invalid": Boolean(refusal), oninput, onchange: (event) => change(event.target.value).send(),
      })),
    alert(refusal));
}

const levels = (page) => Array.from({ length: page.seen.laws.levels }, (_, n) => [n + 1, `level ${n + 1}`]);

function strike(page, own) {
  const striking = attempt(page, "strike", "strike", `${own.share}%`, own.band, own.level);
  return form("Strike", striking.send,
    h("h3", null, "Strike"),
    h("div.line", null,
      h("span", null, "Kill"),
      h("input", {
        type: "range", min: 5, max: 100, step: 5, value: own.share, "aria-label": "Share",
        oninput: (event) => page.set({ share: event.target.value }, own),
      }),
      h("output.number", null, `${own.share}%`)),
    h("div.line", null,
      choice("Level", [[null, "any level"], ...levels(page)], own.level, (level) => page.set({ level }, own)),
      bandChoice(page, "everywhere", own.band, (band) => page.set({ band }, own)),
      h("button", null, "Strike")),
    alert(striking.refusal));
}

function invaders(page, own) {
  const placing = attempt(page, "invade", "invade", own.n, own.level, own.learner, own.band);
  const learners = page.seen.laws.learners.map((name) => [name, name ?? "usual learner"]);
  return form("Invaders", placing.send,
    h("h3", null, "Invaders"),
    h("div.line", null,
      h("input.number", {
        value: own.n, inputmode: "numeric", maxlength: 30, "aria-label": "How many",
        "aria-invalid": Boolean(placing.refusal), oninput: (event) => page.set({ n: event.target.value }, own),
      }),
      choice("Level", levels(page), own.level, (level) => page.set({ level }, own)),
      choice("Learner", learners, own.learner, (learner) => page.set({ learner }, own), { class: "gap" })),
    h("div.line", null,
      bandChoice(page, "anywhere", own.band, (band) => page.set({ band }, own)),
      h("button", null, "Place")),
    alert(placing.refusal));
}
