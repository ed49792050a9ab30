// The parts of a contest's standings.

import { button, html } from "../shared/dom.js";
import { count, number } from "../shared/format.js";
import { scrolling, table } from "../shared/show.js";

const LISTED = 200;

export const nameOf = (entry) => entry.name || `Row ${entry.row}`;
export const roundName = (label) => `Round ${label.replace(/^Round /, "")}`;
export const isSame = (one, other) =>
  one.row === other.row &&
  one.name === other.name &&
  String(one.deployment) === String(other.deployment);

/** Each round's winners, with a button to `view` it; nothing where there are no rounds. */
export function winners(rounds, shown, view) {
  const rows = rounds.map((round) => [
    button(roundName(round.group.round), () => view(round.group.round), {
      "aria-pressed": String(round === shown),
    }),
    round.standings
      .filter((entry) => entry.rank === 1)
      .map(nameOf)
      .join(", "),
    number(round.entries),
  ]);
  const headings = ["Show", "Won by", "#Entries"];
  return rows.length > 0 && scrolling("Each round’s winners", table(headings, rows));
}

export function ranking({ standings, entries, objective, group }, face) {
  const rows = standings
    .slice(0, LISTED)
    .map((entry) => [
      number(entry.rank),
      [html("strong", {}, nameOf(entry)), " ", html("small", {}, entry.deployment.join(", "))],
      number(entry.score),
      ...[entry.wins, entry.ties, entry.losses].map((many) => number(many)),
      button("Face", () => face(entry), { class: "quiet", "aria-label": `Face ${nameOf(entry)}` }),
    ]);
  const headings = ["#Rank", "Entry", "#Score", "#Won", "#Tied", "#Lost", "#Match"];
  const listed = [
    entries > LISTED && `The first ${LISTED} of`,
    count(entries, "entry", "entries"),
    group.round && `in ${roundName(group.round)}`,
  ];
  const score = objective === "wins" ? "wins plus half the ties" : "the mean points in a match";
  return [
    scrolling("Standings", table(headings, rows)),
    html("small", {}, `${listed.filter(Boolean).join(" ")}. A score is ${score}.`),
  ];
}

export function leftOut(rejected) {
  const rows = rejected
    .slice(0, LISTED)
    .map(({ row, name, reason }) => [number(row), name ?? "", reason]);
  return (
    rows.length > 0 &&
    html(
      "div",
      { id: "rejected", class: "stack" },
      html("h3", {}, `${count(rejected.length, "row")} left out`),
      scrolling("Left out", table(["#Row", "Name", "Why"], rows)),
      rejected.length > LISTED && html("small", {}, "The saved JSON lists them all."),
    )
  );
}
