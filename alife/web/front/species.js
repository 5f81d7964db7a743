// The tree of species, and the page of the field guide for the one that is lit up.
import { h } from "./dom.js";
import { button, choice, conversions, figure, key, pairs, portrait } from "./parts.js";
import { takeSpecimen } from "./workshop.js";

const ROW = 20, THICKEST = 14; // pixels
const percent = (share) => `${Math.round(100 * share)}%`;

export function showSpecies(page, name) {
  page.set({ tab: "Species" });
  page.act("light_up", name);
}

export function species(page) {
  const { tree, guide, view } = page.seen;
  if (tree) return h("div.species.parts", null, guide && guidePage(page, guide), branches(page, tree));
  return h("p.empty", null, view.colourings.includes("species")
    ? "Nobody is alive yet."
    : "This world does not sort its organisms into species. Open eden to see some.");
}

function branches(page, { rows, names, n_living, step }) {
  const first = Math.min(...rows.map((row) => row.first)), most = Math.max(1, ...rows.map((row) => row.alive));
  const x = (at) => (1000 * (at - first)) / Math.max(step - first, 1), y = (n) => (n + 0.5) * ROW;
  const shown = rows.filter((row) => row.alive).length, lit = page.seen.guide?.name;
  const fork = ({ source, first: since }, n) => {
    if (source === null) return "";
    const at = x(Math.min(since, rows[source].last));
    return `M${at} ${y(source)}V${y(n)}H${x(since)}`;
  };
  // Rows shift as species come and go, so a click is for the name that was pressed. A key's has no detail.
  const choose = (name) => page.act("light_up", name === lit ? null : name);
  const label = ({ name, alive, is_animal, released }) => h("button", {
    type: "button", class: !alive && "extinct", "aria-pressed": name === lit, title: released && `Released as ${released}`,
    onpointerdown: () => (page.own.pressedName = name), onclick: (event) => choose(event.detail ? page.own.pressedName : name),
  }, h("b", null, is_animal && "▲"), h("em", null, name, released && " *"), h("small", null, alive ? figure(alive) : "gone"));
  const released = rows.filter((row) => row.released).map((row) => [row.name, `${row.name} (${row.released})`]);
  const all = [[null, "Find a species…"], ...released, ...names.map((name) => [name, name])];
  return h("section", null,
    h("div.bar", null,
      h("h3.gap", null, "The tree ", h("small", null, shown < n_living ? `${shown} of ${n_living} species` : "")),
      finder(page, all)),
    h("small", null, rows.some((row) => row.is_animal) && "▲ an animal: it lives more by eating than by light. ", released.length > 0 && "* released by you."),
    h("div.tree", null,
      h("svg", { viewBox: `0 0 1000 ${rows.length * ROW}`, preserveAspectRatio: "none", height: rows.length * ROW },
        h("path.fork", { d: rows.map(fork).join("") }),
        rows.map((row, n) => h("path", {
          d: `M${Math.min(x(row.first), 985)} ${y(n)}H${x(row.last)}`, stroke: row.colour,
          "stroke-width": 2 + (THICKEST - 2) * Math.sqrt(row.alive / most),
        }))),
      h("div", null, rows.map(label)),
      h("div.steps", null, h("small", null, `step ${figure(first)}`), h("small", null, figure(step)))));
}

// Its list stands still while it is open.
function finder(page, all) {
  const listed = page.own.finding ?? all;
  return choice("Find a species", listed, null, (name) => {
    document.activeElement.blur();
    page.act("light_up", name);
  }, { key: page.seen.guide?.name, onfocus: () => (page.own.finding = listed), onblur: () => (page.own.finding = null) });
}

function guidePage(page, { name, is_alive, is_animal, facts, diet, conversions: converted, prey, waste, range, portrait: drawn, genome }) {
  const sources = (kind, label, shares) => shares.length > 0 && h(`div.chips.${kind}`, null, h("span", null, label),
    shares.map(([other, share]) => button(`${other} ${percent(share)}`, () => page.act("light_up", other), { disabled: !page.seen.tree.names.includes(other) })));
  return h("section.guide", null,
    h("div.bar", null,
      h("h2.gap", null, h("em", null, name), is_animal && h("small", null, " an animal")),
      is_alive && button("Take a specimen", () => takeSpecimen(page, null, name)),
      button("Close", () => page.act("light_up", null))),
    h("div.portrait", null, portrait(drawn, "Its type"), pairs(facts)),
    key(drawn.key),
    diet && pairs([["diet", diet]], { class: "diet" }),
    converted && conversions(converted, true),
    sources("prey", "prey", prey),
    sources("waste", "waste of", waste),
    pairs(range.map(([band, share]) => [`in ${band}`, percent(share)])),
    genome && h("pre", null, genome.join("\n") || "It has no rules."));
}
