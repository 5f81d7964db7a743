// Time: playing, stepping and going back, with the count.
import { h } from "./dom.js";
import { button, figure } from "./parts.js";

const PAUSE = "M2 1h3v10H2zM7 1h3v10H7z", PLAY = "M2 1l9 5-9 5z";

// To a place in the list of speeds, or so many places on.
export function setSpeed(page, index, by = 0) {
  const { pace } = page.seen, wanted = index ?? pace.speeds.indexOf(pace.speed) + by;
  if (!(wanted in pace.speeds)) return;
  page.set({ speed: pace.speeds[wanted] }, pace);
  page.act("set_speed", wanted);
}

// What was typed for the climate is taken back too.
export function retrace(page, control) {
  page.set({ typed: {} }, page.own.world);
  page.act(control);
}

export function transport(page) {
  const { pace, view } = page.seen, last = pace.speeds.length - 1, index = pace.speeds.indexOf(pace.speed);
  return h("div.bar.transport", null,
    h("button.main.play", { type: "button", onclick: () => page.act("play", !pace.playing) },
      h("svg", { viewBox: "0 0 12 12" }, h("path", { d: pace.playing ? PAUSE : PLAY })),
      pace.playing ? "Pause" : "Play"),
    button("Step", () => page.act("step")),
    h("label.speed", null,
      h("input", { type: "range", min: 0, max: last, value: index, "aria-label": "Speed", oninput: (event) => setSpeed(page, +event.target.value) }),
      h("span", null, index === last ? "flat out" : `${pace.speeds[index]} a second`)),
    h("span.figure", null, "step ", h("b.step", null, figure(view.step))),
    h("span.figure", null, h("b.count", null, figure(view.count)), view.has_organisms ? " organisms" : " live cells"),
    h("span.gap"),
    h("div.group", null,
      button("Undo", () => retrace(page, "undo"), { title: "Take back the last thing done, or a restart (Ctrl+Z)" }),
      button("Redo", () => retrace(page, "redo"), { title: "Ctrl+Shift+Z" })));
}
