// The best entry against the round in view, and its bounds as they close.

import { boundsChart } from "../shared/chart.js";
import { $, button, fill, html } from "../shared/dom.js";
import { number } from "../shared/format.js";
import { Panel } from "../shared/panel.js";
import { Question } from "../shared/question.js";
import { figures, legend, status } from "../shared/show.js";
import { JSON_FILE, PICTURES, TABLE } from "../shared/takeaway.js";
import { deploy } from "./challenge.js";
import { command, oneContest, scoring } from "./contest.js";
import { roundName } from "./standings.js";

const panel = new Panel($("#reply"), $("#field"));
const reports = [];

function onprogress(progress) {
  if (progress.seconds <= reports.at(-1)?.seconds) return;
  reports.push(progress);
  const chart = boundsChart(reports, number);
  const key = legend([
    ["tint-0", "the best entry so far"],
    ["tint-1", "nothing can beat"],
  ]);
  fill($("#bounds"), chart && [chart, key]);
}

const replying = new Question({
  panel,
  route: "blotto/reply",
  search: { onprogress },
  inputs: () => oneContest(true) && { ...oneContest(true), ...panel.values("time_limit") },
  views: [$(".answer", panel.root)],
  command: (asked) => command("blotto reply", asked),
  saves: {
    into: $(".takeaway", panel.root),
    name: "reply",
    files: { ...TABLE, ...JSON_FILE, ...PICTURES },
  },
  onstale() {
    reports.length = 0;
    fill($("#bounds"));
  },
  show(found, { round }) {
    onprogress({ ...found, seconds: Math.max(found.seconds, reports.at(-1)?.seconds ?? 0) + 1e-6 });
    const measure = found.objective === "wins" ? "Wins, and half a win for a tie" : "Mean points";
    const label = round && round !== "all" ? `${measure}, in ${roundName(round)}` : measure;
    fill(
      $(".answer", panel.root),
      figures({ [label]: `${number(found.value)} of ${number(found.most)}` }),
      html(
        "p",
        { class: "spread" },
        found.deployment.join(", "),
        button("Deploy it", () => deploy(found.deployment)),
      ),
      status(found),
    );
  },
});

panel.onsubmit(async () => {
  if (!(await scoring.current())) return;
  reports.length = 0;
  await replying.ask();
});
