// The page on its own server. A tab keeps the name of its session, so a reload finds its world.
import { randomName, Refusal } from "./line.js";
import { mount, save } from "./screen.js";

const KEY = `alife ${location.pathname}`;
const kept = JSON.parse(sessionStorage.getItem(KEY)) ?? { session: randomName(), hasWorld: false };
const keep = (changes) => sessionStorage.setItem(KEY, JSON.stringify(Object.assign(kept, changes)));

// A duplicated tab gets the storage of one that is still open, and must have a session of its own.
if (kept.isOpen) keep({ original: kept.session, session: randomName(), hasWorld: false });
keep({ isOpen: true });
addEventListener("pageshow", () => keep({ isOpen: true }));
addEventListener("pagehide", () => keep({ isOpen: false }));

async function send(request, signal) {
  const headers = { "alife-session": kept.session, "alife-original": kept.original ?? "", "content-type": "application/json" };
  const response = await fetch("ask", { method: "POST", headers, body: JSON.stringify(request), signal });
  if ([403, 429].includes(response.status)) throw new Refusal(await response.text());
  if (!response.ok) throw new Error(response.statusText);
  const bytes = new Uint8Array(await response.arrayBuffer()), start = bytes.indexOf(10) + 1;
  const payloads = JSON.parse(new TextDecoder().decode(bytes.subarray(0, start)));
  if (payloads.name) document.title = `${payloads.name} · alife`;
  if (payloads.number === 1 && kept.hasWorld) payloads.is_replaced = true;
  if (!kept.hasWorld) keep({ hasWorld: true, original: null });
  return { payloads, picture: bytes.subarray(start) };
}

// A download's key is its address, so the browser fetches it as it does any file.
mount(document.body.appendChild(document.createElement("div")), { send, download: save }, document);
