// The open event. Its file is the only truth: this reads it, and asks for changes to what was shown.

import { Refusal, post } from "../shared/api.js";
import { outplay } from "../shared/command.js";
import { $, $$, fill, html, recall, remember, set } from "../shared/dom.js";
import { number } from "../shared/format.js";
import { Kept, changed, watch } from "../shared/inputs.js";
import { Panel } from "../shared/panel.js";
import { Question } from "../shared/question.js";
import { JSON_FILE, PICTURES, TABLE } from "../shared/takeaway.js";
import { spelt } from "./match.js";
import { ranking } from "./ranking.js";

const UNREACHABLE = 0;
const CONFLICT = 409;
const MISSING = 404;
/** A click that comes this soon after another's change was meant for what stood there before. */
const REACTION_TIME = 1000;
const UNSEEN =
  "The event has changed just now, so your click was not applied. Check, and try again.";

export const panel = new Panel($("#play"));
/** The number of boards in use, by the event's file. */
export const boards = new Kept("boards", {});

const controls = $("#controls");
const drawers = [];
/** The answer that is on screen: what a click acts on, even while a newer one is on its way. */
let seen = null;
/** The digest that our own last change left; and whether the reply to the last one was lost. */
let ours = null;
let lost = false;
let surprised = -Infinity;

export const standing = new Question({
  panel,
  route: "tournament/next",
  inputs: () => (recall("event") ? { event: recall("event") } : null),
  views: [$("#next"), $("#history"), $("#chances")],
  buttons: $$("button", controls),
  saves: {
    into: $("#event .takeaway"),
    name: "standings",
    files: { "Sheet to print": ".html", ...TABLE, ...JSON_FILE, ...PICTURES },
  },
  show(found, asked) {
    if (asked.event !== recall("event")) return;
    const before = seen;
    seen = found;
    if (found.digest === before?.digest && found.event === before.event) return;
    if (before && found.digest !== ours) announce(found, before);
    ours = null;
    $("#title").textContent = found.title;
    $("#played").textContent = `${number(found.played)} of ${number(found.games)} games played`;
    set($(".meter"), { value: found.played, max: found.games || 1 });
    fill($("#chances"), ranking(found));
    panel.command(outplay("tournament next", [found.path]));
    for (const draw of drawers) draw(found, !before || isReplaced(found, before));
  },
});

watch(() => {
  $("#event").hidden = !recall("event");
  for (const part of $$("[data-opened]")) part.hidden = !seen;
  if (!seen) $("#title").textContent = recall("event")?.replace(/\.json$/, "");
});

/** Call `draw(found, isAnother)` for each new state of the event. */
export const onshow = (draw) => drawers.push(draw);
export const shown = () => seen;
export const boardsOf = (found) => boards.value[found.event] ?? Math.max(found.under_way.length, 1);
export const setBoards = (event, many) => (boards.value = { ...boards.value, [event]: many });

/** Open the event in a file, or none. */
export async function open(event) {
  seen = null;
  tell(null);
  clearError();
  $(".command", panel.root).hidden = true;
  fill($(".command", panel.root));
  remember("event", event);
  await reread();
  changed();
  if (seen) $("#next").focus();
}

/** Follow the event's file, given the `events` that the folder now holds. */
export async function follow(events) {
  const wanted = seen?.event ?? recall("event");
  if (!wanted || controls.disabled) return;
  const file = events.find(({ event, title }) => [event, title].includes(wanted));
  if (standing.answer && file?.changed !== standing.answer.changed) await reread();
  else if (standing.refused && file && (await isReadable(file))) await reread();
}

/**
 * Ask for a change to the event as it is on screen, and give the reply if it was made. A refusal
 * is shown in `place`. Nothing else can be done meanwhile.
 */
export async function change(route, asked = {}, place = panel) {
  if (controls.disabled || !seen) return undefined;
  const { event, digest } = seen;
  const focused = document.activeElement;
  if (performance.now() - surprised < REACTION_TIME) {
    return panel.attempt(() => Promise.reject(new Refusal({ error: UNSEEN })));
  }
  setBusy(true);
  try {
    tell(null);
    clearError();
    let doubtful = false;
    const reply = await place.attempt(() =>
      post(`tournament/${route}`, { event, digest, ...asked }).catch((error) => {
        lost = error.status === UNREACHABLE;
        doubtful = lost || [CONFLICT, MISSING].includes(error.status);
        throw error;
      }),
    );
    if (reply) [ours, lost] = [reply.digest, false];
    if (event !== seen?.event) return reply;
    if (reply && route === "delete") await open(null);
    else if (reply && route === "rename") await open(reply.event);
    else if (reply || doubtful) await reread();
    return reply;
  } finally {
    setBusy(false);
    if (document.activeElement === document.body) {
      (focused.checkVisibility() ? focused : $("#next")).focus({ preventScroll: true });
    }
  }
}

/** A reading that is on its way may be from before the change. */
async function reread() {
  await standing.current();
  await standing.ask();
}

const isReadable = ({ event }) => post("tournament/next", { event }).catch(() => null);

const isReplaced = (found, before) =>
  found.revision <= before.revision ||
  found.names.some((name, place) => name !== (before.names[place] ?? name));

function announce(found, before) {
  const last = found.undo ? `Its last step is now: ${spelt(found.undo)}.` : "It is at its start.";
  if (isReplaced(found, before)) tell(`Another event has replaced this one. ${last}`);
  else if (lost) tell(`No reply came, but the event has changed. ${last}`);
  else tell(`The event was changed in another tab or by a command. ${last}`);
  if (lost) clearError();
  [surprised, lost] = [performance.now(), false];
}

function setBusy(busy) {
  controls.disabled = busy;
  $("#saving").textContent = busy ? "Saving…" : "";
}

const tell = (news) => fill($("#news"), news && html("p", { class: "notice" }, news));
const clearError = () => panel.attempt(() => {});
