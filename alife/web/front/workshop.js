// A specimen: where it comes from, its genome, the body that this grows, and its release.
import { h } from "./dom.js";
import { alert, attempt, bandChoice, button, form, key, portrait } from "./parts.js";

const MAX_BYTES = 2 ** 20;
const FRAME = 220; // milliseconds

export function takeSpecimen(page, id, species) {
  page.set({ tab: "Specimen", tooLarge: null });
  page.act("take_specimen", id, species);
}

export function workshop(page) {
  const { bench } = page.seen;
  if (bench) follow(page, bench);
  return h("div.workshop.parts", null,
    sources(page), bench && bodies(page, bench), bench?.genome != null && editor(page), bench && release(page));
}

// The boxes are filled only for a newly taken specimen, so that what is being typed stays.
function follow(page, { number, name, genome }) {
  const draft = (page.own.draft ??= { n: "20", band: null });
  if (draft.number !== number) Object.assign(draft, { number, name, genome, grown: undefined });
  if (draft.grown !== genome) replay(page);
  draft.grown = genome;
}

function replay(page) {
  const { draft } = page.own;
  clearInterval(draft.timer);
  draft.frame = 0;
  draft.timer = setInterval(() => {
    if (draft.frame + 1 >= page.seen.bench?.growth.length) clearInterval(draft.timer);
    else page.set({ frame: draft.frame + 1 }, draft);
  }, FRAME);
}

function sources(page) {
  const fromZoo = (name) => button(name, () => {
    page.set({ tooLarge: null });
    page.act("take_from_zoo", name);
  });
  return h("section.wide", null,
    h("div.chips", null, page.seen.zoo.map(fromZoo),
      h("label.upload", null, "Upload…",
        h("input", { type: "file", accept: ".yaml,.yml", "aria-label": "Upload", onchange: (event) => upload(page, event.target) }))),
    alert(page.own.tooLarge || page.seen.refusals.specimen),
    !page.seen.bench && h("p.empty", null, "Pick a creature from the zoo, upload one, or take a specimen of one that you follow."));
}

function upload(page, input) {
  const [file] = input.files, reader = new FileReader();
  if (!file) return;
  const tooLarge = file.size > MAX_BYTES && `A specimen has at most 1 MiB, and ${file.name} has more. Is it the right file?`;
  page.set({ tooLarge });
  reader.onload = () => page.act("upload", file.name.slice(-200), reader.result.split(",")[1] ?? "");
  if (!tooLarge) reader.readAsDataURL(file);
  input.value = ""; // so that the same file can be sent again
}

function bodies(page, { about, portrait: own, before, change, growth }) {
  const { draft } = page.own, saving = attempt(page, "download", "download_specimen", draft.genome, draft.name);
  const [step, grown] = growth[Math.min(draft.frame, growth.length - 1)] ?? [];
  const reach = Math.max(own.reach, ...growth.map(([, each]) => each.reach));
  const drawn = (body, label, ...caption) => h("figure", null, portrait({ ...body, reach }, label), h("small", null, ...caption));
  return h("section", null,
    h("div.bar", null,
      h("input.gap.name", {
        value: draft.name, maxlength: 100, "aria-label": "Name", title: "Its name",
        oninput: (event) => page.set({ name: event.target.value }, draft),
      }),
      h("small", null, about),
      button("Download", saving.send)),
    alert(saving.refusal),
    h("div.portrait", null,
      before && drawn(before, "Its body before the edit", "before the edit"),
      drawn(own, "Its body", before ? "after the edit" : "as it is released"),
      grown && drawn(grown, "Its growth", `from 3 cells, step ${step} `, button("Again", () => replay(page)))),
    key(own.key),
    h("p.change", { role: "status" }, draft.genome === page.seen.bench.genome ? change : "Press Grow to see what your edit changes."));
}

function editor(page) {
  const { draft } = page.own, growing = attempt(page, "genome", "edit_genome", draft.genome, draft.name);
  const isEdited = draft.genome !== page.seen.bench.genome;
  return form("Genome", growing.send,
    h("div.bar", null, h("h3.gap", null, "Genome"), h("button", { class: isEdited && "main" }, "Grow")),
    h("textarea", {
      value: draft.genome, rows: 7, maxlength: 20000, spellcheck: "false", "aria-label": "Rules",
      "aria-invalid": Boolean(growing.refusal), oninput: (event) => page.set({ genome: event.target.value }, draft),
    }),
    alert(growing.refusal),
    h("small", null, "A rule to a line, like: any cell with 4-6 -> muscle"));
}

function release(page) {
  const { draft } = page.own, band = draft.band < page.seen.laws.bands.length ? draft.band : null;
  const releasing = attempt(page, "release", "release", draft.n, band, draft.genome, draft.name);
  return form("Release", releasing.send,
    alert(releasing.refusal),
    h("div.line", null,
      h("input.number", {
        value: draft.n, inputmode: "numeric", maxlength: 30, "aria-label": "How many",
        oninput: (event) => page.set({ n: event.target.value }, draft),
      }),
      bandChoice(page, "anywhere", band, (chosen) => page.set({ band: chosen }, draft)),
      h("button", null, "Release")));
}
