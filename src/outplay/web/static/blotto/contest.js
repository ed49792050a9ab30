// An army against a field: its rank, the standings, and the best reply.

import { coalesced, post, postForFile } from "../shared/api.js";
import { boundsChart } from "../shared/chart.js";
import { outplay } from "../shared/command.js";
import { $, button, fill, html, save } from "../shared/dom.js";
import { FileInput } from "../shared/file.js";
import { count, number, ordinal } from "../shared/format.js";
import { Panel } from "../shared/panel.js";
import { figures, howRead, legend, rejectedRows, scrolling, status, table } from "../shared/show.js";
import { Army } from "./army.js";

const LISTED = 200;

const reading = new Panel($("#field"));
const challenging = new Panel($("#challenge"));
const replying = new Panel($("#reply"), $("#field"));
const file = new FileInput($("[data-field=field]"), () => score());
const typed = $("[name=deployment]");
const army = new Army($(".army", challenging.root), () => deploy(army.counts));

/** The field and the rules that were last scored. */
let contest = null;
let worths = null;
let rival = null;

const nameOf = (entry) => entry.name || `Row ${entry.row}`;

function command(name, options) {
  const { field, ...rules } = contest;
  return outplay(name, [field], { ...rules, ...options });
}

const score = coalesced(async () => {
  const asked = {
    field: file.upload,
    ...reading.values("soldiers", "castles", "ties", "allow_unused", "columns", "name_column"),
    ...reading.values("keep", "round_column", "round", "weight_column"),
  };
  const scored = await reading.attempt(() => post("blotto/score", asked));
  $("#standings").classList.toggle("stale", !scored);
  if (!scored) return;
  [contest, worths, rival] = [asked, scored.read.worths, null];
  replying.abandon();
  for (const part of [$("#bounds"), $(".answer", replying.root)]) fill(part);
  showReplyCommand();
  fill($("#rejected"), howRead(scored), rejectedRows(scored.rejected));
  showStandings(scored);
  army.muster(scored);
  await deploy(army.counts);
});

function showStandings({ standings, entries }) {
  const face = (entry) => () => {
    rival = rival === entry ? null : entry;
    challenge();
    challenging.root.scrollIntoView({ block: "nearest" });
  };
  const rows = standings
    .slice(0, LISTED)
    .map((entry) => [
      number(entry.rank),
      [html("strong", {}, nameOf(entry)), " ", html("small", {}, entry.deployment.join(", "))],
      ...[entry.wins, entry.ties, entry.losses].map((many) => number(many)),
      button("Face", face(entry), { class: "quiet", "aria-label": `Face ${nameOf(entry)}` }),
    ]);
  fill(
    $("#standings"),
    scrolling("Standings", table(["#Rank", "Entry", "#Won", "#Tied", "#Lost", "#Match"], rows)),
    html(
      "small",
      {},
      entries > LISTED
        ? `The first ${LISTED} of ${number(entries)} entries.`
        : count(entries, "entry", "entries"),
    ),
  );
}

function deploy(counts) {
  typed.value = counts.join(",");
  return challenge();
}

const challenge = coalesced(async () => {
  const deployment = typed.value;
  const [castles, ties] = [worths, contest.ties];
  const found = await challenging.attempt(async () => ({
    ...(await post("blotto/challenge", { ...contest, deployment })),
    match: rival && {
      name: nameOf(rival),
      ...(await post("blotto/match", { deployment, rival: rival.deployment, castles, ties })),
    },
  }));
  $("#rank").classList.toggle("stale", !found);
  if (!found) return;
  const { challenger, entries, match } = found;
  if (deployment === typed.value && String(challenger.deployment) !== String(army.counts))
    army.show(challenger.deployment);
  army.face(match);
  fill(
    $("#rank"),
    figures({
      [`Your rank of ${number(entries + 1)}`]: ordinal(challenger.rank),
      Won: number(challenger.wins),
      Tied: number(challenger.ties),
      Lost: number(challenger.losses),
      ...(match && {
        [`Against ${match.name}`]: `${number(match.points)} to ${number(match.rival_points)}`,
      }),
    }),
  );
  challenging.command(command("blotto score", { deployment: challenger.deployment.join(",") }));
});

const showReplyCommand = () =>
  replying.command(command("blotto reply", replying.values("objective", "time_limit")));

async function reply() {
  const reports = [];
  const onprogress = (progress) => {
    if (progress.seconds <= reports.at(-1)?.seconds) return;
    reports.push(progress);
    const chart = boundsChart(reports, number);
    fill(
      $("#bounds"),
      chart && [
        chart,
        legend([
          ["tint-0", "the best entry so far"],
          ["tint-1", "nothing can beat"],
        ]),
      ],
    );
  };
  for (const part of [$("#bounds"), $(".answer", replying.root)]) fill(part);
  showReplyCommand();
  const found = await replying.search(
    "blotto/reply",
    { ...contest, ...replying.values("objective", "time_limit") },
    { onprogress },
  );
  if (!found) return;
  onprogress({ ...found, seconds: Math.max(found.seconds, reports.at(-1)?.seconds ?? 0) + 1e-6 });
  const label = found.objective === "wins" ? "Wins, and half a win for a tie" : "Mean points";
  fill(
    $(".answer", replying.root),
    figures({ [label]: `${number(found.value)} of ${number(found.most)}` }),
    html(
      "p",
      { class: "spread" },
      found.deployment.join(", "),
      button("Deploy it", () => deploy(found.deployment)),
    ),
    status(found),
  );
}

export async function start() {
  await file.example("entries.csv");
  reading.onsubmit(score);
  reading.root.addEventListener("change", ({ target }) => target.name && score());
  await score();
  challenging.onsubmit(challenge);
  typed.addEventListener("change", challenge);
  replying.onsubmit(reply);
  $("#save").addEventListener("click", () =>
    reading.attempt(async () =>
      save(await postForFile("blotto/standings", contest), "standings.csv"),
    ),
  );
}
