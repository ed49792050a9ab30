// An event's ranking: scores with their intervals, and chances.

import { html } from "../shared/dom.js";
import { listed, percent } from "../shared/format.js";
import { notices, scrolling, table } from "../shared/show.js";

const LEVEL = 1e-7;

const signed = (score) => (score < -0.005 ? "−" : "+") + Math.abs(score).toFixed(2);

export function ranking({ ranking: rows, chances, pairs, withdrawn, warnings, ...found }) {
  const least = Math.min(...rows.map(({ low }) => low));
  const span = Math.max(...rows.map(({ high }) => high)) - least || 1;
  const at = (score) => percent((score - least) / span);
  const playing = new Set(pairs.flat());
  const cells = ({ name, score, low, high }, place) => [
    place > 0 && rows[place - 1].score - score < LEVEL ? "=" : place + 1,
    playing.has(name) ? html("strong", {}, name) : name,
    [signed(score), html("small", {}, `${signed(low)} to ${signed(high)}`)],
    html(
      "span",
      { class: "interval", "aria-hidden": "true" },
      html("span", { style: { left: at(low), width: percent((high - low) / span) } }),
      html("span", { class: "score", style: { left: at(score) } }),
    ),
    percent(chances[name]),
  ];
  const headings = [
    "#",
    "Player",
    "#Score, with its 95% interval",
    "",
    "#Chance of being the best",
  ];
  const notes = [
    "A score is in log-odds above the average player, and allows for the opponents’ strength.",
    withdrawn.length > 0 && ` Withdrawn: ${listed(withdrawn, Infinity)}.`,
  ];
  return [
    notices(warnings),
    found.top !== 1 && html("p", {}, sought(found)),
    scrolling("The ranking", table(headings, rows.map(cells))),
    html("p", { class: "hint" }, notes),
  ];
}

function sought({ top, best, tied, chance }) {
  const level = tied.length ? ` Level so far: ${listed(tied, Infinity)}.` : "";
  if (top === "all") return `This whole order is right with chance ${percent(chance)}.`;
  return `The best ${top} are ${listed(best, Infinity)}, with chance ${percent(chance)}.${level}`;
}
