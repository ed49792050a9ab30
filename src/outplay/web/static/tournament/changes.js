// What an organiser does to the open event: results, mending, entries, the budget, its file.

import { postForFile } from "../shared/api.js";
import { $, $$, button, fill, html, save } from "../shared/dom.js";
import { count } from "../shared/format.js";
import { once } from "../shared/once.js";
import { Panel } from "../shared/panel.js";
import { figures, scrolling } from "../shared/show.js";
import { boardsOf, change, onshow, open, panel, setBoards, shown } from "./event.js";
import { champion, game, replace, spelt } from "./match.js";

const LISTED_GAMES = 200;

const mending = $("#mending");
const gamesOf = ({ history }) => history.filter(({ kind }) => kind !== "withdrawal");
/** A change after which the idle boards get games. */
const play = (route, asked, place) => change(route, { boards: boardsOf(shown()), ...asked }, place);

onshow((found, isAnother) => {
  if (isAnother) for (const select of $$("#controls select")) select.value = "";
  if (isAnother) mending.reset();
  if (found.under_way.length > 1) setBoards(found.event, boardsOf(found));
  replace($("#next"), found.pairs.length ? boards(found) : outcome(found));
  fill($("#history"), found.history.length > 0 && history(found));
  fill($("#confirm"));
  for (const [id, words] of Object.entries({ undo: "Undo", redo: "Redo" })) {
    fill($(`#${id}`), found[id] && `${words}: ${spelt(found[id])}`).hidden = !found[id];
  }
  const playing = found.names.filter((name) => !found.withdrawn.includes(name));
  for (const select of $$("#controls select")) {
    listPlayers(select, select.form === mending ? found.names : playing);
  }
  $("#budgeting [name=games]").placeholder = found.games;
  $("#budgeting [name=least]").placeholder = found.least;
  $("#seating [name=boards]").placeholder = boardsOf(found);
  $("#entering [name=rating]").closest("label").hidden = found.model !== "learned";
});

function boards({ pairs, under_way: begun, played }) {
  return pairs.map((pair, place) => {
    const record = (won, draw = false) =>
      play("record", { winner: pair[won], loser: pair[1 - won], draw });
    const named = (words) =>
      pairs.length > 1 ? { "aria-label": `${words}: ${pair.join(" and ")}` } : {};
    const callOff = () => change("cancel", { name: pair[0] });
    return game(begun.length ? "Under way" : `Game ${played + place + 1}`, pair, record, {
      between: button("A draw", () => record(0, true), named("A draw")),
      beside:
        begun.length > 0 && button("Call off", callOff, { class: "quiet", ...named("Call off") }),
    });
  });
}

function outcome({ top, best, tied, ...found }) {
  if (top === 1 || top === "all") return champion(found.champion, tied);
  return figures({ [`The best ${top}`]: best.join(", ") });
}

function history(found) {
  let played = 0;
  const numbered = found.history.map((line) => [line, line.second === null ? null : ++played]);
  const item = ([line, value]) => {
    if (value === null) return html("li", { class: "aside name" }, spelt(line));
    const mend = () => {
      mending.closest("details").open = true;
      mending.elements.game.value = value;
      showAsItWas();
      mending.elements.winner.focus();
    };
    const mender = button("Mend", mend, { class: "quiet", "aria-label": `Mend game ${value}` });
    return html("li", { value, class: "name" }, spelt(line), mender);
  };
  const latest = numbered.slice(-LISTED_GAMES).reverse().map(item);
  return scrolling("The games so far", html("ol", { class: "history" }, latest));
}

/** Nobody is chosen but by the user. */
function listPlayers(select, names) {
  const chosen = select.value;
  const option = (value) => html("option", { value, selected: value === chosen }, value);
  const sorted = names.toSorted((a, b) => a.localeCompare(b, undefined, { numeric: true }));
  fill(select, html("option", { value: "" }, "Choose…"), sorted.map(option));
}

function showAsItWas() {
  const { game: number, winner, loser, draw } = mending.elements;
  const was = gamesOf(shown())[number.value - 1];
  if (was) [winner.value, loser.value, draw.checked] = [was.first, was.second, was.kind === "draw"];
}

/** Submitting the form does `act(values, place)`, and empties the form if that was done. */
function form(id, act) {
  const root = $(`#${id}`);
  const place = new Panel(root);
  const names = $$("[name]", root).map(({ name }) => name);
  place.onsubmit(async () => {
    if (!(await act(place.values(...names), place))) return;
    root.reset();
    for (const select of $$("select", root)) select.value = "";
    root.elements[0].dispatchEvent(new Event("change", { bubbles: true }));
  });
  root.addEventListener("input", () => place.attempt(() => {}));
  onshow((_, isAnother) => isAnother && place.attempt(() => {}));
}

form("another", (asked, place) => play("record", asked, place));
form("mending", (asked, place) => play("correct", asked, place));
form("leaving", (asked, place) => play("withdraw", asked, place));
form("budgeting", (asked, place) => play("budget", asked, place));
form("entering", ({ name = "", rating }, place) =>
  play("add", { name, rating: shown().model === "learned" ? rating : null }, place),
);
form("seating", async ({ boards: many = boardsOf(shown()) }, place) => {
  const reply = await change("fill", { boards: many }, place);
  if (reply) setBoards(reply.event, ($("#seating [name=boards]").placeholder = many));
  return reply;
});
form("renaming", async ({ to = "" }, place) => {
  const many = boardsOf(shown());
  const reply = await change("rename", { to }, place);
  if (reply) setBoards(reply.event, ($("#seating [name=boards]").placeholder = many));
  return reply;
});

function confirmDeletion() {
  const { title, played } = shown();
  const keep = button("Keep it", () => {
    fill($("#confirm"));
    $("#delete").focus();
  });
  fill(
    $("#confirm"),
    html(
      "p",
      { class: "notice" },
      `Delete “${title}” and its ${count(played, "game")}? This cannot be undone.`,
    ),
    html(
      "div",
      { class: "row" },
      keep,
      button("Delete for good", () => change("delete")),
    ),
  );
  keep.focus();
}

const exportFile = () =>
  panel.attempt(async () => {
    const { event } = shown();
    save(await postForFile("tournament/export", { event }), event);
  });

mending.elements.game.addEventListener("input", showAsItWas);
$("#undo").addEventListener("click", () => change("undo"));
$("#redo").addEventListener("click", () => change("redo"));
$("#delete").addEventListener("click", confirmDeletion);
$("#export").addEventListener("click", once(exportFile));
$("#close").addEventListener("click", () => open(null));
