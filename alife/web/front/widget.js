// The page as a widget. It comes as one script, so this links up the others from their text.

function linked(scripts, name, urls = {}) {
  urls[name] ??= URL.createObjectURL(new Blob(
    [scripts[name].replace(/from "\.\/(.+?)"/g, (_, other) => `from "${linked(scripts, other, urls)}"`)],
    { type: "text/javascript" },
  ));
  return urls[name];
}

async function render({ model, el }) {
  const { mount } = await import(linked(model.get("_scripts"), "screen.js"));
  let awaited = null;
  const receive = ({ to, sights }, [picture, file]) => {
    if (String(to) === awaited?.ticket) awaited.resolve({ sights, picture, file });
  };
  const send = (request, signal) => new Promise((resolve, reject) => {
    awaited = { ticket: String(request.ticket), resolve };
    signal.addEventListener("abort", () => reject(signal.reason));
    model.send(request);
  });
  el.style.width = "100%";
  const root = el.appendChild(document.createElement("div"));
  const line = mount(root, send, root);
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
