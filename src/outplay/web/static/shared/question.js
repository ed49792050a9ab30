// A question to the server, and its answer. An answer belongs to the exact inputs that gave it.

import { Refusal, post } from "./api.js";
import { Complaint } from "./complaint.js";
import { $, $$, fill, set } from "./dom.js";
import { number } from "./format.js";
import { changed, watch } from "./inputs.js";
import { Search } from "./search.js";
import { takeaway } from "./takeaway.js";

const TYPING_PAUSE = 350;

/**
 * - `panel` holds the inputs, and shows the errors, the progress and the command.
 * - `inputs()` reads the request from the page; null means that there is nothing to ask.
 * - `route` is a name such as "guess/score", or a function that gives it.
 * - `show(answer, asked)` draws an answer in the elements `views`, which are marked whenever it is
 *   out of date. `onstale()` is for what marking cannot undo, such as a point on a board.
 * - `command(asked)` is the command line that asks the same.
 * - `search` is for a question that may take long: true, or `{spell, onprogress}`.
 * - A `live` question is asked whenever its inputs change; any other, when `ask` is called.
 *   An `optional` one is refused in silence. A question's inputs may use another's `answer`.
 * - `after` is the live question whose answer the inputs wait for.
 * - `saves` is what can be taken away (see `takeaway`), or a function that gives that.
 * - `buttons` build on the answer, and are disabled while they have none to build on.
 */
export class Question {
  #options;
  #complaint;
  #answered = null;
  #refused = null;
  #asking = null;
  #search = null;
  #timer = null;
  #offered = null;
  #drawn = false;
  #shown = false;

  constructor(options) {
    this.#options = { views: [], buttons: [], live: !options.search, ...options };
    this.#complaint = new Complaint(options.panel);
    if (this.#options.live && options.saves?.into) this.#offer({});
    watch((change) => this.#follow(change));
  }

  /** The answer to the inputs on screen, or null. */
  get answer() {
    return this.#answered && this.#answered.key === this.#now()?.key ? this.#answered.found : null;
  }

  /** Whether the inputs on screen were refused. */
  get refused() {
    return this.#refused !== null && this.#refused.key === this.#now()?.key;
  }

  /** Whether an answer to the inputs on screen is on its way. */
  get pending() {
    const { live, after } = this.#options;
    return live && !this.answer && !this.refused && Boolean(this.#now() || after?.pending);
  }

  /** The answer to the inputs on screen, once it has come; or null if there will be none. */
  async current() {
    if (this.#options.after) await this.#options.after.current();
    if (this.answer || this.refused) return this.answer;
    return this.#options.live ? this.#settle() : null;
  }

  /** Ask now, even if the same was asked before, and give the answer as `current` does. */
  async ask() {
    const now = this.#now();
    if (this.#asking?.key !== now?.key) this.#answered = this.#refused = null;
    this.#mark();
    if (this.#options.live) return this.#settle();
    while (this.#asking && this.#asking.key !== now?.key) await this.#asking.ended;
    if (now && now.key === this.#now()?.key) await (this.#asking?.ended ?? this.#send(now));
    return this.answer;
  }

  #now() {
    const { route, inputs } = this.#options;
    const asked = inputs();
    const name = typeof route === "function" ? route() : route;
    return asked && { route: name, asked, key: JSON.stringify([name, asked]) };
  }

  #follow({ typing, answered }) {
    const now = this.#now();
    if (this.#asking?.key !== now?.key) this.#search?.abandon();
    if (this.#refused && this.#isMended(now)) {
      this.#refused = null;
      this.#complaint.clear();
    }
    this.#mark();
    if (!this.#options.live || (answered && this.#timer)) return;
    const settle = () => {
      this.#timer = null;
      this.#settle();
    };
    clearTimeout(this.#timer);
    if (typing) this.#timer = setTimeout(settle, TYPING_PAUSE);
    else settle();
  }

  /** A live question's error stays until the next answer; another's, until its field changes. */
  #isMended(now) {
    const { asked, key, field } = this.#refused;
    if (!now || this.answer) return true;
    if (this.#options.live || now.key === key) return false;
    return !(field in asked) || JSON.stringify(asked[field]) !== JSON.stringify(now.asked[field]);
  }

  /** One request at a time, until the inputs on screen have been answered or refused. */
  async #settle() {
    for (let now; (now = this.#now()) && !this.answer && !this.refused;) {
      await (this.#asking?.ended ?? this.#send(now));
    }
    return this.answer;
  }

  #send(now) {
    const ended = this.#exchange(now).finally(() => {
      this.#asking = null;
      changed({ answered: true });
    });
    this.#asking = { key: now.key, ended };
    return ended;
  }

  async #exchange(now) {
    const { search, show } = this.#options;
    let found;
    try {
      found = await (search ? this.#run(now) : post(now.route, now.asked));
    } catch (error) {
      if (!(error instanceof Refusal)) {
        this.#refused = now; // A fault of the page's own must not be met again and again.
        throw error;
      }
      if (now.key !== this.#now()?.key) return;
      this.#refused = { ...now, field: error.field };
      if (!this.#options.optional) this.#complaint.show(error, () => this.ask());
      return;
    }
    if (!found) return;
    [this.#answered, this.#refused] = [{ ...now, found }, null];
    this.#complaint.clear();
    this.#drawn = this.#shown = true;
    show(found, now.asked);
    this.#offer(found);
  }

  async #run({ route, asked }) {
    const { panel, search: hooks } = this.#options;
    const search = (this.#search = new Search(hooks.spell ?? number));
    this.#complaint.clear();
    $(".actions", panel.root).after(search.element);
    try {
      return await search.run(route, asked, hooks.onprogress ?? (() => {}));
    } finally {
      if (search.element.contains(document.activeElement))
        $(".actions button", panel.root)?.focus();
      search.element.remove();
      this.#search = null;
    }
  }

  /** The buttons are made anew only if they differ, so that a click on one is never lost. */
  #offer(found) {
    const { saves } = this.#options;
    const offer = typeof saves === "function" ? saves(found) : saves;
    if (!offer) return;
    const checkable = offer.checkable ?? ["optimal", "impossible"].includes(found.status);
    const shape = JSON.stringify([offer.name, Object.keys(offer.files), checkable]);
    $(".verdict", offer.into)?.replaceChildren();
    if (offer.into.dataset.shape === shape && offer.into.question === this) return;
    fill(set(offer.into, { "data-shape": shape }), takeaway(this, { ...offer, checkable }));
    this.#offered = Object.assign(offer.into, { question: this });
  }

  #mark() {
    const { panel, views, buttons, command, onstale, show } = this.#options;
    const [now, fresh] = [this.#now(), this.answer !== null];
    const offered = this.#offered?.question === this ? [this.#offered] : [];
    for (const view of [...views, ...offered]) set(view, { "data-stale": !fresh });
    const usable = fresh || this.pending;
    for (const view of views) set(view, { "data-void": !usable && Boolean(this.#shown) });
    const takers = [...views, ...offered].flatMap((place) => $$("button", place));
    for (const button of [...buttons, ...takers]) button.disabled = !usable;
    if (command && now) panel.command(command(now.asked));
    if (onstale && fresh !== this.#drawn) {
      this.#drawn = fresh;
      if (fresh) show(this.#answered.found, this.#answered.asked);
      else onstale();
    }
  }
}
