// An army against rivals drawn from the equilibrium.

import { post } from "../shared/api.js";
import { outplay } from "../shared/command.js";
import { $, fill, html } from "../shared/dom.js";
import { count, number, percent } from "../shared/format.js";
import { Kept } from "../shared/inputs.js";
import { once } from "../shared/once.js";
import { Panel } from "../shared/panel.js";
import { Question } from "../shared/question.js";
import { figures, status, table } from "../shared/show.js";
import { JSON_FILE, PICTURES, TABLE } from "../shared/takeaway.js";
import { Army, fits, proportional } from "./army.js";

const MANY = 1000;
const LISTED = 5;

const panel = new Panel($("#solve"));
const fighting = new Panel($("#fight"));
const deployed = new Kept("army", []);
const army = new Army($(".army", fighting.root), (counts) => {
  deployed.value = counts;
  army.face(null);
});

/** The matches played against each equilibrium. */
const tallies = new WeakMap();

/** Rounding error is not worth showing. */
const rounded = (value) => number(Number(value.toFixed(6)), 4);

const solving = new Question({
  panel,
  route: "blotto/solve",
  search: { spell: rounded },
  inputs: () => panel.values("soldiers", "against", "castles", "objective", "time_limit"),
  views: [$(".answer", panel.root), $("#tally"), army.root],
  buttons: [$("#one"), $("#many")],
  command: (asked) => outplay("blotto solve", [], asked),
  saves: {
    into: $(".takeaway", panel.root),
    name: "equilibrium",
    files: { ...TABLE, ...JSON_FILE, ...PICTURES },
  },
  show(found) {
    tallies.set(found, { won: 0, tied: 0, lost: 0, lead: 0 });
    army.muster(found, fits(deployed.value, found) ? deployed.value : proportional(found));
    showTally(tallies.get(found));
    showEquilibrium(found);
  },
});

function showEquilibrium(found) {
  const likeliest = found.rival_strategy
    .toSorted((one, other) => other.probability - one.probability)
    .slice(0, LISTED);
  const label =
    found.objective === "points"
      ? "The best lead in points that you can expect"
      : "Your best chance of winning less losing";
  fill(
    $(".answer", panel.root),
    figures({ [label]: rounded(found.value) }),
    status(found, rounded),
    table(
      [`The likeliest of its ${count(found.rival_strategy.length, "army", "armies")}`, "#Chance"],
      likeliest.map((play) => [
        html("small", {}, play.deployment.join(", ")),
        percent(play.probability),
      ]),
    ),
  );
}

async function fight(matches) {
  const [found, deployment] = [solving.answer, army.counts];
  if (!found) return;
  const asked = { ...panel.values("castles"), strategy: found.rival_strategy, deployment, matches };
  const played = await fighting.attempt(() => post("blotto/duel", asked));
  if (!played || solving.answer !== found) return;
  const tally = tallies.get(found);
  for (const key of Object.keys(tally)) tally[key] += played[key];
  if (army.counts === deployment) army.face({ name: "the rival", ...played.last });
  army.show(army.counts);
  showTally(tally, played.last);
}

function showTally(tally, last) {
  const matches = tally.won + tally.tied + tally.lost;
  fill(
    $("#tally"),
    figures({
      "The last match": last ? `${number(last.points)} to ${number(last.rival_points)}` : "–",
      Won: number(tally.won),
      Tied: number(tally.tied),
      Lost: number(tally.lost),
      "Mean lead": matches ? number(tally.lead / matches, 3) : "–",
    }),
  );
}

export const solve = () => solving.ask();

panel.onsubmit(solve);
$("#one").addEventListener(
  "click",
  once(() => fight(1)),
);
$("#many").addEventListener(
  "click",
  once(() => fight(MANY)),
);
