// The parts of a class's report that follow its winners.

import { chart, steps } from "../shared/chart.js";
import { html, svg } from "../shared/dom.js";
import { count, number, percent } from "../shared/format.js";
import { bars, figures } from "../shared/show.js";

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
    html(
      "h2",
      {},
      `How deeply the class reasoned${fitted.convergence ? " in the first round" : ""}`,
    ),
    figures({
      "Steps that the mean implies": estimate("depth"),
      "Cognitive hierarchy’s τ, from the mean": estimate("tau_mean"),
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
