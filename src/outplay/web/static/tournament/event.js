// Running an event. Its file is the only truth: this shows it, and asks for changes to it.

import { post, postForFile } from "../shared/api.js";
import { outplay } from "../shared/command.js";
import { $, $$, fill, html, remember, save, set } from "../shared/dom.js";
import { number, percent } from "../shared/format.js";
import { Panel } from "../shared/panel.js";
import { bars, scrolling } from "../shared/show.js";
import { result, showChampion, showGame } from "./match.js";

const CONFLICT = 409;
const LISTED_GAMES = 500;

const panel = new Panel($("#play"));

let standing = null;
let changing = false;

export const openEvent = () => standing?.event;

/** Show an event as the server gave it, or none. */
export function show(found) {
  standing = found;
  remember("event", found?.event ?? null);
  $("#event").hidden = !found;
  if (!found) return panel.clearErrors();
  const { pair, played, games, history } = found;
  $("#title").textContent = found.event.replace(/\.json$/, "");
  $("#played").textContent = `${number(played)} of ${number(games)} games played`;
  set($(".meter"), { value: played, max: games || 1 });
  if (pair)
    showGame($("#next"), played + 1, pair, (won) =>
      change("record", { winner: pair[won], loser: pair[1 - won] }),
    );
  else showChampion($("#next"), found.champion, found.tied);
  $("#undo").disabled = !history.length;
  $("#draw").disabled = !pair;
  showChances(found);
  showHistory(history);
  listPlayers(
    Object.keys(found.chances)
      .filter((name) => !found.withdrawn.includes(name))
      .sort(),
  );
  return panel.command(outplay("tournament next", [found.path]));
}

/** Show the open event's file, if another tab or a command has changed it. */
export async function refresh() {
  const seen = standing;
  const found = seen && !changing && (await post("tournament/next", { event: seen.event }));
  if (found && standing === seen && found.revision !== seen.revision) show(found);
}

async function change(route, asked) {
  if (changing) return;
  changing = true;
  const { event, revision } = standing;
  await panel.attempt(async () => {
    try {
      show(await post(`tournament/${route}`, { event, revision, ...asked }));
    } catch (error) {
      if (error.status === CONFLICT) show(await post("tournament/next", { event }));
      throw error;
    }
  });
  changing = false;
}

function showChances({ chances, withdrawn, pair }) {
  const items = Object.entries(chances).map(([name, value]) => ({
    label: pair?.includes(name) ? html("strong", {}, name) : name,
    value,
    text: withdrawn.includes(name) ? "withdrawn" : percent(value),
  }));
  fill(
    $("#chances"),
    scrolling(
      "Chances",
      bars(
        items.sort((one, other) => other.value - one.value),
        1,
      ),
    ),
  );
}

function showHistory(history) {
  let game = 0;
  const lines = history.map(({ kind, first, second }) => {
    if (kind === "withdrawal") return html("li", { class: "aside name" }, `${first} withdrew`);
    return html(
      "li",
      { value: (game += 1), class: "name" },
      kind === "win" ? result(first, second) : `${first} drew with ${second}`,
    );
  });
  const latest = html("ol", { class: "history" }, lines.slice(-LISTED_GAMES).reverse());
  fill($("#history"), history.length > 0 && scrolling("The games so far", latest));
}

function listPlayers(names) {
  $$("select", panel.root).forEach((select, place) => {
    const chosen = names.includes(select.value) ? select.value : names[place % 2];
    fill(
      select,
      names.map((value) => html("option", { value, selected: value === chosen }, value)),
    );
  });
}

const actions = {
  undo: () => change("undo"),
  draw: () => change("record", { winner: standing.pair[0], loser: standing.pair[1], draw: true }),
  record: () => change("record", panel.values("winner", "loser")),
  withdraw: () => change("withdraw", panel.values("name")),
  close: () => show(null),
  export: () =>
    panel.attempt(async () =>
      save(await postForFile("tournament/export", { event: standing.event }), standing.event),
    ),
};
for (const [id, action] of Object.entries(actions)) $(`#${id}`).addEventListener("click", action);
