// The market page: tables in, sites and a map out.

import { MapView, ROLES, marker } from "./market/map.js";
import { post } from "./shared/api.js";
import { outplay } from "./shared/command.js";
import { $, $$, fill, html } from "./shared/dom.js";
import { FileInput } from "./shared/file.js";
import { listed, number, percent } from "./shared/format.js";
import { Panel } from "./shared/panel.js";
import { figures, howRead, rejectedRows, scrolling, status, table } from "./shared/show.js";

const LISTED_SITES = 200;

const panel = new Panel($("#question"));
const map = new MapView($("#map"));
const files = Object.fromEntries(
  $$(".file").map((root) => [root.dataset.field, new FileInput(root, find)]),
);

/** Show the inputs that the question needs, and give what they hold. */
function question() {
  const { ask, lonlat } = panel.values("ask", "lonlat");
  for (const part of $$("[data-for]")) part.hidden = !part.dataset.for.split(" ").includes(ask);
  $(".actions button").textContent = ask === "score" ? "Share the customers" : "Find sites";
  const names = (selector) => $$(selector).map((input) => input.name);
  const given = Object.entries(files).filter(([, file]) => file.upload && !file.root.hidden);
  const options = {
    ...Object.fromEntries(given.map(([role, file]) => [role, file.upload])),
    ...panel.values(...names("label[data-for]:not([hidden]) input")),
    lonlat: lonlat && lonlat === "lonlat",
  };
  return {
    name: ask === "anywhere" ? "reply" : ask,
    options,
    columns: panel.values(...names("#columns input")),
  };
}

async function find() {
  const { name, options, columns } = question();
  const [route, asked] = [`market/${name}`, { ...options, columns }];
  panel.command(
    outplay(`market ${name}`, [], { ...options, planar: options.lonlat === false, ...columns }),
  );
  panel.abandon();
  $("#outcome").classList.add("stale");
  const found = await (name === "score"
    ? panel.attempt(() => post(route, asked))
    : panel.search(route, asked));
  if (!found) return;
  $("#outcome").classList.remove("stale");
  fill($("#rejected"), howRead(found), rejectedRows(found.rejected));
  showHeadline(found);
  showMap(found);
  showSites(found.all_sites, found.total);
}

function showHeadline(found) {
  const { value, total, median, gain } = found;
  const opened = found.status && {
    Open: listed(
      found.sites.map((site) => site.id),
      3,
    ),
  };
  fill(
    $("#headline"),
    figures({
      [median ? "We keep" : "We hold"]: percent(value / total || 0),
      Weight: `${number(value)} of ${number(total)}`,
      ...opened,
    }),
    found.status && status(found),
    median &&
      html(
        "p",
        { class: "hint" },
        `The sites nearest to the customers (${listed(median.sites)}) would keep ${number(median.value)}, which is ${number(gain)} less.`,
      ),
  );
}

function showMap(found) {
  map.show(found.map, found.all_sites);
  const roles = Object.keys(ROLES).filter((role) =>
    found.all_sites.some((site) => site.role === role),
  );
  const key = found.map
    ? [
        roles.map((role) => html("span", {}, marker(role), ROLES[role].words)),
        found.map.candidates.length > 0 && html("span", {}, "× candidates"),
        found.map.regions.length > 0 && html("span", {}, "outlined: where a site wins as much"),
        html("span", {}, "dots: customers, by weight"),
      ]
    : "There is no map, since the customers have no coordinates.";
  fill($("#key"), html("p", { class: "legend" }, key));
}

function showSites(sites, total) {
  const order = Object.keys(ROLES);
  const ranked = sites.toSorted(
    (one, other) =>
      order.indexOf(one.role) - order.indexOf(other.role) || other.weight - one.weight,
  );
  const rows = ranked.slice(0, LISTED_SITES).map((site) => [
    [marker(site.role), site.id],
    html(
      "small",
      {},
      [site.x ?? site.lon, site.y ?? site.lat]
        .filter(Number.isFinite)
        .map((value) => Number(value.toPrecision(8)))
        .join(", "),
    ),
    site.before === undefined ? "–" : number(site.before),
    number(site.weight),
    percent(site.weight / total || 0),
  ]);
  const listing = scrolling("Sites", table(["Site", "Place", "#Before", "#After", "#Share"], rows));
  const more =
    sites.length > LISTED_SITES &&
    html("small", {}, `The first ${LISTED_SITES} of ${number(sites.length)} sites.`);
  fill($("#sites"), html("h2", {}, "Who gets what"), listing, more).hidden = false;
}

panel.onsubmit(find);
panel.onchoice = find;
$("[name=ask]").addEventListener("change", find);
await Promise.all(
  ["customers", "rivals", "candidates"].map((role) => files[role].example(`${role}.csv`)),
);
await find();
