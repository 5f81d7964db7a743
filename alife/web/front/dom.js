// Describing elements, and bringing the real ones in line. Text only ever becomes a text node.

const SVG = "http://www.w3.org/2000/svg";

// `tag` may have classes, as in "div.bar.wide". A child that is false or null holds its place.
export function h(tag, props, ...children) {
  const [name, ...classes] = tag.split(".");
  const all = [...classes, props?.class].filter(Boolean).join(" ");
  const nodes = children.flat().map((each) => (each?.name ? each : each || each === 0 ? String(each) : ""));
  return { name, props: { ...props, class: all || null }, nodes };
}

export function patch(parent, nodes) {
  nodes.forEach((node, index) => {
    const kind = node.name ? `${node.name} ${node.props.key}` : "text";
    let element = parent.childNodes[index];
    if (element?.kind !== kind) {
      const made = Object.assign(create(parent, node), { kind, props: {} });
      element ? element.replaceWith(made) : parent.append(made);
      element = made;
    }
    if (node.name) update(element, node);
    else if (element.data !== node) element.data = node;
  });
  while (parent.childNodes.length > nodes.length) parent.lastChild.remove();
}

function create(parent, { name }) {
  if (!name) return document.createTextNode("");
  const isDrawn = name === "svg" || parent.namespaceURI === SVG;
  return isDrawn ? document.createElementNS(SVG, name) : document.createElement(name);
}

// Only what differs from the last description is set, so that what is being typed stays.
function update(element, { props, nodes }) {
  patch(element, nodes);
  for (const key of Object.keys({ ...element.props, ...props })) {
    const value = props[key];
    if (value === element.props[key] || key === "key") continue;
    if (key.startsWith("on") || key === "value") element[key] = value;
    else if (key === "style") element.style.cssText = value ?? "";
    else if (value == null || (value === false && !key.startsWith("aria-"))) element.removeAttribute(key);
    else element.setAttribute(key, value);
  }
  element.props = props;
}
