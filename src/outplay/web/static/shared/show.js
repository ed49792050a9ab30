// The ways in which pages show answers.

import { html } from "./dom.js";
import { count, number } from "./format.js";

const LISTED_ROWS = 200;

export const badge = (text, mood = "") => html("span", { class: `badge ${mood}` }, text);

export const swatch = (tint) => html("span", { class: `swatch ${tint}` });

/** `[[tint, words], ...]`. */
export const legend = (entries) =>
  html(
    "p",
    { class: "legend" },
    entries.map(([tint, words]) => html("span", {}, swatch(tint), words)),
  );

/** Headline numbers: `{label: value}`. */
export function figures(entries, size = "") {
  const items = Object.entries(entries).map(([label, value]) =>
    html("div", {}, html("dt", {}, label), html("dd", {}, value)),
  );
  return html("dl", { class: `figures ${size}` }, items);
}

/** How sure a search's answer is. */
export function status(found, spell = number) {
  const { lower, upper, stopped } = found;
  const meaning = {
    optimal: () =>
      lower === upper
        ? "Proved: nothing does better."
        : `Proved, to within ${(upper - lower).toExponential(0)}.`,
    bounded: () => `The optimum lies between ${spell(lower)} and ${spell(upper)}.`,
    heuristic: () => "The best found, with no proof that nothing does better.",
  }[found.status]();
  const proved = found.status === "optimal";
  const words = stopped && !proved ? `Stopped, with the best so far. ${meaning}` : meaning;
  return html(
    "p",
    { class: "status hint" },
    badge(found.status, proved ? "good" : "warn"),
    " ",
    words,
  );
}

/** A heading that starts with # is set to the right, with its column. */
export function table(headings, rows) {
  const kind = (column) => (headings[column].startsWith("#") ? "number" : "name");
  const cells = (row) => row.map((cell, column) => html("td", { class: kind(column) }, cell));
  const heads = headings.map((text, column) =>
    html("th", { scope: "col", class: kind(column) }, text.replace(/^#/, "")),
  );
  const body = html(
    "tbody",
    {},
    rows.map((row) => html("tr", {}, cells(row))),
  );
  return html("table", {}, html("thead", {}, html("tr", {}, heads)), body);
}

/** A box that scrolls, by keyboard too. */
export const scrolling = (label, content) =>
  html("div", { class: "scroll", tabindex: 0, role: "group", "aria-label": label }, content);

/** `[{label, value, text, tint}]` as bars. A bar is full at `most`. */
export function bars(items, most = Math.max(...items.map((item) => item.value))) {
  const bar = ({ label, value, text, tint = "" }) => {
    const style = { width: `${(100 * value) / (most || 1)}%` };
    return html(
      "li",
      { class: tint },
      html("span", { class: "name" }, label),
      html("span", { class: "track" }, html("span", { class: "fill", style })),
      html("span", { class: "number" }, text),
    );
  };
  return html("ol", { class: "bars" }, items.map(bar));
}

/** A message of the library, with the parameters that it puts in backticks set as code. */
export const worded = (text) =>
  text
    .split(/`(\w+(?:=[^`]+)?)`/)
    .map((part, index) => (index % 2 ? html("code", {}, part) : part));

export const notices = (texts) => texts.map((text) => html("p", { class: "notice" }, worded(text)));

/** How an answer's files were read, or null if it read none. */
export function howRead({ read_lines: lines = [] }) {
  if (!lines.length) return null;
  const said = lines.map((line) => html("p", {}, worded(line)));
  return html("div", { class: "hint read" }, said);
}

/** The rows of a table that could not be used, or null if there are none. */
export function rejectedRows(rows) {
  if (!rows.length) return null;
  const items = rows
    .slice(0, LISTED_ROWS)
    .map(({ file, row, reason }) =>
      html("li", {}, `${file ? `${file}, row` : "Row"} ${row}: ${reason}`),
    );
  if (rows.length > LISTED_ROWS)
    items.push(html("li", {}, "The command lists them all with --json."));
  const summary = html("summary", {}, `${count(rows.length, "row")} left out`);
  return html("details", { class: "notice" }, summary, html("ul", {}, items));
}
