// An input for a file: paste it, drop it or choose it. It outlasts a reload.

import { Upload } from "./api.js";
import { keepBlob, keptBlob } from "./blobs.js";
import { $, $$, button, fill, html, save } from "./dom.js";
import { count } from "./format.js";
import { changed, enter, store, stored } from "./inputs.js";

const LONGEST_SHOWN = 300_000;
const DOUBTS = {
  sheet: "Sheet or layer",
  separator: "Separator",
  decimal: "Decimal mark",
  encoding: "Encoding",
};

const all = [];

/**
 * Built in an element that has `data-field` (the request's key), `data-label` and `data-name`
 * (what pasted text is called), and perhaps `data-rows` (of the text area; without it there is
 * none), `data-table` (to offer the table reader's options), `data-multiple` and `data-example`
 * (the file to start with). A control with `data-about="FIELD"` is cleared for each new file.
 *
 * The user's own data clears the examples of its tab, and sends that tab the event `owndata`.
 */
export class FileInput {
  /** What to send. `upload` is the first, or null. */
  uploads = [];
  /** Settles once the file from before the reload, or else the example, is in place. */
  ready;
  #files = [];
  #example = null;

  /** `more` has the key and the label of anything else that can be said of this file alone. */
  constructor(root, more = {}) {
    const { label, rows, field } = root.dataset;
    this.root = root;
    this.field = field.split(" ")[0];
    this.tab = root.closest("[role=tabpanel], main");
    this.key = `file.${this.tab.id}.${this.field}`;
    this.text = html("textarea", { id: `${this.field}-text`, rows, spellcheck: "false" });
    this.text.addEventListener("input", () => this.#typed());
    this.held = html("p", { class: "held" });
    const chooser = html("input", { type: "file", hidden: true, multiple: this.#multiple });
    chooser.addEventListener("change", () =>
      this.take([...chooser.files]).then(() => (chooser.value = "")),
    );
    const action = (words, act) =>
      button(words, act, { class: "quiet", "aria-label": `${words}: ${label}` });
    this.saver = action("Save", () => save(this.upload.blob, this.upload.name));
    const actions = [
      action("Open", () => chooser.click()),
      this.saver,
      action("Clear", () => this.clear()),
    ];
    const heading = html("label", { for: this.text.id }, label);
    fill(
      root,
      html("div", { class: "spread" }, heading, html("span", { class: "row" }, actions)),
      this.text,
      this.held,
      chooser,
      this.#doubts({ ...("table" in root.dataset ? DOUBTS : { encoding: "Encoding" }), ...more }),
    );
    this.#acceptDrops();
    this.#show([], "");
    all.push(this);
    this.ready = this.#restore();
  }

  get upload() {
    return this.uploads[0] ?? null;
  }

  get #multiple() {
    return "multiple" in this.root.dataset;
  }

  /** Hold the user's own files, as if they had been dropped. */
  async take(files) {
    if (!files.length) return;
    const taken = this.#multiple ? files : files.slice(0, 1);
    const text = await this.#asText(taken);
    const keys = text === null ? await Promise.all(taken.map(keepBlob)) : null;
    this.#renew();
    this.#show(taken, text, keys);
    this.#clearExamples();
    changed();
  }

  /** Hold text, as if it had been typed. */
  write(text) {
    this.#renew();
    this.#show(this.#pasted(text), text);
    changed();
  }

  clear() {
    this.write("");
  }

  async #restore() {
    const [before, { example }] = [stored(this.key), this.root.dataset];
    const untouched = this.#files;
    let [files, text, keys] = [[], before?.text ?? null, before?.keys];
    if (before && text !== null) files = text.trim() ? [new File([text], before.names[0])] : [];
    else if (before) {
      const blobs = await Promise.all(keys.map((key) => key && keptBlob(key)));
      if (blobs.every(Boolean)) files = blobs.map((blob, at) => new File([blob], before.names[at]));
    } else if (example) {
      const response = await fetch(`/static/examples/${example}`);
      files = [new File([await response.blob()], example)];
      text = await this.#asText(files);
      keys = text === null ? await Promise.all(files.map(keepBlob)) : null;
    }
    if (this.#files !== untouched) return;
    for (const input of this.#doubtInputs())
      input.value = before?.options[input.dataset.doubt] ?? "";
    this.#example = before ? before.example : ((example && (text ?? "")) ?? null);
    this.#show(files, files.length ? text : "", keys);
  }

  /** `text` is that of the files, if it is shown; else `keys` says where they are kept. */
  #show(files, text, keys = null) {
    const typable = text !== null && Boolean(this.root.dataset.rows);
    if (this.text.value !== (text ?? "")) this.text.value = text ?? "";
    [this.text.hidden, this.held.hidden, this.saver.hidden] = [
      !typable,
      typable,
      files.length !== 1,
    ];
    const bytes = files.reduce((sum, file) => sum + file.size, 0);
    const what = files.length > 1 ? count(files.length, "file") : files[0]?.name;
    const wanted = this.#multiple ? "Drop files here" : "Drop a file here";
    this.held.textContent = what ? `${what} · ${count(bytes, "byte")}` : wanted;
    const said = this.#doubtInputs().map((input) => [input.dataset.doubt, input.value.trim()]);
    const options = Object.fromEntries(said.filter(([, value]) => value));
    this.#files = Object.assign(files, { text, keys });
    this.uploads = files.map((file) => new Upload(file, file.name, options));
    const names = files.map((file) => file.name);
    if (this.ready) store(this.key, { names, text, keys, options, example: this.#example });
  }

  /** What was said of one file does not hold for the next. */
  #renew() {
    this.#example = null;
    for (const input of this.#doubtInputs()) input.value = "";
    const about = $$(`[data-about~="${this.field}"]`, this.tab).filter((input) => input.value);
    for (const input of about) enter(input, "");
  }

  #clearExamples() {
    for (const other of all) {
      if (other !== this && other.tab === this.tab && other.#example !== null) other.clear();
    }
    this.tab.dispatchEvent(new CustomEvent("owndata", { detail: this.field, bubbles: true }));
  }

  /** Text that keeps fewer than half of the lines before it is a new file, and not an edit. */
  #typed() {
    const lines = new Set(this.text.value.split(/\r?\n/));
    const before = (this.#files.text ?? "").split(/\r?\n/).filter(Boolean);
    const left = before.filter((line) => lines.has(line)).length;
    const fresh = before.length === 0 || (before.length > 2 && 2 * left < before.length);
    const text = this.text.value;
    if (fresh) this.#renew();
    $("[data-doubt=encoding]", this.root).value = ""; // Typed text is sent as UTF-8.
    this.#show(this.#pasted(text), text);
    if (fresh && text.trim()) this.#clearExamples();
  }

  #pasted(text) {
    return text.trim() ? [new File([text], this.root.dataset.name)] : [];
  }

  /** A lone file's text, if it is UTF-8 of a modest size and there is a place to show it. */
  async #asText([file, ...more]) {
    if (more.length || !this.root.dataset.rows || file.size > LONGEST_SHOWN) return null;
    try {
      const text = new TextDecoder("utf-8", { fatal: true }).decode(await file.arrayBuffer());
      return text.includes("\0") ? null : text;
    } catch {
      return null;
    }
  }

  #doubtInputs() {
    return $$("[data-doubt]", this.root);
  }

  #doubts(offered) {
    const said = () => this.#show(this.#files, this.#files.text, this.#files.keys);
    const input = (doubt) =>
      html("input", { "data-doubt": doubt, placeholder: "auto", oninput: said });
    const labels = Object.entries(offered).map(([key, label]) =>
      html("label", {}, label, input(key)),
    );
    const summary = html("summary", {}, "If the file is misread");
    return html("details", {}, summary, html("div", { class: "fields" }, labels));
  }

  #acceptDrops() {
    const { root } = this;
    root.addEventListener("dragover", (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      root.classList.add("over");
    });
    root.addEventListener("dragleave", () => root.classList.remove("over"));
    root.addEventListener("drop", (event) => {
      root.classList.remove("over");
      if (!event.dataTransfer.files.length) return;
      event.preventDefault();
      this.take([...event.dataTransfer.files]);
    });
  }
}

/** Once every file input holds what it should, let the page's live questions be asked. */
export async function start() {
  await Promise.all(all.map((input) => input.ready));
  changed();
}

// A file that is dropped beside an input must not replace the page, and all that was typed.
for (const kind of ["dragover", "drop"]) {
  window.addEventListener(kind, (event) => {
    if (event.dataTransfer.types.includes("Files")) event.preventDefault();
  });
}
