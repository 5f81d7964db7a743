// The small parts that several views have. Each view is a function of the page's state:
// `seen` is what the world has shown, and `own` what only this browser knows.
import { h } from "./dom.js";

export const figure = (number) => number.toLocaleString("en");
export const swatch = (colour) => h("i", { style: `background: ${colour}` });
export const button = (label, onclick, props) => h("button", { type: "button", onclick, ...props }, label);
export const toggle = (label, isOn, onclick) => button(label, onclick, { "aria-pressed": isOn });
export const alert = (text) => text && h("p.refusal", { role: "alert" }, text);

// `options` are pairs of a value and its text.
export function choice(label, options, chosen, choose, props) {
  const onchange = (event) => choose(options[event.target.selectedIndex][0]);
  const items = options.map(([value, text]) => h("option", { value: String(value) }, text));
  return h("select", { "aria-label": label, value: String(chosen), onchange, key: options.join(), ...props }, items);
}

export function bandChoice(page, anywhere, chosen, choose) {
  const bands = page.seen.laws.bands.map((name, n) => [n, name]);
  return choice("Band", [[null, anywhere], ...bands], chosen, choose, { class: "gap" });
}

export function form(label, submit, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  return h("form", { "aria-label": label, onsubmit }, ...children);
}

// A control whose values the world may refuse. The reason shows only while they stand as sent.
export function attempt(page, beside, ...action) {
  const values = JSON.stringify(action);
  const by = (way) => () => {
    page.own.tried[beside] = values;
    way(...action);
  };
  return { refusal: page.own.tried[beside] === values && page.seen.refusals[beside], send: by(page.act), settle: by(page.settle) };
}

export function pairs(list, props) {
  return h("dl", props, list.map(([name, value]) =>
    h("div", null, h("dt", { title: name }, name), h("dd", { title: value }, value))));
}

export function portrait({ parts, reach, numbers }, label, props) {
  return h("svg.body", { viewBox: "-1 -1 2 2", role: "img", "aria-label": label, ...props },
    h("g", { transform: `scale(${1 / reach})` },
      h("path", { d: parts.map(([path]) => path).join(""), stroke: "#23272e", "stroke-width": 1.16 }),
      parts.map(([d, stroke]) => h("path", { d, stroke, "stroke-width": 0.94 })),
      numbers.map(([x, y, text, fill]) => h("text", { transform: `translate(${x} ${y}) scale(0.04)`, fill }, text))));
}

// A box for each conversion, which is darker the more of some bodies have it at work.
export function conversions({ badges, at_work, energy }, isSpecies) {
  const title = ({ name, share }) => `${name}: ${isSpecies ? `at work in ${Math.round(100 * share)}%` : share ? "at work" : "not at work"}`;
  return h("div.conversions", null,
    pairs([[isSpecies ? "conversions at work in a body" : "conversions at work", at_work]]),
    h("p", null, badges.map((each) => h("span", { title: title(each), style: `background: ${each.fill}; color: ${each.ink}` }, each.label))),
    pairs([[isSpecies ? "energy from them, for each body" : "energy from them in its life", energy]]));
}

export function key(entries, kind = "p.roles") {
  return h(kind, null, entries.map(([text, colour]) => h("span", null, swatch(colour), text)));
}
