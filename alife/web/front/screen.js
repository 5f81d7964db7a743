// The whole page or, for Mesa, only its map.
import { card } from "./card.js";
import { charts } from "./charts.js";
import { chooser } from "./chooser.js";
import { h, patch } from "./dom.js";
import { experiments } from "./experiments.js";
import { histories } from "./histories.js";
import { keeping } from "./keeping.js";
import { shortcut } from "./keys.js";
import { Line } from "./line.js";
import { worldMap } from "./map.js";
import { button } from "./parts.js";
import { species } from "./species.js";
import { transport } from "./transport.js";
import { workshop } from "./workshop.js";

const TABS = { Inspect: card, Species: species, Specimen: workshop, Experiment: experiments, Histories: histories, Keep: keeping };

// The host can `send` a request and `download` a file. Keys count within the element `keyboard`.
export function mount(root, host, keyboard) {
  const page = {
    seen: {},
    own: { tab: "Experiment", tried: {}, held: new Map(), stroke: [], stamp: ["glider", 0, false], picked: {}, world: {} },
    draw: () => patch(root, [layout(page)]),
    set(changes, part = page.own) {
      Object.assign(part, changes);
      page.draw();
    },
    act: (...action) => line.act(...action),
    settle: (...action) => line.settle(...action),
    root,
  };
  page.draw();
  const frame = root.querySelector(".frame");
  const line = new Line(host.send, {
    size: () => [frame.clientWidth, frame.clientHeight],
    show: (answer) => show(page, host, answer),
    warn: (warning) => page.set({ warning }),
    wantsMore: () => page.seen.view?.is_moving || page.seen.pace?.playing || page.seen.is_working,
  });
  new ResizeObserver(() => frame.clientWidth && line.act()).observe(frame);
  keyboard.addEventListener("keydown", (event) => shortcut(page, event));
  return line;
}

function layout(page) {
  const { seen, own } = page;
  const tabs = Object.keys(TABS).filter((name) => seen.laws?.levels || !["Species", "Specimen"].includes(name));
  const open = tabs.includes(own.tab) ? own.tab : "Experiment";
  const tab = (name) => button(name, () => page.set({ tab: name }), { role: "tab", "aria-selected": name === open });
  // JupyterLab leaves the keys alone within an element that has the last of these.
  return h("div.alife", { class: seen.menu && "whole", "data-lost": Boolean(own.warning), "data-lm-suppress-shortcuts": true },
    seen.menu && h("header", null, h("h1", null, "alife"), chooser(page)),
    h("div.columns", { class: seen.menu && "with-side" },
      h("section.stage.panel", null, seen.pace && seen.view && transport(page), worldMap(page)),
      seen.laws
        ? h("aside.panel", null,
          h("nav", { role: "tablist" }, tabs.map(tab)),
          h("div.sheet", { key: open, role: "tabpanel" }, TABS[open](page)))
        : seen.card && h("aside.over.panel.sheet", null, card(page)),
      seen.charts && charts(page)));
}

async function show(page, host, { payloads, picture }) {
  if (picture.byteLength) await paint(page.root.querySelector("canvas"), picture);
  const before = page.seen, isNewCard = payloads.card && payloads.card.id !== before.card?.id;
  page.seen = { ...before, ...payloads };
  if (JSON.stringify(page.seen.chosen) !== JSON.stringify(before.chosen)) page.own.world = {}; // typed for another
  if (isNewCard) page.own.tab = "Inspect";
  page.set({ warning: null });
  if (isNewCard) page.root.querySelector(".card h2")?.scrollIntoView({ block: "nearest" });
  for (const [key, name] of (before.files && payloads.files) ?? []) { // and not those from before a reload
    if (!before.files.some(([known]) => known === key)) host.download(key, name);
  }
}

async function paint(canvas, png) {
  const picture = await createImageBitmap(new Blob([png], { type: "image/png" }));
  if (canvas.width !== picture.width) canvas.width = picture.width;
  if (canvas.height !== picture.height) canvas.height = picture.height;
  canvas.getContext("2d").drawImage(picture, 0, 0);
  picture.close();
}

export function save(href, name) {
  Object.assign(document.createElement("a"), { download: name, href }).click();
}
