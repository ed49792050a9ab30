// The user's own army: how it would rank, and how it fares against one entry.

import { post, postForFile } from "../shared/api.js";
import { $, fill, set } from "../shared/dom.js";
import { number, ordinal } from "../shared/format.js";
import { enter, watch } from "../shared/inputs.js";
import { Panel } from "../shared/panel.js";
import { Question } from "../shared/question.js";
import { figures } from "../shared/show.js";
import { JSON_FILE, PICTURES } from "../shared/takeaway.js";
import { Army, fits, proportional } from "./army.js";
import { command, inView, oneContest, rival, roundInView } from "./contest.js";
import { nameOf, roundName } from "./standings.js";

const panel = new Panel($("#challenge"), $("#field"));
const typed = $("[name=deployment]");
const army = new Army($(".army", panel.root), (counts) => deploy(counts));

export const deploy = (counts) => enter(typed, counts.join(","));

/** The contest with the army as it is typed, or else the one to start from; or null. */
function entered() {
  const asked = oneContest();
  return asked && { ...asked, deployment: typed.value.trim() || proportional(inView()).join(",") };
}

/** Lay the castles out anew for other standings. What is typed stays, though it may not fit. */
watch(() => {
  const contest = inView();
  set(army.root, { "data-stale": !contest, inert: !contest });
  if (!contest || army.game === contest) return;
  typed.placeholder = proportional(contest).join(",");
  const counts = typed.value.split(",").map(Number);
  army.muster(contest, fits(counts, contest) ? counts : proportional(contest));
});

/** A file of the whole standings with this army as their challenger. */
const withArmy = (ending) => ({
  ending,
  async make() {
    const scored = await post("blotto/score", entered());
    return postForFile(`answers/${scored.answer_id}/file`, { ending });
  },
});
const endings = Object.entries({ ...JSON_FILE, ...PICTURES });

const challenging = new Question({
  panel,
  route: "blotto/challenge",
  inputs: () => entered() && { ...entered(), rival: rival()?.deployment },
  views: [$("#rank")],
  command: (asked) => command("blotto score", { ...asked, rival: null }),
  saves: {
    into: $(".takeaway", panel.root),
    name: "challenge",
    files: Object.fromEntries(endings.map(([words, ending]) => [words, withArmy(ending)])),
  },
  show({ challenger, entries, match }, { rival: theirs, ...asked }) {
    const name = match && nameOf(rival() ?? { name: theirs.join(", ") });
    // During a drag the army may be a step ahead of its answer.
    if (
      asked.deployment === entered()?.deployment &&
      String(challenger.deployment) !== String(army.counts)
    )
      army.show(challenger.deployment);
    if (challenger.deployment.length === army.counts.length) army.face(match && { name, ...match });
    const round = roundInView() === null ? "" : ` in ${roundName(roundInView())}`;
    fill(
      $("#rank"),
      figures({
        [`Your rank of ${number(entries + 1)}${round}`]: ordinal(challenger.rank),
        Score: number(challenger.score),
        Won: number(challenger.wins),
        Tied: number(challenger.ties),
        Lost: number(challenger.losses),
        ...(match && {
          [`Against ${name}`]: `${number(match.points)} to ${number(match.rival_points)}`,
        }),
      }),
    );
  },
});

panel.onsubmit(() => challenging.current());
