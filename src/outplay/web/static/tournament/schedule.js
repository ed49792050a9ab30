// The best schedule, followed one result at a time.

import { outplay } from "../shared/command.js";
import { $, fill, html } from "../shared/dom.js";
import { percent } from "../shared/format.js";
import { Kept } from "../shared/inputs.js";
import { Panel } from "../shared/panel.js";
import { Question } from "../shared/question.js";
import { figures, scrolling, status } from "../shared/show.js";
import { JSON_FILE, PICTURES } from "../shared/takeaway.js";
import { champion, chance, game, replace } from "./match.js";

const LONGEST_FRACTION = 24;
const TOO_LARGE =
  "This is past the reach of the exact search. Run an event, and the adaptive policy will choose each game.";

const panel = new Panel($("#solve"));
const finely = (value) => percent(value, 2);
/** The winner's place in each game so far, and the question whose schedule they follow. */
const path = new Kept("path", { asked: null, wins: [] });

/** Players are lettered as a spreadsheet's columns are. */
const letter = (player) =>
  (player >= 26 ? letter(Math.floor(player / 26) - 1) : "") +
  String.fromCharCode(65 + (player % 26));

function inputs() {
  const { p, ...asked } = panel.values("players", "games", "p", "fixed", "time_limit");
  return { ...asked, p: chance(p) };
}

const solving = new Question({
  panel,
  route: "tournament/solve",
  search: { spell: finely },
  inputs,
  views: [$("#solve .answer"), $("#step"), $("#path"), $("#words")],
  buttons: [$("#back"), $("#again")],
  command: (asked) => outplay("tournament solve", [], asked),
  saves: ({ schedule }) => ({
    into: $("#solve .takeaway"),
    name: "schedule",
    files: { ...JSON_FILE, ...(schedule && { Text: ".txt", ...PICTURES }) },
  }),
  show(found, asked) {
    const exact = found.exact?.length <= LONGEST_FRACTION && { Exactly: found.exact };
    fill(
      $("#solve .answer"),
      figures({ "It crowns the best": finely(found.value), ...exact }),
      status(found, finely),
    );
    const words = scrolling("The schedule in words", html("pre", {}, found.words.join("\n")));
    fill($("#words"), html("h2", {}, "In words"), words).hidden = !found.words.length;
    follow(path.value.asked === JSON.stringify(asked) ? path.value.wins : [], found, asked);
  },
});

function follow(wins, found = solving.answer, asked = inputs()) {
  const steps = found.schedule?.steps ?? [];
  const results = [];
  let step = steps[0];
  for (const won of wins) {
    if (!step?.pair) break;
    results.push(html("li", {}, `${letter(step.pair[won])} beat ${letter(step.pair[1 - won])}`));
    step = steps[step.then[won]];
  }
  const onwin = (won) => follow([...wins, won]);
  if (!step) replace($("#step"), TOO_LARGE);
  else if (!step.pair) replace($("#step"), champion(letter(step.champion)));
  else replace($("#step"), game(`Game ${wins.length + 1}`, step.pair.map(letter), onwin));
  fill($("#path"), results);
  $("#retrace").hidden = !results.length;
  path.value = { asked: JSON.stringify(asked), wins };
}

panel.onsubmit(() => solving.ask());
$("#back").addEventListener("click", () => follow(path.value.wins.slice(0, -1)));
$("#again").addEventListener("click", () => follow([]));

export const start = () => solving.ask();
