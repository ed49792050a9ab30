// Planning an event: what each format would achieve, starting one, and the ones that are saved.

import { Refusal, get, post } from "../shared/api.js";
import { outplay } from "../shared/command.js";
import { $, button, fill, html, recall } from "../shared/dom.js";
import { FileInput } from "../shared/file.js";
import { count, percent } from "../shared/format.js";
import { Panel } from "../shared/panel.js";
import { bars, howRead, rejectedRows } from "../shared/show.js";
import { openEvent, refresh, show } from "./event.js";

const WATCH_PAUSE = 2000;
const COMPARING_SECONDS = 20;
const READING = ["column", "header", "footer"];

const planning = new Panel($("#plan"));
const comparing = new Panel($("#compare"), $("#plan"));
const saved = new Panel($("#saved"));
const names = new FileInput($("[data-field~=names]"), compare);
const imported = new FileInput($("[data-field=file]"), () =>
  open(saved, "import", { event: imported.name, file: imported.upload }),
);

let listing = null;

async function compare() {
  showStartCommand();
  comparing.abandon();
  comparing.clearErrors();
  $(".answer", comparing.root).classList.add("stale");
  const read = await planning.attempt(() =>
    post("tournament/names", { names: names.upload, ...planning.values(...READING) }),
  );
  fill($("#rejected"), read && [howRead(read), rejectedRows(read.rejected)]);
  if (!read) return;
  const asked = {
    players: read.names.length,
    ...planning.values("games", "p", "model", "trials"),
    time_limit: COMPARING_SECONDS,
  };
  if (asked.model === "learned") asked.model = "bradley-terry"; // A simulation needs a known judge.
  $("#question").textContent =
    `How often it crowns the best of ${count(asked.players, "player")}, within these games.`;
  comparing.command(outplay("tournament compare", [], asked));
  const found = await comparing.search("tournament/compare", asked);
  if (!found) return;
  const formats = found.formats.map(({ name, games, value, stderr }) => ({
    label: [
      name === "adaptive" ? html("strong", {}, "adaptive (ours)") : name,
      " ",
      html("small", {}, count(games, "game")),
    ],
    value,
    text: [percent(value), html("small", {}, ` ± ${(100 * stderr).toFixed(1)}`)],
    tint: name === "adaptive" ? "tint-0" : "tint-plain",
  }));
  const omitted = found.omitted.map(({ name, reason }) => `Not rated: ${name} (${reason}).`);
  const notes = html("p", { class: "hint" }, ["± is one standard error.", ...omitted].join(" "));
  fill($(".answer", comparing.root), bars(formats), notes).classList.remove("stale");
}

const settings = () => ({
  names: names.upload,
  ...planning.values("games", "p", "model", "confidence", ...READING),
});

function showStartCommand() {
  const { event = "" } = planning.values("event");
  planning.command(
    outplay("tournament start", [`${event.replace(/\.json$/, "")}.json`], settings()),
  );
}

async function open(panel, route, asked) {
  const found = await panel.attempt(() => post(`tournament/${route}`, asked));
  if (!found) return;
  show(found);
  $("#next").focus();
  await list();
}

/** List the saved events, and follow any change to the open one. */
async function list() {
  const events = await get("tournament/events");
  if (JSON.stringify(events) === listing) return;
  listing = JSON.stringify(events);
  const buttons = events.map(({ event }) =>
    button(event.replace(/\.json$/, ""), () => open(saved, "next", { event }), { class: "name" }),
  );
  fill(
    $("#events"),
    events.length
      ? buttons
      : html("p", { class: "hint" }, "None yet. Each result is saved as it is entered."),
  );
  const name = $("[name=event]");
  const taken = () =>
    /^event-\d+$/.test(name.value) && events.some(({ event }) => event === `${name.value}.json`);
  while (taken() && document.activeElement !== name)
    name.value = `event-${Number(name.value.slice(6)) + 1}`;
  showStartCommand();
  await refresh();
}

/** A failure here is not shown: the next result that is entered will meet it, and say so. */
async function watch() {
  if (!document.hidden && openEvent()) {
    await list().catch((error) => {
      if (!(error instanceof Refusal)) throw error;
    });
  }
  setTimeout(watch, WATCH_PAUSE);
}

export async function start() {
  planning.onsubmit(() => {
    comparing.clearErrors();
    open(planning, "start", { ...planning.values("event"), ...settings() });
  });
  planning.root.addEventListener("change", ({ target }) => {
    if (["games", "p", "model", "trials", ...READING].includes(target.name)) compare();
    else showStartCommand();
  });
  await names.example("players.txt");
  if (recall("event")) await open(saved, "next", { event: recall("event") });
  watch();
  await Promise.all([compare(), listing ?? saved.attempt(list)]);
}
