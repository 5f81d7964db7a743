// Lines against time, in a square that is stretched to fit. Dashes mark events, and other histories are faint.
// Dragging along a chart goes to that step, and a name in its legend picks out that line.
import { h } from "./dom.js";
import { figure, swatch } from "./parts.js";

const KEYS = { ArrowLeft: -1, ArrowRight: 1, PageDown: -100, PageUp: 100, Home: -Infinity, End: Infinity };
const SLACK = 8; // pixels that a finger moves across before it drags

export function charts(page) {
  return h("section.charts", null, page.seen.charts.map((each) => chart(page, each)));
}

function chart(page, shown) {
  const { title, lines, faint, ticks, forks, first, last, bottom, top } = shown, { picked, dragged } = page.own;
  const x = (step) => (1000 * (step - first)) / (last - first), upright = (steps) => steps.map((step) => `M${x(step)} 0V1000`).join("");
  const chosen = lines.find(({ name }) => name === picked[title])?.name;
  const line = ({ name, points, colour }) =>
    h("polyline", { points, stroke: colour, class: chosen && (name === chosen ? "picked" : "passed") });
  const entry = ({ name, colour, now }) => h("li", null, h("button", {
    type: "button", title: name, "aria-pressed": name === chosen,
    onclick: () => page.set({ [title]: name === chosen ? null : name }, picked),
  }, swatch(colour), h("span", null, name), h("small", null, now === null ? "" : figure(now))));
  return h("figure.chart.panel", { key: title },
    h("figcaption", null, title, h("small", null, "drag to go back")),
    h("div.plot", null,
      h("div.scale", null, [top, (top + bottom) / 2, bottom].map((value) => h("span", null, figure(value)))),
      h("div.square", null,
        h("svg", { viewBox: "0 0 1000 1000", preserveAspectRatio: "none", ...slider(page, shown) },
          h("path.grid", { d: "M0 0H1000M0 500H1000M0 1000H1000" }),
          h("path.tick", { d: upright(ticks) }),
          h("path.fork", { d: upright(forks) }),
          h("g.faint", null, faint.map(line)),
          h("g.own", null, lines.map(line).reverse()),
          (page.seen.is_past || dragged != null) && h("path.cursor", { d: upright([dragged ?? page.seen.view.step]) })),
        forks.map((step) => h("b", { style: `left: ${x(step) / 10}%`, title: `A fork at step ${figure(step)}` }))),
      h("div.steps", null, h("span", null, `step ${figure(first)}`), h("span", null, figure(last)))),
    h("ul", null, lines.map(entry)));
}

// A finger may be about to scroll the page, so it counts only once it moves across or lifts.
function slider(page, { title, first, end, last }) {
  const { own } = page, { step } = page.seen.view;
  const goTo = (wanted) => {
    const within = Math.round(Math.min(Math.max(wanted, first), end));
    page.act("go_to", within);
    return within;
  };
  const drag = (event) => {
    if (own.pressed == null) return;
    const isSure = event.pointerType === "mouse" || own.dragged != null || event.type === "pointerup";
    const [across, down] = [event.clientX - own.pressed[0], event.clientY - own.pressed[1]].map(Math.abs);
    if (!isSure && across < Math.max(SLACK, 2 * down)) return;
    const box = event.currentTarget.getBoundingClientRect();
    page.set({ dragged: goTo(first + ((event.clientX - box.left) / box.width) * (last - first)) });
  };
  const stop = () => page.set({ dragged: null, pressed: null });
  return {
    role: "slider", tabindex: 0, "aria-label": `${title}: go to a step`,
    "aria-valuemin": first, "aria-valuemax": end, "aria-valuenow": step,
    onpointerdown(event) {
      event.currentTarget.setPointerCapture(event.pointerId);
      own.pressed = [event.clientX, event.clientY];
      drag(event);
    },
    onpointermove: drag,
    onpointerup: (event) => (drag(event), stop()),
    onpointercancel: stop,
    onkeydown(event) {
      if (!(event.key in KEYS)) return;
      event.preventDefault();
      goTo(step + KEYS[event.key]);
    },
  };
}
