// A player's page. The room holds the truth; the browser keeps only what is typed but not sent.

import {
  ask,
  blame,
  explain,
  factList,
  pause,
  redraw,
  say,
  showConnection,
  stageWords,
} from "./common.js";
import { $, fill, html } from "./dom.js";
import { FORMS } from "./forms.js";

const POLL_PATIENCE = 35_000;
const ENDINGS = { one: "st", two: "nd", few: "rd", other: "th" };
const ordinal = (n) => n + ENDINGS[new Intl.PluralRules("en", { type: "ordinal" }).select(n)];

let view = null;
let form = null;
let unsent = false;
let polling = new AbortController();

const typed = () => form.inputs.map((input) => input.value);
const draftKey = () => `draft ${view.lesson} ${view.round}`;

/** Use the tab's storage, which a private window may refuse. */
function stored(use) {
  try {
    return use(sessionStorage);
  } catch {
    return null;
  }
}

function show(next) {
  const before = view;
  view = next;
  const joined = view.name !== null;
  say($("#who"), joined ? `You are ${view.name}` : "");
  say($("#stage"), joined ? stageWords(view) : "Join the room");
  say($("#task"), view.task);
  $("#joining").hidden = joined;
  if (!joined && before?.name) {
    const removed = before.lesson === view.lesson;
    say(
      $("#name-fault"),
      removed ? "The host removed you from the room." : "A new lesson has begun.",
    );
  }
  if (joined && (!before?.name || before.round !== view.round)) startRound();
  const results = view.results ?? [];
  const latest = results.find((result) => result.round === view.round) ?? null;
  // A refused entry stays in sight, with the reason, even once the result is out.
  $("#entering").hidden = !joined || (latest !== null && !unsent);
  $("#task").hidden = latest !== null;
  if (joined && before?.phase !== view.phase && view.phase === "open") check();
  if (joined) showReceipt();
  redraw($("#result"), latest, (result) => [
    html("p", { class: "verdict" }, verdict(result)),
    factList(result.facts),
  ]);
  redraw($("#earlier"), results.filter((result) => result !== latest).reverse(), (earlier) =>
    earlier.map((result) =>
      html(
        "details",
        {},
        html("summary", {}, `Round ${result.round}: ${verdict(result)}`),
        factList(result.facts),
      ),
    ),
  );
}

function verdict({ rank, entries, shared }) {
  if (rank === null) return "You did not enter";
  if (rank === 1) return shared ? "You won, in a tie!" : "You won!";
  return `You came ${ordinal(rank)} of ${entries}`;
}

function startRound() {
  form = FORMS[view.game](view.form);
  fill($("#fields"), form.parts);
  const draft = stored((storage) => JSON.parse(storage.getItem(draftKey())));
  unsent = draft !== null;
  (draft ?? view.entry ?? []).forEach((value, n) => (form.inputs[n].value = value));
  check();
}

function showReceipt() {
  const open = view.phase === "open";
  let words = open ? "" : "You have no entry in this round.";
  if (view.entry) {
    const next = unsent
      ? "Your change is not sent yet."
      : "You may change it until the round closes.";
    words = `Your entry is in: ${view.entry.join(", ")}. ${open ? next : ""}`;
  }
  say($("#receipt"), words);
  $("#receipt").classList.toggle("done", Boolean(view.entry) && !unsent);
}

function check(sending = false) {
  const { fault, field, tally } = form.check(sending);
  for (const input of form.inputs) input.removeAttribute("aria-invalid");
  blame(field, $("#entry-fault"), fault);
  say($("#tally"), tally ?? "");
  if (sending) field?.focus();
  return !fault;
}

$("#joining").addEventListener("submit", async (event) => {
  event.preventDefault();
  blame($("#name"), $("#name-fault"), null);
  try {
    // Enough of a pasted essay to be refused for its length, and not for the request's.
    show(await ask("/api/join", { name: [...$("#name").value].slice(0, 200).join("") }));
    $("#stage").focus();
    polling.abort();
  } catch (error) {
    blame($("#name"), $("#name-fault"), explain(error));
    $("#name").focus();
  }
});

$("#entering").addEventListener("input", () => {
  unsent = true;
  stored((storage) => storage.setItem(draftKey(), JSON.stringify(typed())));
  check();
  showReceipt();
});

let sending = Promise.resolve(); // One after another, so that the last one sent is the one kept.

$("#entering").addEventListener("submit", (event) => {
  event.preventDefault();
  const asked = { round: view.round, entry: typed() };
  if (check(true)) sending = sending.then(() => send(asked));
});

async function send(asked) {
  try {
    const answer = await ask("/api/entry", asked);
    unsent = String(typed()) !== String(asked.entry);
    if (!unsent) stored((storage) => storage.removeItem(draftKey()));
    show(answer);
  } catch (error) {
    // If the room has moved on meanwhile, the new round's fields are empty.
    if (!typed().some(Boolean)) asked.entry.forEach((value, n) => (form.inputs[n].value = value));
    unsent = true;
    $("#entering").hidden = view.name === null;
    blame(form.inputs.length === 1 ? form.inputs[0] : null, $("#entry-fault"), explain(error));
  }
}

/** Follow the room for ever. Aborting `polling` starts afresh, as after a sleep. */
async function follow() {
  for (let seen = ""; ;) {
    const abort = (polling = new AbortController());
    const aborted = new Promise((go) => abort.signal.addEventListener("abort", go));
    try {
      const next = await ask(`/api/state?seen=${seen}`, null, { patience: POLL_PATIENCE, abort });
      showConnection(null);
      show(next);
      seen = next.tag;
      if (next.name === null) await aborted;
    } catch (error) {
      seen = "";
      if (abort.signal.aborted) continue;
      showConnection(error);
      await Promise.race([aborted, pause(500 + 1000 * Math.random())]);
    }
  }
}

document.addEventListener("visibilitychange", () => document.hidden || polling.abort());
addEventListener("online", () => polling.abort());
follow();
