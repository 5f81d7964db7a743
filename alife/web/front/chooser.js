// Which world: a scenario, one of its variants or runs, and a seed.
import { h } from "./dom.js";
import { attempt, choice, form } from "./parts.js";

export function chooser(page) {
  const { menu, chosen, is_opening, refusals } = page.seen, typed = page.own.world;
  const { entry, variant } = { entry: 0, variant: null, ...chosen, ...typed.choice };
  const isSame = entry === chosen?.entry && variant === chosen.variant;
  const seed = typed.choice?.seed ?? (isSame ? chosen.seed : ""); // another scenario has its own
  const set = (changes) => page.set({ choice: { ...typed.choice, ...changes } }, typed);
  const listed = menu[entry], variants = listed.variants.map((name, n) => [n, name]);
  const opening = attempt(page, "world", "open", entry, variant, (listed.has_seed && seed.trim()) || null);
  const refusal = opening.refusal || (!chosen && refusals.world);
  const isOpen = isSame && seed.trim() === chosen.seed;
  return h("div.chooser", null, form("World", opening.send,
    h("label", null, "Scenario",
      choice("Scenario", menu.map((each, n) => [n, each.name]), entry, (n) => set({ entry: n, variant: null }))),
    variants.length > 0 && (listed.has_seed
      ? h("label", null, "Variant", choice("Variant", [[null, "none"], ...variants], variant, (n) => set({ variant: n })))
      : h("label", null, "Run", choice("Run", variants, variant ?? 0, (n) => set({ variant: n || null })))),
    listed.has_seed && h("label", null, "Seed", h("input.seed", {
      value: seed, maxlength: 30, inputmode: "numeric", placeholder: "its own", "aria-label": "Seed",
      "aria-invalid": Boolean(refusal), oninput: (event) => set({ seed: event.target.value }),
    })),
    h("button", { class: !isOpen && "main", disabled: is_opening }, isOpen ? "Restart" : "Open"),
    refusal
      ? h("span.gap.refusal", { role: "alert" }, refusal)
      : h("span.gap.news", { title: listed.about }, listed.about)));
}
