// Planning an event: who plays, what each format would achieve, and starting it.

import { post } from "../shared/api.js";
import { outplay } from "../shared/command.js";
import { $, fill, html } from "../shared/dom.js";
import { FileInput, start as filesReady } from "../shared/file.js";
import { count, percent } from "../shared/format.js";
import { watch } from "../shared/inputs.js";
import { once } from "../shared/once.js";
import { Panel } from "../shared/panel.js";
import { Question } from "../shared/question.js";
import { bars, howRead, scrolling } from "../shared/show.js";
import { JSON_FILE, PICTURES, TABLE } from "../shared/takeaway.js";
import { open, setBoards } from "./event.js";
import { chance } from "./match.js";

const COMPARING_SECONDS = 20;

const panel = new Panel($("#plan"));
const names = new FileInput($("#plan .file"));
const title = $("#plan [name=event]");
let started = false;

function rules() {
  const { model, p = "2/3", games = "" } = panel.values("model", "p", "games");
  return { games, model, ...(model === "constant" && { p: chance(p) }) };
}

/** The list and how to read it, or null if there is none. Only the learned model uses ratings. */
function list() {
  const said = panel.values("column", "header", "footer", "rating_column");
  const ratings = rules().model === "learned" ? {} : { rating_column: "none" };
  return names.upload && { names: names.upload, ...said, ...ratings };
}

function settings() {
  const { confidence, ...more } = panel.values("confidence", "top", "least", "boards");
  return { ...list(), ...rules(), ...more, confidence: chance(confidence) };
}

const players = new Question({
  panel,
  route: "tournament/names",
  inputs: () => (started ? list() : null),
  views: [$("#entrants")],
  buttons: [$("#start")],
  show(found) {
    const rated = (name) => (name in found.ratings ? `${name} (${found.ratings[name]})` : name);
    const items = found.names.map((name) => html("li", { class: "name" }, rated(name)));
    const all = html(
      "details",
      {},
      html("summary", {}, count(items.length, "player")),
      scrolling("The players as read", html("ol", { class: "history" }, items)),
    );
    fill($("#entrants"), all, howRead(found));
  },
});

const comparison = new Question({
  panel: new Panel($("#compare"), $("#plan")),
  route: "tournament/compare",
  search: true,
  live: true,
  inputs() {
    const { model, ...asked } = rules();
    return (
      players.answer && {
        players: players.answer.names.length,
        ...asked,
        model: model === "learned" ? "bradley-terry" : model, // A simulation needs a known judge.
        ...panel.values("trials"),
        time_limit: COMPARING_SECONDS,
      }
    );
  },
  views: [$("#compare .answer")],
  command: (asked) => outplay("tournament compare", [], asked),
  saves: {
    into: $("#compare .takeaway"),
    name: "formats",
    files: { ...TABLE, ...JSON_FILE, ...PICTURES },
  },
  show: (found, asked) => fill($("#compare .answer"), formats(found, asked)),
});

function formats(found, { model, p }) {
  const rated = found.formats.map(({ name, games, value, stderr }) => ({
    label: [
      name === "adaptive" ? html("strong", {}, "adaptive (ours)") : name,
      " ",
      html("small", {}, count(games, "game")),
    ],
    value,
    text: [percent(value), html("small", {}, ` ± ${(100 * stderr).toFixed(1)}`)],
    tint: name === "adaptive" ? "tint-0" : "tint-plain",
  }));
  const judge =
    model === "constant" ? `the stronger wins with chance ${p}` : "their scores spread by 1";
  const size = `${count(found.players, "player")}, within ${count(found.games, "game")}`;
  const omitted = found.omitted.map(({ name, reason }) => `Not rated: ${name} (${reason}).`);
  return [
    html(
      "p",
      { class: "hint", id: "question" },
      `How often it crowns the best of ${size}, if ${judge}.`,
    ),
    bars(rated),
    html("p", { class: "hint" }, ["± is one standard error.", ...omitted].join(" ")),
  ];
}

const eventName = () => title.value.trim() || title.placeholder;

async function begin() {
  if (!(await players.current())) return;
  const asked = { event: eventName(), ...settings() };
  const found = await panel.attempt(() => post("tournament/start", asked));
  if (!found) return;
  setBoards(found.event, asked.boards ?? 1);
  await open(found.event);
}

watch(() => {
  $("#constant").hidden = rules().model !== "constant";
  const stem = eventName().replace(/\.json$/, "");
  const file = stem.replace(/[/\\:*?"<>|]/g, (mark) =>
    encodeURIComponent(mark).replace("*", "%2A"),
  );
  panel.command(outplay("tournament start", [`${file}.json`], settings()));
});

panel.onsubmit(() => comparison.current());
panel.root.addEventListener("input", ({ target }) => target.ariaInvalid && panel.attempt(() => {}));
$("#start").addEventListener("click", once(begin));

export function start() {
  started = true;
  return filesReady();
}
