// The tree of species, and the page of the field guide for the one that is lit up.
import { h } from "./dom.js";
import { button, figure, key, pairs, portrait } from "./parts.js";
import { takeSpecimen } from "./workshop.js";

const ROW = 20, THICKEST = 14; // pixels

export function species(page) {
  const { tree, guide, view } = page.seen;
  if (tree) return h("div.species.parts", null, guide && guidePage(page, guide), branches(page, tree));
  return h("p.empty", null, view.colourings.includes("species")
    ? "Nobody is alive yet."
    : "This world does not sort its organisms into species. Open eden to see some.");
}

function branches(page, { rows, n_living, step }) {
  const first = Math.min(...rows.map((row) => row.first)), most = Math.max(...rows.map((row) => row.alive));
  const x = (at) => (1000 * (at - first)) / Math.max(step - first, 1), y = (n) => (n + 0.5) * ROW;
  const shown = rows.filter((row) => row.alive).length, lit = page.seen.guide?.name;
  const fork = ({ source, first: since }, n) => {
    if (source === null) return "";
    const at = x(Math.min(since, rows[source].last));
    return `M${at} ${y(source)}V${y(n)}H${x(since)}`;
  };
  // Rows shift as species come and go, so a press counts at once. A key's click has no detail.
  const choose = (name) => page.act("light_up", name === lit ? null : name);
  const label = ({ name, alive }) => h("button", {
    type: "button", class: !alive && "extinct", "aria-pressed": name === lit,
    onpointerdown: () => choose(name), onclick: (event) => event.detail || choose(name),
  }, h("em", null, name), h("small", null, alive ? figure(alive) : "gone"));
  return h("section", null,
    h("h3", null, "The tree of species ", h("small", null, shown < n_living ? `the main ${shown} of ${n_living}` : "")),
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

function guidePage(page, { name, is_alive, facts, diet, range, portrait: drawn, genome }) {
  return h("section.guide", null,
    h("div.bar", null,
      h("h2.gap", null, h("em", null, name)),
      is_alive && button("Take a specimen", () => takeSpecimen(page, null, name)),
      button("Close", () => page.act("light_up", null))),
    h("div.portrait", null, portrait(drawn, "Its type"), pairs(facts)),
    key(drawn.key),
    pairs([...(diet ? [["diet", diet]] : []), ...range.map(([band, share]) => [`in ${band}`, `${Math.round(100 * share)}%`])]),
    genome && h("pre", null, genome.join("\n") || "It has no rules."));
}
