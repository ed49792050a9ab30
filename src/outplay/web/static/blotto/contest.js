// The field and its rules, their standings, and the round and the rival that are in view.

import { outplay } from "../shared/command.js";
import { $, fill, html } from "../shared/dom.js";
import { FileInput } from "../shared/file.js";
import { number } from "../shared/format.js";
import { Kept, watch } from "../shared/inputs.js";
import { Panel } from "../shared/panel.js";
import { Question } from "../shared/question.js";
import { Search } from "../shared/search.js";
import { howRead } from "../shared/show.js";
import { JSON_FILE, PICTURES, TABLE } from "../shared/takeaway.js";
import * as standings from "./standings.js";

const panel = new Panel($("#field"));
const room = new Panel($("#room"));
const entries = new FileInput($("[data-field=field]"));
const viewed = new Kept("round", null);
const faced = new Kept("rival", null);

const rules = () => panel.values("soldiers", "castles", "ties", "allow_unused", "objective");
const page = () => panel.values("title", "full_list");

/** The files, how to read them, and the rules; or null. Only a best reply is `weighted`. */
function contest(weighted = false) {
  const { weight_column: weights } = panel.values("weight_column");
  return (
    entries.upload && {
      field: entries.uploads,
      ...rules(),
      ...panel.values("columns", "name_column", "keep", "round_column", "round"),
      weight_column: weighted ? weights : weights && "none",
    }
  );
}

const roundsOf = (scored) => (scored.groups?.length > 1 ? scored.groups : []);

/** The standings that are in view: those of the chosen round, the last, or the only one. */
export function inView(scored = scoring.answer) {
  const rounds = scored ? roundsOf(scored) : [];
  return rounds.find(({ group }) => group.round === viewed.value) ?? rounds.at(-1) ?? scored;
}

/** The round in view, if it is one of several. */
export const roundInView = () => (inView() === scoring.answer ? null : inView().group.round);

/** The contest of the round in view, as a request; or null. */
export function oneContest(weighted = false) {
  if (!scoring.answer) return null;
  return { ...contest(weighted), ...(roundInView() !== null && { round: roundInView() }) };
}

/** The entry that the user chose to face, while it is among the standings in view. */
export const rival = () =>
  faced.value && inView()?.standings.find((entry) => standings.isSame(entry, faced.value));

export function command(name, { field, objective, ...options }) {
  return outplay(name, field, { ...options, objective: objective === "wins" ? null : objective });
}

function draw(scored) {
  const actions = {
    view(round) {
      viewed.value = round;
      draw(scored);
      $("#standings [aria-pressed=true]").focus();
    },
    face(entry) {
      faced.value = rival() === entry ? null : entry;
      $("#challenge").scrollIntoView({ block: "nearest" });
    },
  };
  fill(
    $("#standings"),
    standings.winners(roundsOf(scored), inView(scored), actions.view),
    standings.ranking(inView(scored), actions.face),
    standings.leftOut(scored.rejected),
  );
}

/** The report holds the best entry possible, so it is a search, which can be cut short. */
async function report() {
  const search = new Search(number);
  $("#results").append(search.element);
  try {
    const found = await search.run("blotto/report", { ...contest(), ...page() }, () => {});
    return new Blob([found.html], { type: "text/html" });
  } finally {
    search.element.remove();
  }
}

export const scoring = new Question({
  panel,
  route: "blotto/score",
  inputs: contest,
  views: [$("#standings"), $("#read")],
  buttons: [$("#reply .primary")],
  command: (asked) => command("blotto score", { ...asked, ...page(), report: "report.html" }),
  saves: {
    into: $("#results .takeaway"),
    name: "standings",
    files: { Report: { ending: ".html", make: report }, ...TABLE, ...JSON_FILE, ...PICTURES },
  },
  show(scored) {
    const headings = new Set(scored.previews.flatMap((preview) => preview.header));
    fill(
      $("#headings"),
      [...headings, "none"].map((value) => html("option", { value })),
    );
    fill($("#read"), howRead({ ...scored, rejected: [] }));
    draw(scored);
  },
});

panel.onsubmit(() => scoring.current());
watch(() => room.command(command("host blotto", { field: [], ...rules(), open: true })));
