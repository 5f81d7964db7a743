// The mouse, fingers and keys on the map.

const SLACK = 5; // pixels that a pointer may wander in a click
const MAX_POINTS = 5000;
const ARROWS = { ArrowLeft: [-60, 0], ArrowRight: [60, 0], ArrowUp: [0, -60], ArrowDown: [0, 60] };

export function handlers(page) {
  const stop = (event) => event.stopPropagation(); // or Mesa's grid would drag the whole map
  return {
    onpointerdown: (event) => press(page, event),
    onpointermove: (event) => move(page, event),
    onpointerup: (event) => release(page, event),
    onpointercancel: (event) => cancel(page, event),
    onwheel: (event) => wheel(page, event),
    onkeydown: (event) => key(page, event),
    oncontextmenu: (event) => (event.preventDefault(), stop(event)),
    onmousedown: stop,
    ontouchstart: stop,
  };
}

export function zoom(page, factor) {
  page.act("zoom", factor, null, null);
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

function key(page, event) {
  if (event.ctrlKey || event.metaKey) return;
  if (ARROWS[event.key]) page.act("pan", ...ARROWS[event.key]);
  else if ("+=-".includes(event.key)) zoom(page, event.key === "-" ? 1 / 1.6 : 1.6);
  else if (event.key === " " && page.seen.pace) page.act("play", !page.seen.pace.playing);
  else return;
  event.preventDefault();
  event.stopPropagation();
}

// A second finger turns a click or a stroke into a pinch.
function press(page, event) {
  const point = pointOf(event), isFirst = !page.own.held.size && event.button === 0;
  const isLooking = (page.seen.tool ?? "look") === "look";
  event.stopPropagation();
  event.currentTarget.setPointerCapture(event.pointerId);
  page.own.held.set(event.pointerId, point);
  page.set({ isClick: isFirst && isLooking, stroke: isFirst && !isLooking ? [point] : [] });
}

function move(page, event) {
  const { own } = page, last = own.held.get(event.pointerId), point = pointOf(event);
  if (!last) return;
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
  if (own.stroke.length && seen.tool === "regions") page.act("paint_region", own.stroke, own.reach, regionOf(page));
  else if (own.stroke.length) page.act("paint", own.stroke, own.reach, seen.tool === "draw");
  else if (own.isClick) page.act("pick", ...pointOf(event), event.pointerType === "touch" ? 20 : 8);
  cancel(page, event);
}

function cancel(page, event) {
  page.own.held.delete(event.pointerId);
  page.set({ stroke: [], isClick: false });
}
