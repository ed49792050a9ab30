// A part of a page that asks the server something: its inputs, errors, progress and command.

import { Refusal } from "./api.js";
import { $, $$, button, fill, html, set } from "./dom.js";
import { number } from "./format.js";
import { Search } from "./search.js";
import { worded } from "./show.js";

let errorsShown = 0;

export class Panel {
  /** Called once a choice is in its input, for a page that does not listen to `change`. */
  onchoice = () => {};
  #search = null;
  #ended = Promise.resolve();
  #errors = [];

  /** Inputs are looked for in `root`, then in the `shared` elements. */
  constructor(root, ...shared) {
    this.root = root;
    this.places = [root, ...shared];
  }

  #inputs(selector) {
    return this.places.flatMap((place) => $$(selector, place));
  }

  /** The named inputs as they were typed. Blank ones are left out, and so take their defaults. */
  values(...names) {
    const entries = names.map((name) => {
      const [input] = this.#inputs(`[name="${name}"]`);
      return [name, input.type === "checkbox" ? input.checked : input.value.trim()];
    });
    return Object.fromEntries(entries.filter(([, value]) => value !== ""));
  }

  /** Call `action` when the form is submitted. */
  onsubmit(action) {
    this.root.addEventListener("submit", (event) => {
      event.preventDefault();
      action();
    });
  }

  /** Run `work`. If it is refused, say why beside the input at fault, and give undefined. */
  async attempt(work) {
    try {
      const outcome = await work();
      this.clearErrors();
      return outcome;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.showError(error);
      return undefined;
    }
  }

  showError({ message, field, parameter, choices = [] }) {
    this.clearErrors();
    const name = CSS.escape(field ?? "");
    const [input] = field ? this.#inputs(`[name="${name}"], [data-field~="${name}"]`) : [];
    const id = `error-${(errorsShown += 1)}`;
    const note = html("div", { class: "error", role: "alert", id }, worded(message));
    const answered = parameter && this.#inputFor(parameter, input);
    if (answered && choices.length) note.append(this.#choices(choices, answered));
    const shown = input && !input.closest("[hidden]");
    if (shown) {
      const holder = input.closest("details");
      if (holder) holder.open = true;
      set($("textarea", input) ?? input, { "aria-invalid": "true", "aria-describedby": id });
      const fields = input.closest(".fields");
      if (fields) fields.append(note);
      else (input.closest(".file, label") ?? input).after(note);
    } else {
      const actions = $(".actions", this.root);
      if (actions) actions.after(note);
      else this.root.append(note);
    }
    this.#errors.push(note);
  }

  /** The input that takes `parameter`. Each file has its own options, so the `blamed` is first. */
  #inputFor(parameter, blamed) {
    const name = CSS.escape(parameter);
    const selector = `[name="${name}"], [data-doubt="${name}"]`;
    return (blamed && $(selector, blamed)) ?? this.#inputs(selector)[0];
  }

  #choices(choices, input) {
    const offer = ({ value, examples }) => {
      const choose = () => {
        input.value = value;
        this.clearErrors();
        input.dispatchEvent(new Event("change", { bubbles: true }));
        this.onchoice();
      };
      const hint = examples.length > 0 && html("small", {}, examples.join(", "));
      return button([html("b", {}, String(value)), " ", hint], choose);
    };
    return html("div", { class: "choices row" }, choices.map(offer));
  }

  clearErrors() {
    for (const note of this.#errors.splice(0)) {
      const input = $(`[aria-describedby="${note.id}"]`);
      if (input) set(input, { "aria-invalid": null, "aria-describedby": null });
      note.remove();
    }
  }

  /** Give up the running search, whose question has changed. */
  abandon() {
    this.#search?.abandon();
  }

  /**
   * Run a search in place of any earlier one, which must end first: the server counts them.
   * Gives undefined if it is refused or abandoned. `spell` words its bounds.
   */
  async search(route, asked, { spell = number, onprogress = () => {} } = {}) {
    this.abandon();
    this.clearErrors();
    const search = (this.#search = new Search(spell));
    $(".actions", this.root).after(search.element);
    const run = () =>
      search.abandoned ? undefined : this.attempt(() => search.run(route, asked, onprogress));
    this.#ended = this.#ended.then(run, run);
    const found = await this.#ended;
    if (search.element.contains(document.activeElement)) $(".actions button", this.root)?.focus();
    search.element.remove();
    return found;
  }

  /** Show the command that gives the same answer. */
  command(text) {
    const copy = async ({ target }) => {
      getSelection().selectAllChildren(target.previousSibling);
      const copied = await navigator.clipboard?.writeText(text).then(
        () => true,
        () => false,
      );
      target.textContent = copied ? "Copied" : "Selected";
    };
    const [place] = this.#inputs(".command");
    place.hidden = false;
    fill(
      place,
      html(
        "code",
        { tabindex: 0 },
        text.split(/(\s)/).map((word) => (word.trim() ? html("span", {}, word) : word)),
      ),
      button("Copy", copy, { class: "quiet", "aria-label": "Copy the command" }),
    );
  }
}
