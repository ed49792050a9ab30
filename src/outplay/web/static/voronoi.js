// The Voronoi page: the position on the board, and the questions that can be asked of it.

import { coalesced, post } from "./shared/api.js";
import { outplay } from "./shared/command.js";
import { $, button, fill, html, tabs, tint } from "./shared/dom.js";
import { FileInput } from "./shared/file.js";
import { number, percent } from "./shared/format.js";
import { Panel } from "./shared/panel.js";
import { bars, figures, howRead, rejectedRows, status, swatch } from "./shared/show.js";
import { BoardView, HEAT_RAMP } from "./voronoi/board.js";
import { Game } from "./voronoi/game.js";

const OPENING = [
  [0.4244, 0.4244],
  [-0.4244, 0.4244],
  [-0.4244, -0.4244],
];

const stage = new Panel($("#stage"));
const replying = new Panel($("#explore"));
const solving = new Panel($("#solve"));
const loading = new Panel($("#sites"));
const boardFile = new FileInput($("[data-field=board]"), () => {
  $("[name=planar]").checked = false; // GeoJSON is in degrees, unless the user says otherwise.
  changeBoard();
});
const sitesFile = new FileInput($("[data-field=file]"), loadSites);
const finely = (share) => percent(share, 3);

let board = { board: "disc" };

/** A site is `at` the user's coordinates, or on its way `to` a point of the drawing. */
const position = {
  sites: [],
  asked: () => ({ ...board, sites: position.sites.map((site) => site.at).filter(Boolean) }),
  options: (sites = position.asked().sites) => ({
    ...(board.board === "disc" ? {} : board),
    site: sites.map((site) => site.join(",")),
  }),
  replace(sites) {
    position.sites = sites;
    for (const panel of [replying, solving]) {
      panel.abandon();
      fill($(".answer", panel.root));
    }
    view.showReply(null);
    return score();
  },
};

const game = new Game($("#play"), position);
const view = new BoardView($("#board"), {
  async onplace(to) {
    if (game.rules && !game.yourTurn) return;
    await position.replace([...position.sites, { to }]);
    await game.advance();
  },
  onmove(site, to) {
    if (game.rules) return;
    site.to = to;
    position.replace(position.sites);
  },
  async onremove(site) {
    if (game.rules) return;
    await position.replace(position.sites.filter((other) => other !== site));
    view.focus(position.sites.at(-1));
  },
});

const describe = (index) =>
  game.rules ? game.describe(index) : { tint: tint(index), name: `Site ${index + 1}` };

const score = coalesced(async () => {
  const [sites, on] = [[...position.sites], board];
  const sent = sites.map((site) => site.to);
  const dragged = sent.flatMap((to, index) => (to ? [index] : []));
  const asked = { ...on, sites: sites.map((site) => site.to ?? site.at), dragged };
  const found = await stage.attempt(() => post("voronoi/score", asked));
  if (on !== board) return;
  if (!found) {
    position.sites = position.sites.filter((site) => site.point);
    return;
  }
  sites.forEach((site, index) => {
    if (site.to === sent[index]) site.to = null;
    const [at, point, cell, share] = ["sites", "points", "cells", "shares"].map(
      (key) => found[key][index],
    );
    Object.assign(site, { at, point, cell, share });
  });
  showPosition(sites);
  heat();
});

function showPosition(sites) {
  view.showSites(sites, describe);
  const shares = sites.map(({ share }, index) => {
    const { tint, name } = describe(index);
    return { label: [swatch(tint), name], value: share, text: percent(share, 2), tint };
  });
  fill(
    $("#shares"),
    sites.length ? bars(shares) : html("p", { class: "hint" }, "The board is empty."),
  );
  stage.command(outplay("voronoi score", [], position.options()));
}

