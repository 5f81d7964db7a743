// The page on its own server. A tab keeps the name of its visit, so a reload finds its world.
import { randomName, Refusal } from "./line.js";
import { mount } from "./screen.js";

const KEY = `alife ${location.pathname}`;
const kept = JSON.parse(sessionStorage.getItem(KEY)) ?? { visit: randomName(), hasWorld: false };

async function send(request, signal) {
  const headers = { "alife-visit": kept.visit, "content-type": "application/json" };
  const response = await fetch("ask", { method: "POST", headers, body: JSON.stringify(request), signal });
  if ([403, 429].includes(response.status)) throw new Refusal(await response.text());
  if (!response.ok) throw new Error(response.statusText);
  const bytes = new Uint8Array(await response.arrayBuffer());
  const start = bytes.indexOf(10) + 1;
  const [sights, length] = JSON.parse(new TextDecoder().decode(bytes.subarray(0, start)));
  if (sights.name) document.title = `${sights.name} · alife`;
  if (sights.number === 1 && kept.hasWorld) sights.is_replaced = true;
  if (!kept.hasWorld) sessionStorage.setItem(KEY, JSON.stringify(Object.assign(kept, { hasWorld: true })));
  return { sights, picture: bytes.subarray(start, start + length), file: bytes.subarray(start + length) };
}

mount(document.body.appendChild(document.createElement("div")), send, document);
