// The guessing game's page: a class's answers in, its report out.

import * as report from "./guess/report.js";
import { get, postForFile } from "./shared/api.js";
import { outplay } from "./shared/command.js";
import { $, fill } from "./shared/dom.js";
import { FileInput, start } from "./shared/file.js";
import { once } from "./shared/once.js";
import { Panel } from "./shared/panel.js";
import { Question } from "./shared/question.js";
import { howRead, notices } from "./shared/show.js";
import { JSON_FILE, PICTURES, TABLE } from "./shared/takeaway.js";

const panel = new Panel($("#answers"));
const answers = new FileInput($("[data-field=file]"));
const section = (id, content) => (fill($(id), content).hidden = !content);
let published = null;

/** The sheet and how to read it, or null if there is none. */
function sheet() {
  const { column, by, where } = panel.values("column", "by", "where");
  return (
    answers.upload && {
      file: answers.upload,
      ...panel.values("low", "high", "factor", "names", "rounds", "count", "keep"),
      column: column?.split(/\s*\n\s*/),
      by: by && [by],
      where: where && [where],
    }
  );
}

const contest = () => sheet() && { ...sheet(), ...panel.values("median") };
const page = () => panel.values("title", "full_list");
const showWinners = (scored) =>
  fill($("#winners"), report.winners(scored, page().title ?? "The guessing game"));

const scoring = new Question({
  panel,
  route: "guess/score",
  inputs: contest,
  views: [$("#report"), $("#notices")],
  buttons: [$("#present")],
  command: ({ file, ...asked }) =>
    outplay("guess score", [file], { ...asked, ...page(), report: "report.html" }),
  saves: {
    into: $(".takeaway"),
    name: "report",
    files: {
      HTML: {
        ending: ".html",
        make: () => postForFile("guess/report", { ...contest(), ...page() }),
      },
      ...TABLE,
      ...JSON_FILE,
      ...PICTURES,
    },
  },
  async show(scored) {
    fill($("#notices"), notices(report.withheld(scored)), howRead(scored));
    showWinners(scored);
    section("#published", null);
    const { mean, low, high, factor } = scored;
    if (mean !== null && [0, 1].includes(low) && high === 100 && factor === 2 / 3) {
      published ??= await get("guess/published").catch(() => null);
      if (scoring.answer === scored)
        section("#published", published && report.published(mean, published));
    }
  },
});

// These two parts are left out where they do not apply, as they are from the saved report.
new Question({
  panel,
  route: "guess/fit",
  optional: true,
  inputs: () => (scoring.answer?.histogram.levels.length ? sheet() : null),
  show: (fitted) => section("#depth", report.depth(fitted)),
  onstale: () => section("#depth", null),
});

new Question({
  panel,
  route: "guess/solve",
  optional: true,
  inputs() {
    const scored = scoring.answer;
    const [low, high] = [Math.ceil(scored?.low), Math.floor(scored?.high)];
    return low < high
      ? { players: scored.groups[0].entries, low, high, ...panel.values("factor") }
      : null;
  },
  show: (solved) => section("#theory", report.theory(solved)),
  onstale: () => section("#theory", null),
});

panel.onsubmit(() => scoring.current());
$("[name=title]").addEventListener("input", () => scoring.answer && showWinners(scoring.answer));
$("#present").hidden = !document.fullscreenEnabled;
$("#present").addEventListener(
  "click",
  once(async () => {
    if (!(await scoring.current())) return;
    await $("#report").requestFullscreen();
    $("#report").focus();
  }),
);

await start();
