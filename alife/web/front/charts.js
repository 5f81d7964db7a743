// Lines against time, in a square that is stretched to fit. Dashes mark events.
// Dragging along one goes to that step.
import { h } from "./dom.js";
import { figure, swatch } from "./parts.js";

const KEYS = { ArrowLeft: -1, ArrowRight: 1, PageDown: -100, PageUp: 100, Home: -Infinity, End: Infinity };

export function charts(page) {
  return h("section.charts", null, page.seen.charts.map((each) => chart(page, each)));
}

function chart(page, { title, lines, ticks, first, end, last, bottom, top }) {
  const { step, is_past } = page.seen.view, dragged = page.own.dragged;
  const cursor = (((dragged ?? step) - first) / (last - first)) * 1000;
  const goTo = (wanted) => {
    const within = Math.round(Math.min(Math.max(wanted, first), end));
    page.act("go_to", within);
    return within;
  };
  const drag = (event) => {
    if (event.type === "pointerdown") event.currentTarget.setPointerCapture(event.pointerId);
    if (!event.currentTarget.hasPointerCapture(event.pointerId)) return;
    const box = event.currentTarget.getBoundingClientRect();
    page.set({ dragged: goTo(first + ((event.clientX - box.left) / box.width) * (last - first)) });
  };
  const slider = {
    role: "slider", tabindex: 0, "aria-label": `${title}: go to a step`,
    "aria-valuemin": first, "aria-valuemax": end, "aria-valuenow": step,
    onpointerdown: drag, onpointermove: drag,
    onpointerup: () => page.set({ dragged: null }), onpointercancel: () => page.set({ dragged: null }),
    onkeydown(event) {
      if (!(event.key in KEYS)) return;
      event.preventDefault();
      goTo(step + KEYS[event.key]);
    },
  };
  return h("figure.chart.panel", null,
    h("figcaption", null, title, h("small", null, "drag to go back")),
    h("div.plot", null,
      h("div.scale", null, [top, (top + bottom) / 2, bottom].map((value) => h("span", null, figure(value)))),
      h("svg", { viewBox: "0 0 1000 1000", preserveAspectRatio: "none", ...slider },
        h("path.grid", { d: "M0 0H1000M0 500H1000M0 1000H1000" }),
        h("path.tick", { d: ticks.map((x) => `M${x} 0V1000`).join("") }),
        h("g", null, lines.map(({ points, colour }) => h("polyline", { points, stroke: colour }))),
        (is_past || dragged != null) && h("path.cursor", { d: `M${cursor} -40V1040` })),
      h("div.steps", null, h("span", null, `step ${figure(first)}`), h("span", null, figure(last)))),
    h("ul", null, lines.map(({ name, colour, now }) =>
      h("li", { title: name }, swatch(colour), h("span", null, name), h("small", null, now === null ? "" : figure(now))))));
}
