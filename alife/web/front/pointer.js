// The mouse and fingers on the map.

const SLACK = 5; // pixels that a pointer may wander in a click
const MAX_POINTS = 5000;

export function handlers(page) {
  const stop = (event) => event.stopPropagation(); // or Mesa's grid would drag the whole map
  return {
    onpointerdown: (event) => press(page, event),
    onpointermove: (event) => move(page, event),
    onpointerup: (event) => release(page, event),
    onpointercancel: (event) => cancel(page, event),
    onwheel: (event) => wheel(page, event),
    onpointerleave: () => aim(page, null),
    oncontextmenu: (event) => (event.preventDefault(), stop(event)),
    onmousedown: stop,
    ontouchstart: stop,
  };
}

export function zoom(page, factor) {
  page.act("zoom", factor, null, null);
}

// Tell the world where the pointer is, so that it can show where a stamp would fall.
export function aim(page, point = page.own.pointer ?? null) {
  page.own.pointer = point;
  if (page.seen.tool) page.act("aim", point, page.seen.tool === "stamp" ? page.own.stamp : null);
}

// A fine pen suits the bare automaton, and a wider one bodies.
export function reachOf({ seen, own }) {
  return own.reach ?? (seen.view.has_organisms ? 2 : 0);
}

// The one that the brush paints, or null to take paint off.
export function regionOf({ seen, own }) {
  return own.region === null || seen.laws.regions.includes(own.region) ? own.region : seen.laws.regions[0];
}

function pointOf(event) {
  const box = event.currentTarget.getBoundingClientRect();
  const within = (value, side) => Math.round(Math.min(Math.max(value, 0), side - 1));
  return [within(event.clientX - box.left, box.width), within(event.clientY - box.top, box.height)];
}

function wheel(page, event) {
  const pixels = Math.max(-300, Math.min(event.deltaY * (event.deltaMode ? 30 : 1), 300));
  event.preventDefault();
  page.act("zoom", Math.exp(-pixels / 400), ...pointOf(event));
}

// A second finger turns a click or a stroke into a pinch.
function press(page, event) {
  const point = pointOf(event), isFirst = !page.own.held.size && event.button === 0;
  const isPen = ["draw", "erase", "regions"].includes(page.seen.tool);
  event.stopPropagation();
  event.currentTarget.setPointerCapture(event.pointerId);
  page.own.held.set(event.pointerId, point);
  page.set({ isClick: isFirst && !isPen, stroke: isFirst && isPen ? [point] : [] });
}

function move(page, event) {
  const { own } = page, last = own.held.get(event.pointerId), point = pointOf(event);
  if (!last) return aim(page, point);
  const [right, down] = [last[0] - point[0], last[1] - point[1]];
  if (Math.hypot(right, down) <= (own.isClick ? SLACK : 0)) return;
  own.isClick = false;
  own.held.set(event.pointerId, point);
  const other = [...own.held.values()].find((each) => each !== point);
  if (other) {
    const apart = (each) => Math.max(Math.hypot(each[0] - other[0], each[1] - other[1]), 20);
    page.act("zoom", apart(point) / apart(last), ...other);
  } else if (!own.stroke.length) {
    page.act("pan", right, down);
  } else if (own.stroke.length < MAX_POINTS) {
    page.set({ stroke: [...own.stroke, point] });
  }
}

function release(page, event) {
  const { own, seen } = page;
  if (!own.held.has(event.pointerId)) return;
  if (own.stroke.length && seen.tool === "regions") page.act("paint_region", own.stroke, reachOf(page), regionOf(page));
  else if (own.stroke.length) page.act("paint", own.stroke, reachOf(page), seen.tool === "draw");
  else if (own.isClick && seen.tool === "stamp") page.act("stamp", pointOf(event), own.stamp);
  else if (own.isClick) page.act("pick", ...pointOf(event), event.pointerType === "touch" ? 20 : 8);
  cancel(page, event);
}

function cancel(page, event) {
  page.own.held.delete(event.pointerId);
  page.set({ stroke: [], isClick: false });
}
