// The host's page, which is made to be projected.

import { chart } from "./chart.js";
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
  table,
} from "./common.js";
import { $, button, html } from "./dom.js";

const REFRESH = 700;
const REPORT_PATIENCE = 300_000;
const DOUBLE_CLICK = 1; // The `detail` of a click beyond which it is the second of a pair.

let changes = 0; // A poll that set out before a change may bring the state from before it.
let edited = null;

function steps({ round, phase }) {
  const next = ["next", `Open round ${round + 1}`];
  const end = ["end", "End the lesson"];
  return {
    open: [["close", "Close the round"]],
    closed: [["reveal", "Reveal the result"], ["reopen", "Reopen"], end],
    revealed: [next, end],
    ended: [next],
  }[phase];
}

function show(view) {
  const { round, phase, players, results } = view;
  const latest = results.find((result) => result.round === round) ?? null;
  const entered = players.filter((player) => player.entered).length;
  document.body.classList.toggle("revealed", latest !== null);
  say($("#stage"), stageWords(view));
  say($("#task"), view.task);
  say($("#count"), `${entered} of ${players.length} ${entered === 1 ? "has" : "have"} entered`);
  Object.assign($("#progress"), { max: Math.max(players.length, 1), value: entered });
  $("#waiting").hidden = latest !== null;
  $("#files").hidden = results.length === 0;
  $("#lock").checked = view.locked;
  redraw($("#result"), latest, drawResult);
  redraw($("#steps"), { round, phase }, drawSteps);
  redraw($("#rounds"), results.length > 0 && { results, command: view.command }, drawRounds);
  say($("#roster summary"), `Players (${players.length})`);
  redraw($("#players"), players, () => players.map(drawPlayer));
}

/** Each name is isolated, so that one written from the right does not turn the list around. */
const drawWinners = ({ winners, more }) => [
  winners.map((name, n) => [n > 0 && ", ", html("bdi", {}, name)]),
  more > 0 && ` and ${more} more`,
];

const drawResult = (result) => [
  html(
    "p",
    { class: "verdict" },
    result.winners[1] ? "Winners: " : "Winner: ",
    drawWinners(result),
  ),
  factList(result.facts),
  chart(result.chart),
  table("The best entries", result.leaders),
];

const drawSteps = (stage) =>
  steps(stage).map(([step, label], n) => {
    const take = async (event) => {
      if (event.detail > DOUBLE_CLICK) return; // Or it would press the button that comes next.
      await change("step", { round: stage.round, step }, $("#fault"));
      $("#steps button").focus({ preventScroll: true });
    };
    return button(label, take, { class: n === 0 && "primary" });
  });

const drawRounds = ({ results, command }) => [
  table(
    "Round by round",
    results.map((result) => ({
      Round: result.round,
      "Won by": drawWinners(result),
      ...result.facts,
    })),
  ),
  html("p", { class: "hint" }, "To score the CSV again: ", html("code", {}, command)),
];

const drawPlayer = (player) =>
  html(
    "li",
    {},
    html("bdi", {}, player.name),
    html("small", {}, player.entered ? "entered" : "waiting"),
    button("Rename or remove", () => edit(player), {
      class: "quiet",
      "aria-label": `Rename or remove ${player.name}`,
    }),
  );

function edit(player) {
  edited = player;
  say($("#editing-title"), player.name);
  $("#name").value = player.name;
  blame($("#name"), $("#name-fault"), null);
  $("#editing").showModal();
}

/** Ask for a change. Gives whether it was made; if not, the reason is put `beside` the control. */
async function change(what, body, beside) {
  say(beside, "");
  changes += 1;
  try {
    show(await ask(`/host/api/${what}`, body, { patience: REPORT_PATIENCE }));
    return true;
  } catch (error) {
    say(beside, explain(error));
    return false;
  } finally {
    changes += 1;
  }
}

async function changePlayer(what, more) {
  if (await change(what, { player: edited.id, ...more }, $("#name-fault"))) $("#editing").close();
}

$("#editing form").addEventListener("submit", (event) => {
  event.preventDefault();
  changePlayer("rename", { name: $("#name").value });
});
$("#remove").addEventListener("click", () => changePlayer("remove"));
$("#cancel").addEventListener("click", () => $("#editing").close());
$("#lock").addEventListener("change", ({ target }) =>
  change("lock", { locked: target.checked }, $("#fault")),
);

for (;;) {
  const before = changes;
  try {
    const view = await ask("/host/api/state");
    if (changes === before) show(view);
    showConnection(null);
  } catch (error) {
    showConnection(error);
  }
  await pause(REFRESH);
}
