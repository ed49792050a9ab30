// A game in turn against the solver. Its moves are its own, and leave the user's sites alone.

import { $, fill, html } from "../shared/dom.js";
import { ordinal, percent } from "../shared/format.js";
import { Kept, watch } from "../shared/inputs.js";
import { Panel } from "../shared/panel.js";
import { Question } from "../shared/question.js";
import { figures } from "../shared/show.js";
import { board, outline, siteAt } from "./ground.js";

const YOU = "You";
const RETRIES = 3;
const RETRY_PAUSE = 500;
const DRAW = 1e-5;

const panel = new Panel($("#play"));
/** The `moves` of the last game, which was played under one `setting`. */
const played = new Kept("game", null);

function rules() {
  const typed = Object.entries(panel.values("players", "seat", "rounds"));
  return Object.fromEntries(typed.map(([name, value]) => [name, Number(value)]));
}

const setting = () => JSON.stringify([rules(), outline.answer?.bounds]);
const moves = () => (played.value?.setting === setting() ? played.value.moves : []);
const play = (at) => (played.value = { setting: setting(), moves: [...moves(), at] });

function mover(move) {
  const { players, seat } = rules();
  return move % players === seat ? YOU : `Solver ${(move % players) + 1}`;
}

/** Who is to move; or null if the game is over, or is not being played. */
function turn() {
  const { players, seat, rounds } = rules();
  const on = !panel.root.hidden && board() && seat < players;
  return on && moves().length < players * rounds ? mover(moves().length) : null;
}

export const gameSites = () => moves().map((at, move) => ({ at, owner: mover(move) }));

export const playing = {
  async place(point, beside) {
    const before = [played.value, setting()];
    const at = turn() === YOU && (await siteAt(point, moves()[beside]));
    if (at && before[0] === played.value && before[1] === setting()) play(at);
  },
};

const thinking = new Question({
  panel,
  route: "voronoi/move",
  search: true,
  live: true,
  inputs: () =>
    turn() && turn() !== YOU
      ? { ...board(), sites: moves(), ...panel.values("players", "rounds", "time_limit") }
      : null,
  show() {},
});

panel.onsubmit(() => (played.value = null));

function outcome({ totals }) {
  const { [YOU]: yours, ...others } = totals;
  const best = Math.max(...Object.values(others));
  const verdict =
    Math.abs(yours - best) < DRAW ? "A draw." : yours > best ? "You win." : "The solver wins.";
  return [
    figures({ "Your share": percent(yours, 2), "Best of the others": percent(best, 2) }),
    html("p", {}, html("strong", {}, verdict)),
  ];
}

function standing(scored) {
  const { players, seat } = rules();
  const say = (...words) => [html("p", {}, words)];
  if (seat >= players) return say(`${players} players have no ${ordinal(seat + 1)} turn.`);
  if (!board()) return say("The game starts once there is a board.");
  if (turn() === YOU) return say(html("strong", {}, "Your turn. "), "Click the board.");
  if (turn()) return say(`${turn()} ${thinking.refused ? "could not move" : "is thinking"}.`);
  return scored ? outcome(scored) : [];
}

/** Ask again, a few times, when a request of the game fails. */
function persist(question) {
  let [failures, timer] = [0, null];
  watch(() => {
    if (question.answer) failures = 0;
    if (!question.refused || panel.root.hidden || timer || failures === RETRIES) return;
    failures += 1;
    timer = setTimeout(() => {
      timer = null;
      if (question.refused) question.ask();
    }, RETRY_PAUSE);
  });
}

/** Let the solver move whenever it is its turn. `scoring` gives the shares on the board. */
export function runGame(scoring) {
  [thinking, scoring].forEach(persist);
  watch(() => {
    if (thinking.answer) play(thinking.answer.site);
    if (panel.root.hidden) return;
    const [place, said] = [$(".answer", panel.root), html("div", {}, standing(scoring.answer))];
    if (place.textContent !== said.textContent) fill(place, [...said.children]);
  });
}
