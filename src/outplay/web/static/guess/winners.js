// Who won: the whole class, and each round.

import { chart } from "../shared/chart.js";
import { html, svg } from "../shared/dom.js";
import { count, listed, number } from "../shared/format.js";
import { figures, scrolling, table } from "../shared/show.js";

const LISTED_GROUPS = 200;
const LISTED_WINNERS = 30;
const LARGE_WINNERS = 4;

const brief = (value) => number(value, 4);
const winningOf = (contest) => contest.winning.map((guess) => number(guess, 12)).join(" and ");
const header = (title, entries) =>
  html("header", {}, html("h2", {}, title), html("small", {}, count(entries, "guess", "guesses")));

/** A tally's row stands for several winners, and is named once. */
const winnersOf = ({ winners: rows, names }) => [
  ...new Map(rows.map((row, index) => [row, names?.[index] || `row ${row}`])).values(),
];

/** All of them: those past the first few are a click away. */
function everyOne(names) {
  if (names.length <= LISTED_WINNERS) return listed(names, LISTED_WINNERS);
  const rest = names.slice(LISTED_WINNERS);
  const summary = html("summary", {}, `and ${number(rest.length)} more`);
  return [names.slice(0, LISTED_WINNERS).join(", "), html("details", {}, summary, rest.join(", "))];
}

/** For the host alone: who the winners are that the class sees only as a row. */
export function withheld({ groups, for_class: shown }) {
  const hidden = groups.flatMap(({ winners: rows, names, group: labels }, group) => {
    const within = Object.entries(labels).map(([heading, label]) => ` (${heading} ${label})`);
    return rows.flatMap((row, index) =>
      names?.[index] && !shown[group].names[index]
        ? [`row ${row} is ${names[index]}${within.join("")}`]
        : [],
    );
  });
  return hidden.length
    ? [`Not shown to the class: ${listed([...new Set(hidden)], Infinity)}.`]
    : [];
}

export function winners({ for_class: contests, entries, average, course, histogram: bins }, title) {
  if (!course) return [header(title, entries), outcome(contests, bins, average)];
  const [headings, rows] = course;
  return [
    header(title, entries),
    overview(contests, average),
    html("h3", {}, "How the class moved"),
    scrolling("How the class moved", table(headings, rows)),
  ];
}

/** A card for each round, where there are several. */
export const rounds = ({ by_round: played, average }) =>
  played.map(({ round, contests, histogram: bins }) => {
    const entries = contests.reduce((sum, contest) => sum + contest.entries, 0);
    const title = /^\d/.test(round) ? `Round ${round}` : round;
    return html(
      "section",
      { class: "card" },
      header(title, entries),
      outcome(contests, bins, average),
    );
  });

function outcome(contests, bins, average) {
  if (contests.length > 1) return [overview(contests, average), histogram(bins, null, average)];
  const [contest] = contests;
  const names = winnersOf(contest);
  return [
    figures(
      { [contest.winners.length > 1 ? "Winners" : "Winner"]: everyOne(names) },
      names.length > LARGE_WINNERS ? "winner" : "large winner",
    ),
    figures(
      {
        "Winning guess": winningOf(contest),
        Target: brief(contest.target),
        [average === "mean" ? "Mean" : "Median"]: brief(contest[average]),
      },
      "plain",
    ),
    histogram(bins, contest, average),
  ];
}

function overview(contests, average) {
  const rows = contests
    .slice(0, LISTED_GROUPS)
    .map((contest) => [
      ...Object.values(contest.group),
      everyOne(winnersOf(contest)),
      winningOf(contest),
      brief(contest.target),
      brief(contest[average]),
    ]);
  const labels = Object.keys(contests[0].group).map((name) => ` ${name}`);
  const headings = [...labels, "winners", "#winning", "#target", `#${average}`];
  const more =
    contests.length > LISTED_GROUPS &&
    html("small", {}, `The first ${LISTED_GROUPS} of ${number(contests.length)}; the CSV has all.`);
  return [scrolling("Each contest’s winners", table(headings, rows)), more];
}

/** The marks are those of the `contest`, if the guesses are of only one. */
function histogram({ edges, counts, levels }, contest, kind) {
  const draw = ({ x, y, top, bottom, em }) => {
    const column = (many, bin) => {
      const [left, right] = [edges[bin], edges[bin + 1]];
      const won = contest?.winning.some((guess) => left <= guess && guess <= right);
      const box = {
        x: x(left),
        y: y(many),
        width: Math.max(1, x(right) - x(left) - 1),
        height: bottom - y(many),
      };
      return many > 0 && svg("rect", { class: `column ${won ? "tint-1" : "tint-0"}`, ...box });
    };
    const mark = (value, words, kind, anchor) => [
      svg("line", {
        class: `mark ${kind}`,
        x1: x(value),
        x2: x(value),
        y1: top - 2.4 * em,
        y2: bottom,
      }),
      svg(
        "text",
        {
          class: "label",
          x: x(value),
          dx: anchor === "end" ? -5 : 5,
          y: top - 1.7 * em,
          "text-anchor": anchor,
        },
        words,
      ),
    ];
    const sides = contest?.target <= contest?.[kind] ? ["end", "start"] : ["start", "end"];
    return [
      contest && mark(contest.target, "target", "tint-5", sides[0]),
      contest && mark(contest[kind], kind, "tint-ink dashed", sides[1]),
      counts.map(column),
      levels.map((value, level) =>
        svg(
          "text",
          { class: "label level", x: x(value), y: top - 0.4 * em, "text-anchor": "middle" },
          `L${level + 1}`,
        ),
      ),
    ];
  };
  const up = { range: [0, Math.max(...counts)], whole: true };
  const says = levels.map((value, level) => `L${level + 1} says ${brief(value)}`);
  return [
    chart({
      label: "How many made each guess",
      across: { range: [edges[0], edges.at(-1)] },
      up,
      rows: 12,
      headroom: 2.6,
      draw,
    }),
    levels.length > 0 &&
      html(
        "p",
        { class: "hint" },
        `Level 0 picks at random, and each level answers the one below: ${listed(says)}.`,
      ),
  ];
}
