// The page as a widget. It comes as one script, so this links up the others from their text.

function linked(scripts, name, urls = {}) {
  urls[name] ??= URL.createObjectURL(new Blob(
    [scripts[name].replace(/from "\.\/(.+?)"/g, (_, other) => `from "${linked(scripts, other, urls)}"`)],
    { type: "text/javascript" },
  ));
  return urls[name];
}

async function render({ model, el }) {
  const { mount, save } = await import(linked(model.get("_scripts"), "screen.js"));
  const awaited = new Map(); // by a request's ticket or a file's key
  const receive = ({ to, payloads }, [content]) => awaited.get(String(to))?.({ payloads, picture: content });
  const exchange = (to, request, signal) => new Promise((resolve, reject) => {
    awaited.set(to, resolve);
    signal?.addEventListener("abort", () => reject(signal.reason));
    model.send(request);
  }).finally(() => awaited.delete(to));
  const send = (request, signal) => exchange(String(request.ticket), request, signal);
  const download = async (key, name) => {
    const address = URL.createObjectURL(new Blob([(await exchange(key, { file: key })).picture]));
    save(address, name);
    setTimeout(() => URL.revokeObjectURL(address), 60000);
  };
  el.style.width = "100%";
  const root = el.appendChild(document.createElement("div"));
  const line = mount(root, { send, download }, root);
  const ask = () => line.act();
  model.on("msg:custom", receive);
  model.on("change:news", ask);
  return () => {
    line.close();
    model.off("msg:custom", receive);
    model.off("change:news", ask);
  };
}

export default { render };
