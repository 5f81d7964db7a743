// The organism that is followed, or was until it died.
import { h } from "./dom.js";
import { button, conversions, figure, key, pairs, portrait, swatch } from "./parts.js";
import { showSpecies } from "./species.js";
import { takeSpecimen } from "./workshop.js";

export function card(page) {
  const shown = page.seen.card;
  if (shown) return h("div.card.parts", null, body(page, shown), shown.genome && genome(shown.genome), mind(shown));
  if (!page.seen.view.has_organisms) return h("p.card.empty", null, "This is the bare automaton, which has no organisms.");
  return h("div.card.empty", null,
    h("p", null, "Click or tap an organism to follow it, and see its body, its genes and what it has learned."),
    button("Follow the largest", () => page.act("pick_largest"), { disabled: !page.seen.view.count }));
}

function body(page, { id, fate, step, species, facts, diet, conversions: converted, portrait: drawn }) {
  return h("section", null,
    h("div.bar", null,
      h("h2.gap", null, `Organism ${id}`),
      page.seen.laws && !fate && button("Take a specimen", () => takeSpecimen(page, id, null)),
      button(fate ? "Close" : "Let go", () => page.act("let_go"))),
    fate && h("p.fate", null, `${fate} This is how it was at step ${figure(step)}.`),
    h("div.portrait", null, portrait(drawn, "Its body", { class: fate && "gone" }), pairs(facts)),
    key(drawn.key),
    diet && pairs([["diet", diet]], { class: "diet" }),
    converted && conversions(converted, false),
    page.seen.tree && !fate && h("div.line", null, button("Show its species", () => showSpecies(page, species))));
}

function genome(rules) {
  const count = `${rules.filter((rule) => rule.is_at_work).length} of ${rules.length} at work (dotted)`;
  return h("section.genome", null,
    h("h3", null, "Genome ", rules.length > 0 && h("small", null, count)),
    !rules.length && h("p", null, "It has no rules."),
    h("ol", null, rules.map(({ condition, outcome, colour, is_at_work }) =>
      h("li", { class: is_at_work && "working" },
        swatch(is_at_work ? colour : "none"),
        h("span", null, `${condition} `, h("b", null, `→ ${outcome}`))))));
}

function mind({ genes, learned }) {
  return [
    h("section", null, h("h3", null, "Genes"), pairs(genes, { class: "two" })),
    h("section.wide", null, h("h3", null, "What it has learned"), h("pre", null, learned)),
  ];
}
