// Building elements. Strings always become text nodes, so nobody's name is ever markup.

/** The step of each arrow key: across, then down. */
export const ARROWS = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

export const $ = (selector, within = document) => within.querySelector(selector);
export const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];

const present = (value) => value !== null && value !== undefined && value !== false;

/** Set attributes; `onclick` and the like add listeners, and `style` takes an object. */
export function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(element.style, value);
    else if (present(value)) element.setAttribute(name, value === true ? "" : value);
    else element.removeAttribute(name);
  }
  return element;
}

/** Replace an element's children. Lists are flattened; null and false are skipped. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(present));
  return element;
}

export const html = (tag, attributes = {}, ...children) =>
  fill(set(document.createElement(tag), attributes), children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(set(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes), children);

export const button = (label, onclick, attributes = {}) =>
  html("button", { type: "button", onclick, ...attributes }, label);

/** The class that gives the nth thing its colour. */
export const tint = (index) => `tint-${index % 7}`;

/** A colour of the theme, such as "--c0", in a form that a canvas takes. */
export function colour(name) {
  const probe = document.body.appendChild(html("span", { style: { color: `var(${name})` } }));
  const found = getComputedStyle(probe).color;
  probe.remove();
  return found;
}

/** Hand the user a file. */
export function save(blob, name) {
  const href = URL.createObjectURL(blob);
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Show the controls of a part that has `data-loading`, now that they are listened to. */
export const loaded = (part = $("main")) => set(part, { "data-loading": null });

/** Wire up a tab list, arrow keys included. `onshow` gets the id of the panel that is shown. */
export function tabs(list, onshow = () => {}) {
  const all = $$("[role=tab]", list);
  const show = (id) => {
    for (const tab of all) {
      const panel = tab.getAttribute("aria-controls");
      set(tab, { "aria-selected": String(panel === id), tabindex: panel === id ? 0 : -1 });
      document.getElementById(panel).hidden = panel !== id;
    }
    onshow(id);
  };
  all.forEach((tab, index) => {
    tab.addEventListener("click", () => show(tab.getAttribute("aria-controls")));
    tab.addEventListener("keydown", ({ key }) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
      const next = step && all.at((index + step) % all.length);
      next?.focus();
      next?.click();
    });
  });
  return show;
}

/** Tabs whose panels start when they are first shown: `{id: start}`. The address keeps the tab. */
export function lazyTabs(list, starts) {
  const waiting = new Map(Object.entries(starts));
  const [first] = waiting.keys();
  const show = tabs(list, (id) => {
    remember("tab", id === first ? null : id);
    waiting.get(id)?.();
    waiting.delete(id);
  });
  show(waiting.has(recall("tab")) ? recall("tab") : first);
}

/** Keep a value in the page's address, so that it outlasts a reload; null forgets it. */
export function remember(name, value) {
  const address = new URL(location);
  if (value === null) address.searchParams.delete(name);
  else address.searchParams.set(name, value);
  history.replaceState(null, "", address);
}

export const recall = (name) => new URL(location).searchParams.get(name);
