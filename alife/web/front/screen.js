// The whole page or, for Mesa, only its map.
import { card } from "./card.js";
import { charts } from "./charts.js";
import { chooser } from "./chooser.js";
import { h, patch } from "./dom.js";
import { experiments } from "./experiments.js";
import { keeping } from "./keeping.js";
import { Line } from "./line.js";
import { worldMap } from "./map.js";
import { button } from "./parts.js";
import { species } from "./species.js";
import { transport } from "./transport.js";
import { workshop } from "./workshop.js";

const TABS = { Inspect: card, Species: species, Specimen: workshop, Experiment: experiments, Keep: keeping };

// `keyboard` is the element within which Ctrl+Z is the page's.
export function mount(root, send, keyboard) {
  const page = {
    seen: {},
    own: { tab: "Experiment", tried: {}, held: new Map(), stroke: [], reach: 2, world: {} },
    draw: () => patch(root, [layout(page)]),
    set(changes, part = page.own) {
      Object.assign(part, changes);
      page.draw();
    },
    act: (...action) => line.act(...action),
  };
  page.draw();
  const frame = root.querySelector(".frame");
  const line = new Line(send, {
    size: () => [frame.clientWidth, frame.clientHeight],
    show: (answer) => show(page, root, answer),
    warn: (warning) => page.set({ warning }),
    wantsMore: () => page.seen.view?.is_moving || page.seen.view?.is_working || page.seen.is_waiting,
  });
  new ResizeObserver(() => frame.clientWidth && line.act()).observe(frame);
  keyboard.addEventListener("keydown", (event) => undoByKey(page, event));
  return line;
}

function layout(page) {
  const { seen, own } = page;
  const tabs = Object.keys(TABS).filter((name) => seen.laws?.levels || !["Species", "Specimen"].includes(name));
  const open = tabs.includes(own.tab) ? own.tab : "Experiment";
  const tab = (name) => button(name, () => page.set({ tab: name }), { role: "tab", "aria-selected": name === open });
  // JupyterLab leaves the keys alone within an element that has the last of these.
  return h("div.alife", { class: seen.menu && "whole", "data-lm-suppress-shortcuts": true },
    seen.menu && h("header", null, h("h1", null, "alife"), chooser(page)),
    h("div.columns", { class: seen.menu && "with-side" },
      h("section.stage.panel", null, seen.pace && transport(page), worldMap(page)),
      seen.laws
        ? h("aside.panel", null,
          h("nav", { role: "tablist" }, tabs.map(tab)),
          h("div.sheet", { key: open, role: "tabpanel" }, TABS[open](page)))
        : seen.card && h("aside.over.panel.sheet", null, card(page)),
      seen.charts && charts(page)));
}

async function show(page, root, { sights, picture, file }) {
  if (picture.byteLength) await paint(root.querySelector("canvas"), picture);
  const before = page.seen, isNewCard = sights.card && sights.card.id !== before.card?.id;
  page.seen = { ...before, ...sights };
  if (page.seen.n_shown !== before.n_shown) page.own.world = {}; // what was typed for another world
  if (isNewCard) page.own.tab = "Inspect";
  page.set({ warning: null });
  if (isNewCard) root.querySelector(".card h2")?.scrollIntoView({ block: "nearest" });
  if (sights.file_name) save(sights.file_name, file);
}

async function paint(canvas, png) {
  const picture = await createImageBitmap(new Blob([png], { type: "image/png" }));
  if (canvas.width !== picture.width) canvas.width = picture.width;
  if (canvas.height !== picture.height) canvas.height = picture.height;
  canvas.getContext("2d").drawImage(picture, 0, 0);
  picture.close();
}

function save(name, content) {
  const link = Object.assign(document.createElement("a"), { download: name, href: URL.createObjectURL(new Blob([content])) });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

// In a box that is being typed in, it is the text's.
function undoByKey(page, event) {
  const key = event.key?.toLowerCase(), isTyping = event.target.matches?.("textarea, input:not([type=range])");
  if (!(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key) || isTyping || !page.seen.pace) return;
  event.preventDefault();
  event.stopPropagation();
  page.act(key === "y" || event.shiftKey ? "redo" : "undo");
}
