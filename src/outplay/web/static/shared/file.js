// An input for a file: paste it, drop it or choose it.

import { Upload } from "./api.js";
import { $, $$, button, fill, html, save } from "./dom.js";
import { count } from "./format.js";

const LONGEST_SHOWN = 300_000;
const TYPING_PAUSE = 350;
const DOUBTS = {
  sheet: "Sheet",
  separator: "Separator",
  decimal: "Decimal mark",
  encoding: "Encoding",
};

/**
 * Built in an element that has `data-field` (the request's key), `data-label` and `data-name`
 * (what pasted text is called), and perhaps `data-rows` (of the text area; without it there is
 * none), `data-table` (to offer the table reader's options) and `data-optional`.
 */
export class FileInput {
  /** What to send, or null if there is nothing. */
  upload = null;
  #blob = null;
  #timer = null;

  constructor(root, onchange) {
    const { label, name, rows, field } = root.dataset;
    Object.assign(this, { root, onchange, name });
    this.text = html("textarea", {
      id: `${field.split(" ")[0]}-text`,
      rows,
      spellcheck: "false",
      hidden: !rows,
    });
    this.text.addEventListener("input", () => this.#typed());
    this.held = html("p", { class: "held", hidden: Boolean(rows) }, "Drop a file here");
    const chooser = html("input", { type: "file", hidden: true });
    chooser.addEventListener("change", () =>
      this.#take(chooser.files[0]).then(() => (chooser.value = "")),
    );
    const action = (words, act) =>
      button(words, act, { class: "quiet", "aria-label": `${words}: ${label}` });
    this.saver = Object.assign(
      action("Save", () => save(this.#blob, this.name)),
      { hidden: true },
    );
    const actions = [
      action("Open", () => chooser.click()),
      this.saver,
      (rows || "optional" in root.dataset) && action("Clear", () => this.#clear()),
    ];
    fill(
      root,
      html(
        "div",
        { class: "spread" },
        html("label", { for: this.text.id }, label),
        html("span", { class: "row" }, actions),
      ),
      this.text,
      this.held,
      chooser,
      this.#doubts("table" in root.dataset ? Object.keys(DOUBTS) : ["encoding"]),
    );
    this.#acceptDrops();
  }

  /** Start with one of the examples that come with the workbench. */
  async example(name) {
    const response = await fetch(`/static/examples/${name}`);
    await this.hold(await response.blob(), name);
  }

  /** Hold a file, and show it if it is text of a modest size. */
  async hold(blob, name) {
    this.#show(blob, name, this.root.dataset.rows ? await asText(blob) : null);
  }

  /** Hold text, as if it had been typed. */
  write(text) {
    this.#show(new Blob([text]), this.root.dataset.name, text);
  }

  #show(blob, name, text) {
    this.text.value = text ?? "";
    this.text.hidden = text === null;
    this.held.hidden = text !== null;
    this.held.textContent = `${name} · ${count(blob.size, "byte")}`;
    this.#keep(blob, name);
  }

  #keep(blob, name) {
    const given = $$("[data-doubt]", this.root).filter((input) => input.value.trim());
    const options = Object.fromEntries(
      given.map((input) => [input.dataset.doubt, input.value.trim()]),
    );
    this.#blob = blob;
    this.name = name;
    this.saver.hidden = !blob;
    this.upload = blob && new Upload(blob, name, options);
  }

  async #take(file) {
    if (!file) return;
    this.#forgetDoubts();
    await this.hold(file, file.name);
    this.onchange();
  }

  /** What was said of one file does not hold for the next. */
  #forgetDoubts() {
    for (const input of $$("[data-doubt]", this.root)) input.value = "";
  }

  #typed() {
    $("[data-doubt=encoding]", this.root).value = ""; // Typed text is sent as UTF-8.
    const blank = !this.text.value.trim() && "optional" in this.root.dataset;
    this.#keep(blank ? null : new Blob([this.text.value]), this.root.dataset.name);
    clearTimeout(this.#timer);
    this.#timer = setTimeout(this.onchange, TYPING_PAUSE);
  }

  #clear() {
    this.#forgetDoubts();
    const typable = Boolean(this.root.dataset.rows);
    Object.assign(this.text, { value: "", hidden: !typable });
    Object.assign(this.held, { textContent: "Drop a file here", hidden: typable });
    this.text.focus();
    this.#typed();
  }

  #doubts(offered) {
    const onchange = () => {
      this.#keep(this.#blob, this.name);
      this.onchange();
    };
    const inputs = offered.map((doubt) =>
      html(
        "label",
        {},
        DOUBTS[doubt],
        html("input", { "data-doubt": doubt, placeholder: "auto", onchange }),
      ),
    );
    return html(
      "details",
      {},
      html("summary", {}, "If the file is misread"),
      html("div", { class: "fields" }, inputs),
    );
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
      this.#take(event.dataTransfer.files[0]);
    });
  }
}

async function asText(blob) {
  if (blob.size > LONGEST_SHOWN) return null;
  try {
    const text = new TextDecoder("utf-8", { fatal: true }).decode(await blob.arrayBuffer());
    return text.includes("\0") ? null : text;
  } catch {
    return null;
  }
}

// A file that is dropped beside an input must not replace the page, and all that was typed.
for (const kind of ["dragover", "drop"]) {
  window.addEventListener(kind, (event) => {
    if (event.dataTransfer.types.includes("Files")) event.preventDefault();
  });
}
