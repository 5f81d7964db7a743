// Time: playing, stepping and going back, with the count.
import { h } from "./dom.js";
import { button, figure } from "./parts.js";

const PAUSE = "M2 1h3v10H2zM7 1h3v10H7z", PLAY = "M2 1l9 5-9 5z";

export function transport(page) {
  const { pace, view } = page.seen, last = pace.speeds.length - 1;
  const index = page.own.speed ?? pace.speeds.indexOf(pace.speed);
  const setSpeed = (event) => {
    page.set({ speed: +event.target.value });
    page.act("set_speed", +event.target.value);
  };
  return h("div.bar.transport", null,
    h("button.main.play", { type: "button", onclick: () => page.act("play", !pace.playing) },
      h("svg", { viewBox: "0 0 12 12" }, h("path", { d: pace.playing ? PAUSE : PLAY })),
      pace.playing ? "Pause" : "Play"),
    button("Step", () => page.act("step")),
    h("label.speed", null,
      h("input", { type: "range", min: 0, max: last, value: index, "aria-label": "Speed", oninput: setSpeed }),
      h("span", null, index === last ? "flat out" : `${pace.speeds[index]} a second`)),
    h("span.figure", null, "step ", h("b.step", null, figure(view.step))),
    h("span.figure", null, h("b.count", null, figure(view.count)), view.has_organisms ? " organisms" : " live cells"),
    h("span.gap"),
    h("div.group", null,
      button("Undo", () => page.act("undo"), { title: "Take back the last thing done, or a restart (Ctrl+Z)" }),
      button("Redo", () => page.act("redo"), { title: "Ctrl+Shift+Z" })));
}
