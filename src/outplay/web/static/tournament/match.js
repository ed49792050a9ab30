// The game to play, or the champion.

import { button, fill, html } from "../shared/dom.js";
import { figures } from "../shared/show.js";

/** Replace what `root` shows, and keep the keyboard's focus inside it. */
function replace(root, ...content) {
  const focused = root.contains(document.activeElement);
  fill(root, content);
  if (focused) root.focus();
}

/** `onwin` gets the winner's place in `pair`. The second click of a double click is ignored. */
export function showGame(root, game, pair, onwin) {
  const side = (place) =>
    button(pair[place], ({ detail }) => detail < 2 && onwin(place), {
      "aria-label": `${pair[place]} won`,
    });
  replace(
    root,
    html("p", { class: "hint" }, `Game ${game}: click the winner.`),
    html("div", { class: "match" }, side(0), "or", side(1)),
  );
}

export function showChampion(root, name, tied = []) {
  const shown = tied.length ? { "Tied for first": tied.join(", ") } : { Champion: name };
  replace(root, figures(shown, "large"));
}

export const result = (winner, loser) => [html("strong", {}, winner), " beat ", loser];
