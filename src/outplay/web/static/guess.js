// The guessing game's page: a class's answers in, its report out.

import * as report from "./guess/report.js";
import { rounds, winners, withheld } from "./guess/winners.js";
import { get, postForFile } from "./shared/api.js";
import { outplay } from "./shared/command.js";
import { $, fill, loaded } from "./shared/dom.js";
import { FileInput, start } from "./shared/file.js";
import { watch } from "./shared/inputs.js";
import { once } from "./shared/once.js";
import { Panel } from "./shared/panel.js";
import { Question } from "./shared/question.js";
import { howRead, notices } from "./shared/show.js";
import { JSON_FILE, PICTURES, TABLE } from "./shared/takeaway.js";

const panel = new Panel($("#answers"));
const room = new Panel($("#room"));
const answers = new FileInput($("[data-field=file]"));
const section = (id, content) => (fill($(id), content).hidden = !content);
let published = null;

/** The sheet and how to read it, or null if there is none. */
function sheet() {
  const { column, by, where } = panel.values("column", "by", "where");
  return (
    answers.upload && {
      file: answers.uploads,
      ...panel.values("low", "high", "factor", "names", "rounds", "count", "keep"),
      column: column?.split(/\s*\n\s*/),
      by: by && [by],
      where: where && [where],
    }
  );
}

// What is left blank or unticked is as the sheet's heading says, as a room's CSV does.
const average = () => (panel.values("median").median ? { median: true } : {});
const contest = () => sheet() && { ...sheet(), ...average() };
const page = () => panel.values("title", "full_list");
const showWinners = (scored) =>
  fill($("#winners"), winners(scored, page().title ?? "The guessing game"));

const scoring = new Question({
  panel,
  route: "guess/score",
  inputs: contest,
  views: [$("#report"), $("#notices")],
  buttons: [$("#present")],
  command: ({ file, ...asked }) =>
    outplay("guess score", file, { ...asked, ...page(), report: "report.html" }),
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
  show(scored) {
    fill($("#notices"), notices(withheld(scored)), howRead(scored));
    showWinners(scored);
    fill($("#rounds"), rounds(scored));
  },
});

// These parts are left out where they do not apply, as they are from the saved report.
const fitting = new Question({
  panel,
  route: "guess/fit",
  optional: true,
  inputs: () => (scoring.answer?.histogram.levels.length ? sheet() : null),
  async show(fitted) {
    section("#depth", report.depth(fitted));
    const { mean, low, high, factor } = fitted;
    if (![0, 1].includes(low) || high !== 100 || factor !== 2 / 3) return;
    published ??= await get("guess/published").catch(() => null);
    if (fitting.answer === fitted)
      section("#published", published && report.published(mean, published));
  },
  onstale: () => ["#depth", "#published"].forEach((id) => section(id, null)),
});

new Question({
  panel,
  route: "guess/solve",
  optional: true,
  inputs() {
    const scored = scoring.answer;
    const [low, high] = [Math.ceil(scored?.low), Math.floor(scored?.high)];
    return low < high
      ? { players: scored.groups[0].entries, low, high, factor: scored.exact_factor }
      : null;
  },
  show: (solved) => section("#theory", report.theory(solved)),
  onstale: () => section("#theory", null),
});

watch(() =>
  room.command(
    outplay("host guess", [], { ...panel.values("low", "high", "factor", "median"), open: true }),
  ),
);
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
loaded();
