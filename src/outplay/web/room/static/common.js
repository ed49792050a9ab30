// What both pages do: ask the room, say what went wrong, and redraw only what has changed.

import { $, fill, html, set } from "./dom.js";

const PATIENCE = 10_000;

/** The room said no. Any other error means that it could not be reached. */
export class Refusal extends Error {}

export const sentence = (text) => `${text[0].toUpperCase()}${text.slice(1)}.`;

/** GET, or POST a `body`. An `abort` controller lets the caller give up early. */
export async function ask(path, body, { patience = PATIENCE, abort = new AbortController() } = {}) {
  const timer = setTimeout(() => abort.abort(), patience);
  const sent = body && { method: "POST", body: JSON.stringify(body) };
  try {
    const response = await fetch(path, { cache: "no-store", signal: abort.signal, ...sent });
    const answer = await response.json();
    if (!response.ok) throw new Refusal(sentence(answer.error));
    return answer;
  } finally {
    clearTimeout(timer);
  }
}

export const explain = (error) =>
  error instanceof Refusal ? error.message : "The room did not answer. Try again.";

export const pause = (milliseconds) => new Promise((go) => setTimeout(go, milliseconds));

/** Set text only if it differs, or a screen reader would say it again. */
export function say(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

export function showConnection(error) {
  const lost =
    error instanceof Refusal ? error.message : "No connection to the room. Trying again…";
  say($("#connection"), error ? lost : "");
}

/** Put a fault, or none, beside a field. */
export function blame(field, beside, fault) {
  if (field) set(field, { "aria-invalid": fault ? "true" : null });
  say(beside, fault ?? "");
}

const drawn = new WeakMap();

/** Fill an element with `draw(data)`, unless it shows that data already. */
export function redraw(element, data, draw) {
  const key = JSON.stringify(data);
  if (drawn.get(element) !== key) fill(element, data ? draw(data) : null);
  drawn.set(element, key);
}

export const factList = (facts) =>
  html(
    "dl",
    {},
    Object.entries(facts).map(([name, value]) =>
      html("div", {}, html("dt", {}, name), html("dd", {}, value)),
    ),
  );

/** A table of objects that have the same keys. */
export function table(caption, rows) {
  const line = (tag, cells) =>
    html(
      "tr",
      {},
      cells.map((cell) => html(tag, {}, cell)),
    );
  return html(
    "table",
    {},
    html("caption", {}, caption),
    html("thead", {}, line("th", Object.keys(rows[0]))),
    html(
      "tbody",
      {},
      rows.map((row) => line("td", Object.values(row))),
    ),
  );
}

export const stageWords = ({ round, phase }) =>
  ({
    open: `Round ${round} is open`,
    closed: `Round ${round} is closed`,
    revealed: `Round ${round}: the result`,
    ended: `The lesson has ended. Round ${round}: the result`,
  })[phase];
