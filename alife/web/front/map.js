// The picture with its marks, and the controls of the view.
import { h } from "./dom.js";
import { changeStamp, keyList, takeTool } from "./keys.js";
import { alert, button, choice, key, swatch, toggle } from "./parts.js";
import { handlers, reachOf, regionOf, zoom } from "./pointer.js";

const PENS = [[0, "fine"], [2, "medium"], [6, "broad"]];
const REPLACED = "The world that this tab had is gone: the server was restarted, or needed its room. This is a new one.";

export function worldMap(page) {
  const { seen } = page, { view, overlay } = seen, notice = noticeOf(page);
  const news = !seen.is_error && seen.message;
  return h("div.world-map", { class: !seen.menu && "bare" },
    h("div.frame", { class: seen.tool, tabindex: 0, "aria-label": "The world", ...handlers(page) },
      h("canvas"),
      overlay && marks(page),
      h("div", null, (overlay?.labels ?? []).map(bandLabel)),
      notice && h("div.notice", { role: "status" }, notice),
      news && h("div.notice.passing", { key: news, role: "status" }, news)),
    view && controls(page),
    view && seen.tool && tools(page),
    alert(seen.refusals?.pen),
    view && key([[view.legend.title], ...view.legend.entries], "div.legend"),
    view?.food_notice && h("p.note", null, view.food_notice),
    alert(seen.is_error && seen.message),
    seen.is_replaced && h("p.note", { role: "status" }, REPLACED));
}

function noticeOf({ seen, own }) {
  if (own.warning) return own.warning;
  if (seen.delay === "compiling") return "Compiling what runs here for the first time. This can take a minute.";
  if (seen.delay) return "Working…";
  if (seen.is_opening || !(seen.view || seen.refusals?.world)) return "Opening…";
  if (seen.tool === "regions") return "A map is part of how a world begins, so each stroke starts it afresh.";
  return seen.is_past && !seen.pace.playing && "This is the past. Play to see it again, or experiment to start another history.";
}

function marks(page) {
  const { seen: { overlay }, own } = page, dot = Math.max(2 * overlay.dot * overlay.scale, 3);
  return h("svg", { style: `stroke: ${overlay.colour}` },
    h("path", { d: overlay.rays, "stroke-width": 1 }),
    h("path", { d: overlay.tips, "stroke-width": Math.max(2 * overlay.tip * overlay.scale, 3) }),
    h("path.rim", { d: overlay.body, "stroke-width": dot + 3 }),
    h("path", { d: overlay.body, "stroke-width": dot }),
    h("path.stroke", { d: overlay.stamp, "stroke-width": Math.max(0.8 * overlay.scale, 2) }),
    own.stroke.length > 0 &&
      h("path.stroke", { d: `M${own.stroke.join("L")}h0`, "stroke-width": (2 * reachOf(page) + 1) * overlay.scale }));
}

// Beside the world if there is room, and over it if not.
function bandLabel({ edge, y, colour, name, rule }) {
  const side = edge > 190 ? `right: calc(100% - ${edge - 10}px)` : "left: 8px";
  return h("span.band", { style: `top: ${y}px; ${side}` }, swatch(colour), name, " ", h("small", null, rule));
}

function controls(page) {
  const { view, tool } = page.seen, colourings = view.colourings.map((name) => [name, name]);
  return h("div.bar", null,
    h("div.group", null,
      toggle("Map", !view.globe, () => page.act("project", false)),
      toggle("Globe", view.globe, () => page.act("project", true))),
    view.globe && toggle("Turn", view.turning, () => page.act("turn", !view.turning)),
    h("div.group", null,
      button("−", () => zoom(page, 1 / 1.6), { "aria-label": "Zoom out" }),
      button("+", () => zoom(page, 1.6), { "aria-label": "Zoom in" }),
      button("Fit", () => page.act("show_all"))),
    h("label", null, "Colour by",
      choice("Colour by", colourings, view.colour, (name) => page.act("colour", view.colourings.indexOf(name)), { class: "short" })),
    h("span.gap"),
    tool && h("div.group", null, ["Look", "Draw", "Erase", "Stamp", "Regions"].map((name) =>
      toggle(name, tool === name.toLowerCase(), () => takeTool(page, name.toLowerCase())))),
    tool && keyList());
}

// The settings of the tool in hand.
function tools(page) {
  const { tool, laws, stamps } = page.seen, named = (names) => names.map((name) => [name, name]);
  return tool !== "look" && h("div.bar.tools", { key: tool },
    tool === "regions" &&
      choice("Region", [...named(laws.regions), [null, "take off"]], regionOf(page), (region) => page.set({ region })),
    tool === "stamp"
      ? [choice("Pattern", named(stamps), page.own.stamp[0], (name) => changeStamp(page, name)),
        button("Rotate", () => changeStamp(page, "r")), button("Flip", () => changeStamp(page, "f"))]
      : choice("Pen", PENS, reachOf(page), (reach) => page.set({ reach })),
    tool === "erase" && button("Erase everything", () => page.act("clear")));
}
