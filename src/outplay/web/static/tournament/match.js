// Games, champions and changes, in words and as buttons.

import { button, fill, html } from "../shared/dom.js";
import { listed } from "../shared/format.js";
import { figures } from "../shared/show.js";

/** Replace what `root` shows, and keep the keyboard's focus inside it. */
export function replace(root, ...content) {
  const focused = root.contains(document.activeElement);
  fill(root, content);
  if (focused) root.focus();
}

/** `onwin` gets the winner's place in `pair`. `between` and `beside` are further controls. */
export function game(heading, pair, onwin, { between = "or", beside = null } = {}) {
  const side = (place) =>
    button(pair[place], () => onwin(place), { "aria-label": `${pair[place]} won` });
  return html(
    "div",
    { class: "board" },
    html("p", { class: "hint spread" }, `${heading}: click the winner.`, beside),
    html("div", { class: "match" }, side(0), html("span", { class: "between" }, between), side(1)),
  );
}

export function champion(name, tied = []) {
  if (!tied.length) return figures({ Champion: name }, "large");
  return figures({ "A tie for first": listed(tied, Infinity) });
}

/** A line of an event's history, or any other step that can be undone. */
export function spelt({ kind, first, second, name, number, pair }) {
  if (pair) return `the ${kind} of ${pair[0]} against ${pair[1]}`;
  return {
    win: `${first} beat ${second}`,
    draw: `${first} drew with ${second}`,
    withdrawal: `${first} withdrew`,
    entry: `${name} entered`,
    correction: `the mending of game ${number}`,
    budget: "the change of budget",
  }[kind];
}

/** The library takes a chance as a decimal or a fraction, so "95%" becomes "95/100". */
export const chance = (typed) => typed?.replace(/^([\d.]+)\s*%$/, "$1/100");
