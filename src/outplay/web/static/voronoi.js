// The Voronoi page: which sites are on the board, their shares, and the heat map.

import { outplay } from "./shared/command.js";
import { $, $$, fill, html, loaded, tabs, tint } from "./shared/dom.js";
import { start } from "./shared/file.js";
import { percent } from "./shared/format.js";
import { Kept, watch } from "./shared/inputs.js";
import { Panel } from "./shared/panel.js";
import { Question } from "./shared/question.js";
import { bars, scrolling, swatch } from "./shared/show.js";
import { called, editing } from "./voronoi/editor.js";
import { gameSites, playing, runGame } from "./voronoi/game.js";
import { stage, view } from "./voronoi/ground.js";
import { HEAT_RAMP } from "./voronoi/heat.js";
import { FILES, replying, solving } from "./voronoi/searches.js";
import { mine, position, reading, sitesOf, spelt } from "./voronoi/sites.js";

const tab = new Kept("tab", "explore");

/** The `sites` on the board, their `use`, and whether they are `moves`, which count from 1. */
function onBoard() {
  if (tab.value === "play") return { use: "play", sites: gameSites(), moves: true };
  const solved = tab.value === "solve" && solving.answer;
  if (solved) return { use: "look", sites: sitesOf(solved.final), moves: !solved.replies };
  return { use: "edit", sites: mine(), moves: false };
}

function scored() {
  const { sites } = onBoard();
  return sites?.length ? position(sites) : null;
}

const scoring = new Question({
  panel: new Panel(stage.root, $("#sites")),
  route: "voronoi/score",
  inputs: scored,
  views: [$("#shares"), view.position],
  saves: { into: $("#standing .takeaway"), name: "shares", files: FILES },
  command: (asked) => outplay("voronoi score", ...spelt(asked)),
  show: showShares,
  onstale() {}, // The cells stay during a drag, and are drawn again if their inputs come back.
});

function showShares(found, asked) {
  if (JSON.stringify([asked.board, asked.planar]) !== boardKey()) return;
  const { moves } = onBoard();
  const owners = Object.keys(found.totals ?? {});
  const sites = found.shares.map((share, index) => {
    const name = moves ? `Move ${index + 1}` : called(asked.names?.[index], index);
    const owner = asked.owners?.[index];
    return {
      share,
      at: found.sites[index],
      point: found.points[index],
      cell: found.cells[index],
      number: moves ? index + 1 : index,
      name: owner ? `${name} · ${owner}` : name,
      caption: asked.names?.[index],
      tint: tint(found.owners ? owners.indexOf(found.owners[index]) : index),
    };
  });
  const totals = owners.map((name, at) => ({ name, share: found.totals[name], tint: tint(at) }));
  const bar = ({ name, share, tint }) => ({
    label: [swatch(tint), name],
    value: share,
    text: percent(share, 2),
    tint,
  });
  const grouped = owners.length > 0 && owners.length < sites.length;
  view.showSites(sites);
  fill(
    $("#shares"),
    grouped && scrolling("Owners", bars(totals.toSorted((a, b) => b.share - a.share).map(bar))),
    grouped && html("h3", {}, "By site"),
    scrolling("Sites", bars(sites.map(bar))),
  );
}

/** An answer that comes late is still drawn, as a drag needs; but never on another board. */
function boardKey() {
  const now = scored();
  return now && JSON.stringify([now.board, now.planar]);
}

const heated = () => (stage.values("heat").heat && !scoring.refused ? scored() : null);

new Question({
  panel: stage,
  route: "voronoi/heat",
  inputs: heated,
  views: [$("#heat-key"), view.heat],
  show: showHeat,
  onstale() {},
});

function showHeat(found) {
  const range = view.showHeat(found);
  const ramp = html("span", { class: "ramp", style: { background: HEAT_RAMP } });
  $("#heat-key").hidden = !range;
  if (range) fill($("#heat-key"), `A newcomer gets ${percent(range[0])}`, ramp, percent(range[1]));
}

watch(() => {
  const { use, sites } = onBoard();
  view.use(use, { edit: editing, play: playing }[use]);
  view.showReply(tab.value === "explore" && replying.answer);
  for (const hint of $$("p[data-use]")) hint.hidden = hint.dataset.use !== use;
  $("#sites").hidden = use !== "edit";
  const refused = use === "edit" && (reading.refused || scoring.refused);
  $("#empty").hidden = !refused && sites?.length !== 0;
  $("#empty").textContent = refused
    ? "The sites cannot be scored: see the message about them."
    : "There are no sites on the board.";
  if (!heated()) showHeat(null);
  if (!scored()) $(".command", stage.root).replaceChildren();
  if (!scored() || scoring.refused) {
    view.showSites([]);
    fill($("#shares"));
  }
});

runGame(scoring);
tabs($(".tabs"), (id) => (tab.value = id))(tab.value);
await start();
loaded();
