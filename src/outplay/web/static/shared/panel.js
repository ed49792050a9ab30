// A part of a page that asks the server something: its inputs, its actions and its command.

import { Refusal } from "./api.js";
import { Complaint } from "./complaint.js";
import { $, $$, button, fill, html } from "./dom.js";
import "./once.js";

export class Panel {
  #complaint = new Complaint(this);

  /** Inputs are looked for in `root`, then in the `shared` elements. */
  constructor(root, ...shared) {
    this.root = root;
    this.places = [root, ...shared];
  }

  find(selector) {
    return this.places.flatMap((place) => $$(selector, place));
  }

  /** The named inputs as they were typed. Blank ones are left out, and so take their defaults. */
  values(...names) {
    const entries = names.map((name) => {
      const [input] = this.find(`[name="${name}"]`);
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

  /** Do an action. If it is refused, say why beside the input at fault, and give undefined. */
  async attempt(work) {
    try {
      const outcome = await work();
      this.#complaint.clear();
      return outcome;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.#complaint.show(error);
      return undefined;
    }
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
    const [place] = this.find(".command");
    if ($("code", place)?.textContent === text) return;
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
