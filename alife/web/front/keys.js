// The keyboard's shortcuts, and their list.
import { h } from "./dom.js";
import { aim, zoom } from "./pointer.js";
import { retrace, setSpeed } from "./transport.js";

const ARROWS = { arrowleft: [-60, 0], arrowright: [60, 0], arrowup: [0, -60], arrowdown: [0, 60] };

// Each has its keys, what they do, and a function of the page and the key.
const LOOKING = [
  [["i", "o"], "zoom in, out", (page, key) => zoom(page, key === "i" ? 1.6 : 1 / 1.6)],
  [Object.keys(ARROWS), "pan", (page, key) => page.act("pan", ...ARROWS[key])],
  [["0"], "show it all", (page) => page.act("show_all")],
  [["g"], "globe or map", (page) => page.act("project", !page.seen.view.globe)],
  [["t"], "turn the globe", (page) => page.act("turn", !page.seen.view.turning)],
  [["c", "v"], "next colouring, next gene", (page, key) => nextColouring(page, key === "v")],
  [["escape"], "stop following", (page) => page.act("let_go")],
];
const ALL = [
  [["space"], "play or pause", (page) => page.act("play", !page.seen.pace.playing)],
  [["n"], "next step", (page) => page.act("step")],
  [["+", "-"], "faster, slower", (page, key) => setSpeed(page, null, key === "+" ? 1 : -1)],
  ...LOOKING,
  [["l", "d", "e", "s"], "look, draw, erase, stamp", (page, key) => takeTool(page, { l: "look", d: "draw", e: "erase", s: "stamp" }[key])],
  [["[", "]"], "choose a stamp", (page, key) => changeStamp(page, key)],
  [["r", "f"], "rotate it, flip it", (page, key) => changeStamp(page, key)],
  [["delete"], "erase everything", (page) => page.act("clear")],
  [["u"], "the rule of the band under the pointer", askRule],
  [["ctrl+z", "ctrl+y"], "undo, redo", (page, key) => retrace(page, key === "ctrl+z" ? "undo" : "redo")],
  [["ctrl+s"], "keep", (page) => page.set({ tab: "Keep" })],
];
const SAME = { "=": "+", " ": "space", "ctrl+shift+z": "ctrl+y" };
const SHOWN = { arrowleft: "←", arrowright: "→", arrowup: "↑", arrowdown: "↓", escape: "Esc" };

export function shortcut(page, event) {
  const pressed = event.key?.toLowerCase(), isCommand = (event.ctrlKey || event.metaKey) && !event.altKey;
  const name = isCommand ? `ctrl+${event.shiftKey ? "shift+" : ""}${pressed}` : pressed, key = SAME[name] ?? name;
  // A box keeps what is typed in it, a list its letters, and any other control its arrows.
  const isIn = (selector) => event.target.matches?.(selector);
  if (isIn("textarea, input:not([type=range])") || (isIn("select") && !isCommand) || event.defaultPrevented) return;
  if ((key in ARROWS && isIn("input, .sheet")) || (key === "space" && isIn("button, summary"))) return;
  const [, , act] = (page.seen.pace ? ALL : LOOKING).find(([keys]) => keys.includes(key)) ?? [];
  if (!act || !page.seen.view || (event.altKey && /^\w/.test(key))) return;
  event.preventDefault();
  event.stopPropagation();
  act(page, key);
}

export function keyList() {
  const shown = (key) => h("kbd", null, SHOWN[key] ?? key.replace(/\b\w/g, (letter) => letter.toUpperCase()));
  return h("details.keys", null, h("summary", null, "Keys"),
    h("dl.panel", null, ALL.map(([keys, meaning]) => h("div", null, h("dt", null, keys.map(shown)), h("dd", null, meaning)))));
}

export function takeTool(page, tool) {
  page.act("take_tool", tool);
  page.seen.tool = tool;
  aim(page);
}

export function changeStamp(page, change) {
  const [name, turns, isMirrored] = page.own.stamp, { stamps } = page.seen;
  const other = (by) => [stamps.at((stamps.indexOf(name) + by) % stamps.length), 0, false];
  const changed = { r: [name, turns + 1, isMirrored], f: [name, -turns, !isMirrored], "[": other(-1), "]": other(1) };
  page.set({ stamp: changed[change] ?? [change, 0, false] });
  takeTool(page, "stamp");
}

function nextColouring(page, ofGenes) {
  const { colourings, colour } = page.seen.view, offered = colourings.filter((name) => name.startsWith("gene_") === ofGenes);
  if (offered.length) page.act("colour", colourings.indexOf(offered[(offered.indexOf(colour) + 1) % offered.length]));
}

function askRule(page) {
  page.set({ place: page.seen.aimed_band }, page.own.world);
  page.set({ tab: "Experiment" });
  const box = page.root.querySelector("input[aria-label=Rule]");
  box?.focus();
  box?.select();
}
