// The guessing game's page: a class's answers in, its report out.

import * as report from "./guess/report.js";
import { Refusal, coalesced, get, post, postForFile } from "./shared/api.js";
import { outplay } from "./shared/command.js";
import { $, fill, save } from "./shared/dom.js";
import { FileInput } from "./shared/file.js";
import { Panel } from "./shared/panel.js";
import { notices, rejectedRows } from "./shared/show.js";

const panel = new Panel($("#answers"));
const answers = new FileInput($("[data-field=file]"), () => refresh());

function choices() {
  const { by, where, title, median, ...rest } = panel.values(
    "low",
    "high",
    "factor",
    "column",
    "median",
    "by",
    "where",
    "title",
  );
  const fitting = { ...rest, where: where ? [where] : [] };
  return { fitting, scoring: { ...fitting, median, by: by ? [by] : [] }, title };
}

/** Fill a part of the report, or hide it if it does not apply to this contest. */
async function section(id, make) {
  const content = await make().catch((error) => {
    if (!(error instanceof Refusal)) throw error;
  });
  fill($(id), content).hidden = !content;
}

const refresh = coalesced(async () => {
  const { fitting, scoring, title } = choices();
  const file = answers.upload;
  const scored = await panel.attempt(() => post("guess/score", { file, ...scoring }));
  $("#report").classList.toggle("stale", !scored);
  if (!scored) return;
  panel.command(outplay("guess score", [file], { ...scoring, title, report: "report.html" }));
  fill($("#notices"), notices(scored.notes), rejectedRows(scored.rejected));
  fill($("#winners"), report.winners(scored, title ?? "The guessing game"));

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
  const { scoring, title } = choices();
  return panel.attempt(async () =>
    save(
      await postForFile("guess/report", { file: answers.upload, ...scoring, title }),
      "report.html",
    ),
  );
});

await answers.example("class.csv");
await refresh();