const heat = coalesced(async () => {
  const wanted = () => stage.values("heat").heat && position.sites.length > 0;
  const found = wanted() && (await stage.attempt(() => post("voronoi/heat", position.asked())));
  const range = view.showHeat(wanted() && found);
  $("#heat-key").hidden = !range;
  const ramp = html("span", { class: "ramp", style: { background: HEAT_RAMP } });
  if (range) fill($("#heat-key"), `A newcomer gets ${percent(range[0])}`, ramp, percent(range[1]));
});

/** The sites keep their places in the box around the board. */
async function changeBoard() {
  const { shape, planar } = stage.values("shape", "planar");
  $("#own-board").hidden = shape !== "file";
  if (shape === "file" && !boardFile.upload) await boardFile.example("island.geojson");
  const chosen = shape === "file" ? { board: boardFile.upload, planar } : { board: shape };
  const outline = await stage.attempt(() => post("voronoi/board", chosen));
  if (!outline) return;
  const places = position.sites.filter((site) => site.point).map((site) => view.toBox(site.point));
  board = chosen;
  view.showHeat(null);
  view.showBoard(outline);
  if (game.rules) await game.start();
  else await position.replace(places.map((place) => ({ to: view.fromBox(place) })));
}

async function loadSites() {
  fill($("#rejected"));
  if (!sitesFile.upload) return loading.clearErrors();
  const read = await loading.attempt(() =>
    post("voronoi/sites", { ...board, file: sitesFile.upload, ...loading.values("x", "y") }),
  );
  if (!read) return undefined;
  fill($("#rejected"), howRead(read), rejectedRows(read.rejected));
  showMode("explore");
  return position.replace(read.sites.map((at) => ({ at })));
}

replying.onsubmit(async () => {
  await score();
  replying.command(outplay("voronoi reply", [], position.options()));
  const found = await replying.search("voronoi/reply", position.asked(), { spell: finely });
  if (!found) return;
  view.showReply(found);
  const place = found.attained
    ? `At (${found.site.map((value) => number(value)).join(", ")}).`
    : `Right beside site ${found.beside + 1}, on the side marked. The share is approached, never reached.`;
  fill(
    $(".answer", replying.root),
    figures({ "A newcomer can take": finely(found.value) }),
    html("p", {}, place),
    status(found, finely),
    html(
      "p",
      {},
      button("Place it", () => position.replace([...position.sites, { at: found.site }])),
    ),
  );
});

solving.onsubmit(async () => {
  const options = solving.values("players", "conspire", "time_limit");
  solving.command(outplay("voronoi solve", [], { ...options, ...position.options([]) }));
  const found = await solving.search("voronoi/solve", { ...board, ...options }, { spell: finely });
  if (!found) return;
  const sites = [...found.sites, ...(found.replies ?? []).slice(0, 1).map((reply) => reply.site)];
  await position.replace(sites.map((at) => ({ at })));
  fill(
    $(".answer", solving.root),
    figures({ "The last player gets": finely(found.value ?? found.shares.at(-1)) }),
    options.conspire
      ? status(found, finely)
      : html("p", { class: "hint" }, `Status: ${found.status} (${found.scope}).`),
  );
});

$("#add").addEventListener("click", async () => {
  const angle = 2.4 * position.sites.length;
  await view.actions.onplace(
    view.fromBox([0.5 + 0.2 * Math.cos(angle), 0.5 + 0.2 * Math.sin(angle)]),
  );
  view.focus(position.sites.at(-1));
});
$("#remove").addEventListener(
  "click",
  () => game.rules || position.replace(position.sites.slice(0, -1)),
);
$("#columns").addEventListener("change", loadSites);
$("[name=heat]").addEventListener("change", heat);
$("[name=shape]").addEventListener("change", changeBoard);
$("[name=planar]").addEventListener("change", changeBoard);

const showMode = tabs($(".tabs"), (mode) => {
  $("#remove").hidden = mode === "play";
  if (mode === "play") return game.start();
  const played = game.rules;
  game.leave();
  return played && score();
});
showMode("explore");
await changeBoard();
if (!game.rules) await position.replace(OPENING.map((at) => ({ at })));
