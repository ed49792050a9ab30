// The user's inputs are the truth. They outlast a reload, and every change to one is announced.

import { $, $$ } from "./dom.js";

const PREFIX = `outplay:${location.pathname}:`;
const watchers = [];

/** Call `watcher` whenever any input of the page changes. */
export const watch = (watcher) => watchers.push(watcher);

/**
 * Say that an input has changed, or that a question was `answered`. While the user is `typing`,
 * more is likely to come.
 */
export function changed({ typing = false, answered = false } = {}) {
  for (const watcher of watchers) watcher({ typing, answered });
}

export function stored(name) {
  return JSON.parse(sessionStorage.getItem(PREFIX + name) ?? "null");
}

export function store(name, value) {
  try {
    sessionStorage.setItem(PREFIX + name, JSON.stringify(value));
  } catch {
    sessionStorage.removeItem(PREFIX + name); // No room: an older value must not come back.
  }
}

/** An input that is no form control, such as the sites on a board. Its value is plain data. */
export class Kept {
  #name;
  #value;

  constructor(name, initial) {
    this.#name = name;
    this.#value = (stored(name) ?? { value: initial }).value;
  }

  get value() {
    return this.#value;
  }

  set value(value) {
    this.#value = value;
    store(this.#name, { value });
    changed();
  }
}

const ticked = (control) => ["checkbox", "radio"].includes(control.type);
const controls = () => $$("main :is(input, select, textarea)[name]:not([data-forget])");

function keyOf(control) {
  const place = control.closest("form[id], section[id], main[id]").id;
  return `${place}.${control.name}${control.type === "radio" ? `=${control.value}` : ""}`;
}

function storeControls() {
  const values = controls().map((each) => [keyOf(each), ticked(each) ? each.checked : each.value]);
  store("controls", { ...stored("controls"), ...Object.fromEntries(values) });
}

/** Put a value in a control on the user's behalf. */
export function enter(control, value) {
  control[ticked(control) ? "checked" : "value"] = value;
  for (const kind of ["input", "change"]) control.dispatchEvent(new Event(kind, { bubbles: true }));
}

const before = stored("controls") ?? {};
for (const control of controls().filter((each) => keyOf(each) in before)) {
  control[ticked(control) ? "checked" : "value"] = before[keyOf(control)];
}

for (const kind of ["input", "change"]) {
  document.addEventListener(kind, ({ target }) => {
    if (target.name) storeControls();
    changed({ typing: kind === "input" && !ticked(target) && !target.matches("select") });
  });
}

$("#restart")?.addEventListener("click", () => {
  for (const key of Object.keys(sessionStorage)) {
    if (key.startsWith(PREFIX)) sessionStorage.removeItem(key);
  }
  location.reload();
});
