// The guessing game's page: a class's answers in, its report out.

import * as report from "./guess/report.js";
import { Refusal, coalesced, get, post, postForFile } from "./shared/api.js";
import { outplay } from "./shared/command.js";
import { $, fill, save } from "./shared/dom.js";
import { FileInput } from "./shared/file.js";
import { Panel } from "./shared/panel.js";
import { howRead, notices, rejectedRows } from "./shared/show.js";

const panel = new Panel($("#answers"));
const answers = new FileInput($("[data-field=file]"), () => refresh());

function choices() {
  const { column, by, where } = panel.values("column", "by", "where");
  const fitting = {
    ...panel.values("low", "high", "factor", "names", "rounds", "count", "keep"),
    column: column?.split(/\s*\n\s*/),
    by: by && [by],
    where: where && [where],
  };
  const scoring = { ...fitting, ...panel.values("median") };
  return { fitting, scoring, page: panel.values("title", "full_list") };
}

/** Fill a part of the report, or hide it if it does not apply to this contest. */
async function section(id, make) {
  const content = await make().catch((error) => {
    if (!(error instanceof Refusal)) throw error;
  });
  fill($(id), content).hidden = !content;
}

const refresh = coalesced(async () => {
  const { fitting, scoring, page } = choices();
  const file = answers.upload;
  const scored = await panel.attempt(() => post("guess/score", { file, ...scoring }));
  $("#report").classList.toggle("stale", !scored);
  $("#present").disabled = !scored;
  if (!scored) return fill($("#notices"));
  panel.command(outplay("guess score", [file], { ...scoring, ...page, report: "report.html" }));
  fill($("#notices"), notices(report.withheld(scored)), rejectedRows(scored.rejected), howRead(scored));
  fill($("#winners"), report.winners(scored, page.title ?? "The guessing game"));

  const [low, high] = [Math.ceil(scored.low), Math.floor(scored.high)];
  const game = { players: scored.groups[0].entries, low, high, factor: fitting.factor };
  const usual =
    scored.mean !== null &&
    [0, 1].includes(scored.low) &&
    scored.high === 100 &&
    scored.factor === 2 / 3;
  const levelled = scored.histogram.levels.length > 0;
  await Promise.all([
    section(
      "#depth",
      async () => levelled && report.depth(await post("guess/fit", { file, ...fitting })),
    ),
    section("#theory", async () => low < high && report.theory(await post("guess/solve", game))),
    section(
      "#published",
      async () => usual && report.published(scored.mean, await get("guess/published")),
    ),
  ]);
});

panel.onsubmit(refresh);
panel.root.addEventListener("change", ({ target }) => target.name && refresh());
$("#present").addEventListener("click", () =>
  $("#report")
    .requestFullscreen()
    .then(() => $("#report").focus()),
);
$("#present").hidden = !document.fullscreenEnabled;
$("#save").addEventListener("click", () => {
  const { scoring, page } = choices();
  return panel.attempt(async () =>
    save(
      await postForFile("guess/report", { file: answers.upload, ...scoring, ...page }),
      "report.html",
    ),
  );
});

await answers.example("class.csv");
await refresh();
