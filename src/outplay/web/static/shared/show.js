// The ways in which pages show answers.

import { $, html } from "./dom.js";
import { count, number } from "./format.js";

const LISTED_ROWS = 200;
const OPEN_ROWS = 5;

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

/** A message of the library. A parameter in backticks goes by its label on this page. */
export function worded(text) {
  return text.replace(/`(\w+)(?:="?([^`]*?)"?)?`/g, (_, name, value) => {
    const input = $(`[name="${name}"], [data-doubt="${name}"]`);
    const label =
      input?.labels?.[0]?.firstChild?.textContent.trim() ||
      $(`[data-field~="${name}"]`)?.dataset.label ||
      name.replaceAll("_", " ");
    const option = [...(input?.options ?? [])].find(
      (it) => (it.dataset.says ?? it.value) === value,
    );
    if (option) return `“${label}: ${option.text}”`;
    return value && value !== "True" ? `“${label}: ${value}”` : `“${label}”`;
  });
}

export const notices = (texts) => texts.map((text) => html("p", { class: "notice" }, worded(text)));

/** How an answer's files were read: in words, the rows left out, and the top of each table. */
export function howRead({ read_lines: lines = [], rejected = [], previews = [] }) {
  const said = lines.map((line) => html("p", {}, line));
  return [
    rejectedRows(rejected),
    lines.length > 0 && html("div", { class: "hint read" }, said),
    previews.map(preview),
  ];
}

function preview({ file, header, roles, rows }) {
  const headings = header.map((heading, column) => [
    heading,
    roles[column] && [" ", badge(roles[column].replaceAll("_", " "), "new")],
  ]);
  const cell = (tag) => (content, column) =>
    html(tag, { class: roles[column] ? "name" : "name unused" }, content);
  const top = html(
    "table",
    {},
    html("thead", {}, html("tr", {}, headings.map(cell("th")))),
    html(
      "tbody",
      {},
      rows.map((row) => html("tr", {}, row.map(cell("td")))),
    ),
  );
  const summary = html("summary", {}, `The top of ${file}`);
  return html("details", { class: "preview" }, summary, scrolling(`The top of ${file}`, top));
}

/** The rows of a table that could not be used, or null if there are none. */
function rejectedRows(rows) {
  if (!rows.length) return null;
  const items = rows
    .slice(0, LISTED_ROWS)
    .map(({ file, row, reason }) =>
      html("li", {}, `${file ? `${file}, row` : "Row"} ${row}: ${reason}`),
    );
  if (rows.length > LISTED_ROWS) items.push(html("li", {}, "The saved JSON lists them all."));
  const summary = html("summary", {}, `${count(rows.length, "row")} left out`);
  return html(
    "details",
    { class: "notice", open: rows.length <= OPEN_ROWS },
    summary,
    html("ul", {}, items),
  );
}
