// The best reply to the user's sites, and optimal play in turn.

import { outplay } from "../shared/command.js";
import { $, button, fill, html } from "../shared/dom.js";
import { percent } from "../shared/format.js";
import { watch } from "../shared/inputs.js";
import { Panel } from "../shared/panel.js";
import { Question } from "../shared/question.js";
import { badge, figures, scrolling, status, table } from "../shared/show.js";
import { JSON_FILE, PICTURES, TABLE } from "../shared/takeaway.js";
import { called, settled } from "./editor.js";
import { outline } from "./ground.js";
import { mine, position, reading, replace, sitesOf, spelt } from "./sites.js";

export const FILES = { ...PICTURES, ...TABLE, GeoJSON: ".geojson", ...JSON_FILE };

const finely = (share) => percent(share, 3);
const where = (at) => `(${at.map((value) => Number(value.toFixed(6))).join(", ")})`;
const hint = (...words) => html("p", { class: "hint" }, words);

/** A search in the form `id`. `more(panel)` is its request, and `words` shows its answer. */
function search(id, route, name, more, words) {
  const panel = new Panel($(id));
  const place = $(".answer", panel.root);
  const question = new Question({
    panel,
    route: `voronoi/${route}`,
    search: { spell: finely },
    inputs: () => more(panel),
    views: [place],
    saves: { into: $(".takeaway", panel.root), name, files: FILES },
    command(asked) {
      const { board, planar, sites, names, owners, ...own } = asked;
      const [files, options] = spelt(asked);
      return outplay(`voronoi ${route}`, files, { ...own, ...options });
    },
    show: (found, asked) => fill(place, words(found, asked)),
  });
  panel.onsubmit(async () => {
    await settled();
    await outline.current();
    await reading.current();
    question.ask();
  });
  return question;
}

const about = (sites, options) => position(sites) && { ...position(sites), ...options };

export const replying = search(
  "#explore",
  "reply",
  "reply",
  (panel) => about(mine(), panel.values("owner", "time_limit")),
  (found, { owner, names }) => {
    const rival = () => called(names?.[found.beside], found.beside);
    const place = found.attained
      ? `At ${where(found.site)}.`
      : `Right beside ${rival()}, on the side marked. The share is approached, never reached.`;
    const shares = owner
      ? { [`${owner} can hold`]: finely(found.value), "Of which new": finely(found.gain) }
      : { "A newcomer can take": finely(found.value) };
    const add = () => replace([...mine(), { at: found.site, owner }]);
    return [
      figures(shares),
      html("p", {}, place),
      status(found, finely),
      html("p", {}, button("Place it", add)),
    ];
  },
);

export const solving = search(
  "#solve",
  "solve",
  "play",
  (panel) => {
    const game = panel.values("players", "conspire", "time_limit");
    if (game.conspire) return about([], game);
    const { opened, ...selfish } = panel.values("opened", "rounds", "resolution");
    return about(opened ? mine() : [], { ...game, ...selfish });
  },
  (found, { conspire }) => {
    const take = () => {
      replace(sitesOf(found.final), "taking the solver’s sites");
      $("[aria-controls=explore]").click();
    };
    return [
      conspire ? conspiracy(found) : selfishPlay(found),
      html("p", {}, button("Make these my sites", take)),
    ];
  },
);

function conspiracy(found) {
  const { length } = found.replies;
  const replies = found.continuum ? "a whole range of" : length;
  return [
    figures({ "The last player gets": finely(found.value) }),
    html("p", {}, `The others stand at ${found.sites.map(where).join(", ")}.`),
    length > 1 && hint(`The last player has ${replies} best replies, of which one is drawn.`),
    status(found, finely),
  ];
}

function selfishPlay(found) {
  const { totals, bounds, regret, scope, indifferent = [], ranges = [], beside = [] } = found;
  const { owners } = found.final;
  const proved = found.status === "optimal";
  const audited = Boolean(regret) && !proved;
  const gain = (share) => (share === null ? "not audited" : finely(share));
  const rows = totals.map((total, player) => [
    owners[player],
    finely(total),
    ...(audited ? [gain(regret[player])] : []),
  ]);
  const tie = ({ move, site, hurts, totals }) =>
    `${owners[move]} does as well with move ${move + 1} at ${where(site)}, which would leave ` +
    `${hurts.map((player) => `${owners[player]} ${percent(totals[player], 2)}`).join(" and ")}.`;
  const range = ({ move, low, high }) =>
    `${owners[move]} does nearly as well along a range of sites for move ${move + 1}, with shares ` +
    `of ${low.map((least, at) => `${percent(least)} to ${percent(high[at])}`).join(", ")}.`;
  const span = ([low, high]) =>
    `${finely(Math.floor(low * 1e5) / 1e5)} to ${finely(Math.ceil(high * 1e5) / 1e5)}`;
  const limit = (rival, move) =>
    rival !== null && `Move ${move + 1} is right beside move ${rival + 1}: its share is a limit.`;
  const notes = [
    bounds &&
      `In best play, however ties are settled, the shares are ${bounds.map(span).join(", ")}.`,
    audited && "Regret is the most that an audit found a player could gain by moving otherwise.",
    found.depends_on_ties && "The shares depend on how indifferent players choose.",
    ...beside.map(limit),
    ...indifferent.filter(({ hurts }) => hurts.length).map(tie),
    ...ranges.map(range),
  ];
  const sure = badge(found.status, proved ? "good" : "warn");
  return [
    scrolling("Players", table(["Player", "#Share", ...(audited ? ["#Regret"] : [])], rows)),
    html("p", { class: "status hint" }, sure, ` ${scope[0].toUpperCase()}${scope.slice(1)}.`),
    notes.filter(Boolean).map((note) => hint(note)),
  ];
}

watch(() => ($("#selfish").hidden = $("[name=conspire]").checked));
