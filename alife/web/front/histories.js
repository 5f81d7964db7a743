// Every history of this tab, by world: to go to, to name, and to download together.
import { h } from "./dom.js";
import { alert, button, figure, swatch } from "./parts.js";

export function histories(page) {
  const { worlds, has_later_events, refusals } = page.seen;
  const world = ({ title, is_here, histories: own }) => h("section", { key: title },
    h("div.bar", null,
      h("h3.gap", null, title),
      is_here && own.length > 1 && button(`Download these ${own.length}`, () => page.act("download", "histories"))),
    is_here && alert(refusals.histories),
    own.map((each) => row(page, each)));
  return h("div.histories.parts", null,
    h("p.wide", null, "An experiment in the past starts another history. None is lost, and each can be given a name."),
    has_later_events && h("p.wide", null, button("Go on from here without the later experiments", () => page.act("leave_out_later"))),
    worlds.map(world));
}

function row(page, { number, name, colour, n_events, last, is_here }) {
  const refusal = page.seen.refusals[`name ${number}`];
  const rename = ({ target }) => {
    page.act("rename", number, target.value);
    target.value = name; // until the new one is taken
  };
  return h("div", { key: number },
    h("div.line", null,
      swatch(colour),
      h("input.gap", { value: name, maxlength: 100, "aria-label": "Name", "aria-invalid": Boolean(refusal), onchange: rename }),
      button(is_here ? "Shown" : "Show", () => page.act("switch", number), { "aria-pressed": is_here })),
    h("small", null, `${n_events || "no"} experiment${n_events === 1 ? "" : "s"}, up to step ${figure(last)}`),
    alert(refusal));
}
