// A specimen: where it comes from, its genome, the body that this grows, and its release.
import { h } from "./dom.js";
import { alert, attempt, bandChoice, button, form, key, portrait } from "./parts.js";

const MAX_BYTES = 2 ** 20;
const FRAME = 220; // milliseconds

export function takeSpecimen(page, id, species) {
  page.set({ tab: "Specimen", tooLarge: null });
  page.act("take_specimen", id, species);
}

export function workshop(page) {
  const { bench } = page.seen;
  if (bench && page.own.draft?.number !== bench.number) startOn(page, bench);
  return h("div.workshop.parts", null,
    sources(page), bench && bodies(page, bench), bench?.genome != null && editor(page), bench && release(page));
}

function startOn(page, { number, genome }) {
  page.own.draft = { n: "20", band: null, ...page.own.draft, number, genome };
  replay(page);
}

function replay(page) {
  const { draft } = page.own;
  clearInterval(draft.timer);
  draft.frame = 0;
  draft.timer = setInterval(() => {
    if (draft.frame + 1 >= page.seen.bench?.growth.length) clearInterval(draft.timer);
    else page.set({ frame: draft.frame + 1 }, draft);
  }, FRAME);
}

function sources(page) {
  const fromZoo = (name) => button(name, () => {
    page.set({ tooLarge: null });
    page.act("take_from_zoo", name);
  });
  return h("section.wide", null,
    h("div.chips", null, page.seen.zoo.map(fromZoo),
      h("label.upload", null, "Upload…",
        h("input", { type: "file", accept: ".yaml,.yml", "aria-label": "Upload", onchange: (event) => upload(page, event.target) }))),
    alert(page.own.tooLarge || page.seen.refusals.specimen),
    !page.seen.bench && h("p.empty", null, "Pick a creature from the zoo, upload one, or take a specimen of one that you follow."));
}

function upload(page, input) {
  const [file] = input.files, reader = new FileReader();
  if (!file) return;
  const tooLarge = file.size > MAX_BYTES && `A specimen has at most 1 MiB, and ${file.name} has more. Is it the right file?`;
  page.set({ tooLarge });
  reader.onload = () => page.act("upload", file.name.slice(-200), reader.result.split(",")[1] ?? "");
  if (!tooLarge) reader.readAsDataURL(file);
  input.value = ""; // so that the same file can be sent again
}

function bodies(page, { name, about, portrait: own, growth }) {
  const [step, grown] = growth[Math.min(page.own.draft.frame, growth.length - 1)] ?? [];
  const reach = Math.max(own.reach, ...growth.map(([, each]) => each.reach));
  return h("section", null,
    h("div.bar", null,
      h("h2.gap", null, name, " ", h("small", null, about)),
      button("Download", () => page.act("download_specimen"))),
    h("div.portrait", null,
      h("figure", null, portrait({ ...own, reach }, "Its body"), h("small", null, "as it is released")),
      grown && h("figure.growth", null, portrait({ ...grown, reach }, "Its growth"), h("small", null, `from 3 cells, step ${step}`)),
      grown && button("Again", () => replay(page))),
    key(own.key));
}

function editor(page) {
  const { draft } = page.own, growing = attempt(page, "genome", "edit_genome", draft.genome);
  const isEdited = draft.genome !== page.seen.bench.genome;
  return form("Genome", growing.send,
    h("div.bar", null, h("h3.gap", null, "Genome"), h("button", { class: isEdited && "main" }, "Grow")),
    h("textarea", {
      value: draft.genome, rows: 9, maxlength: 20000, spellcheck: "false", "aria-label": "Rules",
      "aria-invalid": Boolean(growing.refusal), oninput: (event) => page.set({ genome: event.target.value }, draft),
    }),
    alert(growing.refusal),
    h("small", null, "A rule to a line, like: any cell with 4-6 -> muscle"));
}

function release(page) {
  const { draft } = page.own, band = draft.band < page.seen.laws.bands.length ? draft.band : null;
  const releasing = attempt(page, "release", "release", draft.n, band);
  const isEdited = draft.genome !== page.seen.bench.genome;
  return form("Release", releasing.send,
    h("div.line", null,
      h("input.number", {
        value: draft.n, inputmode: "numeric", maxlength: 30, "aria-label": "How many",
        oninput: (event) => page.set({ n: event.target.value }, draft),
      }),
      bandChoice(page, "anywhere", band, (chosen) => page.set({ band: chosen }, draft)),
      h("button", { disabled: isEdited, title: isEdited && "Grow the edited genome first" }, "Release")),
    alert(releasing.refusal));
}
