// A refusal on the page: beside the input at fault, with a button for each choice that it offers.

import { $, $$, button, html, set } from "./dom.js";
import { enter } from "./inputs.js";
import { worded } from "./show.js";

let shown = 0;

export class Complaint {
  #panel;
  #note = null;
  #input = null;

  constructor(panel) {
    this.#panel = panel;
  }

  /** Show `refusal` in place of any earlier one. `retry` asks again, as it is or once answered. */
  show(refusal, retry = null) {
    const { message, field, parameter, choices, status } = refusal;
    this.clear();
    const name = CSS.escape(field ?? "");
    const [blamed] = field ? this.#panel.find(`[name="${name}"], [data-field~="${name}"]`) : [];
    const id = `error-${(shown += 1)}`;
    const note = (this.#note = html("div", { class: "error", role: "alert", id }, worded(message)));
    const answered = parameter && this.#inputFor(parameter, blamed);
    if (answered && choices.length) note.append(offer(choices, answered, retry));
    else if (retry && !field && status !== 400) note.append(" ", button("Try again", retry));
    for (const [, named] of choices.length ? [] : message.matchAll(/`(\w+)/g)) {
      this.#inputFor(named, blamed)?.closest("details")?.setAttribute("open", "");
    }
    this.#place(note, blamed && !blamed.closest("[hidden]") ? blamed : null);
    hideRepeats();
  }

  clear() {
    if (!this.#note) return;
    if (this.#input?.getAttribute("aria-describedby") === this.#note.id) {
      set(this.#input, { "aria-invalid": null, "aria-describedby": null });
    }
    this.#note.remove();
    this.#note = this.#input = null;
    hideRepeats();
  }

  #place(note, blamed) {
    if (!blamed) {
      const actions = $(".actions", this.#panel.root);
      if (actions) actions.after(note);
      else this.#panel.root.append(note);
      return;
    }
    for (let at = blamed.closest("details"); at; at = at.parentElement.closest("details")) {
      at.open = true;
    }
    this.#input = $("textarea", blamed) ?? blamed;
    set(this.#input, { "aria-invalid": "true", "aria-describedby": note.id });
    const fields = blamed.closest(".fields");
    if (fields) fields.append(note);
    else (blamed.closest(".file, label") ?? blamed).after(note);
  }

  /** The input that takes `parameter`. Each file has its own options, so the `blamed` is first. */
  #inputFor(parameter, blamed) {
    const name = CSS.escape(parameter);
    const selector = `[name="${name}"], [data-doubt="${name}"]`;
    return (blamed && $(selector, blamed)) ?? this.#panel.find(selector)[0];
  }
}

function offer(choices, input, retry) {
  const buttons = choices.map(({ value, examples }) => {
    const hint = examples.length > 0 && html("small", {}, examples.join(", "));
    return button([html("b", {}, String(value)), " ", hint], () => {
      enter(input, value);
      retry?.();
    });
  });
  return html("div", { class: "choices row" }, buttons);
}

/** Several questions may be refused for one cause, which is then said once. */
function hideRepeats() {
  const said = new Set();
  for (const note of $$(".error[role=alert]")) {
    const text = [note.closest("[role=tabpanel]")?.id, note.firstChild?.textContent].join();
    note.hidden = said.has(text);
    said.add(text);
  }
}
