// The parts of a class's report.

import { chart, steps } from "../shared/chart.js";
import { html, svg } from "../shared/dom.js";
import { count, listed, number, percent } from "../shared/format.js";
import { bars, figures, scrolling, table } from "../shared/show.js";

const LISTED_GROUPS = 200;
const LISTED_WINNERS = 30;

const brief = (value) => (value === null ? "none" : number(value, 4));
const winnersOf = ({ winners: rows, names }) => [
  ...new Map(rows.map((row, index) => [row, names?.[index] || `row ${row}`])).values(),
];
const winningOf = (contest) => contest.winning.map((guess) => number(guess, 12)).join(" and ");

/** For the host alone: who the winners are that the class sees only as a row. */
export function withheld({ groups, for_class: shown }) {
  const hidden = groups.flatMap(({ winners: rows, names }, group) =>
    rows.flatMap((row, index) =>
      names?.[index] && !shown[group].names[index] ? [`row ${row} is ${names[index]}`] : [],
    ),
  );
  return hidden.length ? [`Not shown to the class: ${listed([...new Set(hidden)], 50)}.`] : [];
}

export function winners(scored, title) {
  const heading = html(
    "header",
    {},
    html("h2", {}, title),
    html("small", {}, count(scored.entries, "guess", "guesses")),
  );
  if (scored.groups.length > 1) return [heading, contests(scored), histogram(scored)];
  const average = scored.average === "mean" ? "Mean" : "Median";
  const names = listed(winnersOf(scored.for_class[0]), LISTED_WINNERS);
  return [
    heading,
    figures({ [scored.winners.length > 1 ? "Winners" : "Winner"]: names }, "large winner"),
    figures(
      {
        "Winning guess": winningOf(scored),
        Target: brief(scored.target),
        [average]: brief(scored[scored.average]),
      },
      "plain",
    ),
    histogram(scored),
  ];
}

function contests({ for_class: groups, average }) {
  const rows = groups
    .slice(0, LISTED_GROUPS)
    .map((group) => [
      ...Object.values(group.group),
      listed(winnersOf(group), LISTED_WINNERS),
      winningOf(group),
      brief(group.target),
      brief(group[average]),
    ]);
  const headings = [
    ...Object.keys(groups[0].group).map((name) => ` ${name}`),
    "winners",
    "#winning",
    "#target",
    `#${average}`,
  ];
  const more =
    groups.length > LISTED_GROUPS &&
    html("small", {}, `The first ${LISTED_GROUPS} of ${number(groups.length)}.`);
  return [scrolling("Each group’s winners", table(headings, rows)), more];
}

function histogram(scored) {
  const { edges, counts, levels } = scored.histogram;
  const draw = ({ x, y, top, bottom, em }) => {
    const column = (many, bin) => {
      const [left, right] = [edges[bin], edges[bin + 1]];
      const won =
        scored.target !== null && scored.winning.some((guess) => left <= guess && guess <= right);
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
    const average = scored[scored.average];
    const sides = scored.target <= average ? ["end", "start"] : ["start", "end"];
    return [
      scored.target !== null && mark(scored.target, "target", "tint-5", sides[0]),
      scored.target !== null && mark(average, scored.average, "tint-ink dashed", sides[1]),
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
    scored.groups.length > 1 && html("p", { class: "hint" }, "The guesses of the first round."),
    levels.length > 0 &&
      html(
        "p",
        { class: "hint" },
        `Level 0 picks at random, and each level answers the one below: ${listed(says)}.`,
      ),
  ];
}

export function depth(fitted) {
  const span = (ends, spell) => (ends.includes(null) ? "" : ` (${ends.map(spell).join(" to ")})`);
  const levels = fitted.levels.map(({ level, guess, share }, index) => ({
    label:
      level === 0
        ? "Level 0: at random"
        : `${level === "equilibrium" ? "Equilibrium" : `Level ${level}`}: ${number(guess, 3)}`,
    value: share,
    text: [
      percent(share, 0),
      html(
        "small",
        {},
        span(fitted.intervals.levels[index], (end) => percent(end, 0)),
      ),
    ],
  }));
  const estimate = (key) =>
    fitted[key] === null
      ? "none"
      : [
          fitted[key].toFixed(2),
          html(
            "small",
            {},
            span(fitted.intervals[key], (end) => end.toFixed(2)),
          ),
        ];
  return [
    html("h2", {}, "How deeply the class reasoned"),
    figures({
      "Steps that the mean implies": estimate("depth"),
      "Cognitive hierarchy’s τ, by likelihood": estimate("tau_ml"),
    }),
    fitted.separated && [
      bars(levels),
      html("p", { class: "hint" }, "The share of the class at each level, with 95% intervals."),
    ],
    fitted.words.map((words) =>
      html("p", { class: fitted.warnings.includes(words) ? "notice" : "hint" }, words),
    ),
  ];
}

export function theory(solved) {
  const every = Math.ceil(solved.bounds.length / 500);
  const rounds = [[solved.low, solved.high], ...solved.bounds].map((ends, round) => ({
    ends,
    round,
  }));
  const shown = rounds.filter(({ round }) => round % every === 0);
  const draw = ({ x, y }) => {
    const stairs = (end) =>
      [...shown, { ...shown.at(-1), round: rounds.length }].map(({ ends, round }) => [
        x(round),
        y(ends[end]),
      ]);
    const back = stairs(0)
      .reverse()
      .map(([across, up]) => `V${up}H${across}`);
    return [
      svg("path", { class: "band", d: `${steps(stairs(1))}${back.join("")}Z` }),
      [0, 1].map((end) => svg("path", { class: "trace", d: steps(stairs(end)) })),
    ];
  };
  const axes = {
    across: { range: [0, rounds.length], whole: true },
    up: { range: [solved.low, solved.high] },
  };
  return [
    html("h2", {}, "What theory says"),
    html("p", {}, solved.words),
    solved.rounds > 0 &&
      chart({ label: "The guesses that survive each round", ...axes, rows: 8, draw }),
    html(
      "p",
      { class: "hint" },
      `The guesses left after each round of deleting dominated ones, for ${count(solved.players, "player")}, whole numbers and the mean.`,
    ),
  ];
}

export function published(mean, { groups, credit }) {
  const items = [
    { label: html("strong", {}, "This class"), value: mean, tint: "tint-1" },
    ...groups.map((group) => ({ label: group.group, value: group.mean })),
  ];
  const sorted = items
    .sort((one, other) => other.value - one.value)
    .map((item) => ({ ...item, text: item.value.toFixed(1) }));
  return [
    html("h2", {}, "The mean, beside published groups"),
    bars(sorted),
    html("p", { class: "hint" }, credit),
  ];
}
