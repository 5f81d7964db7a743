// The downloads, and what the scenario among them will hold.
import { h } from "./dom.js";
import { alert, button, choice, figure } from "./parts.js";

const FILES = [
  ["Scenario", "This history up to this step, to repeat exactly with ", "alife run"],
  ["Checkpoint", "The world as it is now, to open with ", "alife view"],
  ["Pattern", "The live cells, for any Life program", ""],
  ["Picture", "This view, with its legend", ""],
];
const ENDINGS = [".rle", ".cells", ".lif", ".txt"].map((ending) => [ending, ending]);

export function keeping(page) {
  const { diary, refusals } = page.seen, { ending = ".rle" } = page.own;
  const file = ([label, use, command]) => h("div", null,
    h("div.line", null,
      button(label, () => page.act("download", label.toLowerCase(), ending)),
      h("p.gap", null, use, h("code", null, command)),
      label === "Pattern" && choice("Format", ENDINGS, ending, (chosen) => page.set({ ending: chosen }))),
    alert(refusals[label.toLowerCase()]));
  const entry = ([step, gist]) => h("li", null, h("small", null, `step ${figure(step)}`), h("span", null, gist));
  return h("div.keeping.parts", null,
    h("section", null, h("h3", null, "Download"), FILES.map(file)),
    h("section", null,
      h("h3", null, "What you have done"),
      diary.length
        ? h("ol", null, diary.map(entry))
        : h("p", null, "Nothing yet. Each experiment and each stroke becomes an event of the scenario.")));
}
