// A market's answers, in words and tables.

import { html } from "../shared/dom.js";
import { count, listed, number, percent } from "../shared/format.js";
import { figures, howRead, notices, scrolling, status, swatch, table } from "../shared/show.js";
import { ROLES, marker } from "./map.js";

const LISTED_SITES = 200;

const hint = (text) => html("p", { class: "hint" }, text);

function pull({ size_power: size, decay, decay_kind: kind }) {
  const power = (value) => html("sup", {}, number(value, 4));
  const fall =
    kind === "power" ? [" / distance", power(decay)] : ` × exp(${number(-decay, 4)} distance)`;
  return ["A site’s pull is size", power(size), fall];
}

export function headline(found) {
  const { value, total, ignoring, huff, unserved } = found;
  const names = (sites) => listed(sites.map((site) => site.id));
  const held = ignoring ? `We keep${found.answer_proved ? "" : " at least"}` : "We hold";
  const least = huff?.min_distance && `, with no distance under ${number(huff.min_distance, 4)}`;
  return [
    figures({
      [held]: percent(value / total || 0),
      Weight: `${number(value)} of ${number(total)}`,
      ...(found.status && { Open: names(found.sites) }),
      ...(ignoring && { "The rival opens": names(found.answer) }),
    }),
    found.status && status(found),
    ignoring && hint(comparison(found)),
    huff && hint([pull(huff), least || "", "."]),
    unserved > 0 && hint(`A weight of ${number(unserved)} has no site in reach.`),
    notices(cautions(found)),
  ];
}

function comparison({ ignoring, value }) {
  const choice =
    ignoring.method === "reply"
      ? `Ignoring the rival’s answer, we would open ${listed(ignoring.sites)}, and`
      : `The sites nearest to the customers, ${listed(ignoring.sites)}, would`;
  const less = value > ignoring.value ? `which is ${number(value - ignoring.value)} less` : "too";
  return `${choice} keep ${number(ignoring.value)}, ${less}.`;
}

function cautions({ read: { streets }, rejected }) {
  return [
    streets?.far_from_a_street &&
      `Far from every street: ${count(streets.far_from_a_street, "place")}, up to ${number(streets.longest_walk)} m (“${streets.farthest[0]}”). That stretch is measured in a straight line.`,
    rejected.length > 0 && `${count(rejected.length, "row")} left out: see below.`,
  ].filter(Boolean);
}

export function key({ map, all_sites: all }) {
  if (!map) return hint("There is no map, since the customers have no coordinates.");
  const roles = Object.keys(ROLES).filter((role) => all.some((site) => site.role === role));
  const entries = [
    ...roles.map((role) => [marker(role), ROLES[role].words]),
    map.candidates.length > 0 && "× candidates",
    map.shares && ["our share: 0%", html("span", { class: "ramp" }), "100%"],
    map.holders.includes(-1) && [swatch("tint-6"), "unserved"],
    map.regions.length > 0 && "outlined: where a site wins as much",
    map.within.length > 0 && "dashed: the allowed area",
    map.zones.length === 0 && "dots: customers, by weight",
    map.zones.length > 0 && !map.shares && "zones: by whose site is nearest",
  ];
  const items = entries.filter(Boolean).map((entry) => html("span", {}, entry));
  return html("p", { class: "legend" }, items);
}

/** A line may break between the two numbers, and never inside one. */
function place({ x, y, lon, lat }) {
  const [east, north] = (lon === undefined ? [x, y] : [lon, lat]).map(
    (value) => value !== undefined && Number(value.toPrecision(10)),
  );
  const whole = (text) => html("span", { class: "coordinate" }, text);
  return east !== false && html("small", {}, whole(`${east},`), " ", whole(`${north}`));
}

export function sites({ all_sites: all, total, by_firm: firms }) {
  const order = (site) => Object.keys(ROLES).indexOf(site.role);
  const ranked = all.toSorted(
    (one, other) => order(one) - order(other) || other.weight - one.weight,
  );
  const share = (weight) => percent(weight / total || 0);
  const eaten = all.some((site) => site.from_own);
  const known = (weight) => (weight === undefined ? "–" : number(weight));
  const rows = ranked
    .slice(0, LISTED_SITES)
    .map((site) => [
      [marker(site.role), site.id, html("br"), place(site)],
      known(site.before),
      number(site.weight),
      ...(eaten ? [known(site.from_own)] : []),
      share(site.weight),
    ]);
  const headings = ["Site", "#Before", "#After", ...(eaten ? ["#From ours"] : []), "#Share"];
  const byFirm = Object.entries(firms).map(([name, won]) => [name, number(won), share(won)]);
  return [
    html("h2", {}, "Who gets what"),
    scrolling("Sites", table(headings, rows)),
    all.length > LISTED_SITES && hint(`The first ${LISTED_SITES} of ${number(all.length)} sites.`),
    byFirm.length > 2 && scrolling("Firms", table(["Firm", "#Weight", "#Share"], byFirm)),
  ];
}

export const reading = (found) => [html("h2", {}, "How the files were read"), howRead(found)];

export function fit(fitted) {
  const { intervals, r_squared: explained, pairs, zones } = fitted;
  const rows = Object.entries({ decay: "Decay", size_power: "Power of size" }).map(
    ([name, words]) => [
      words,
      number(fitted[name], 4),
      intervals[name]?.map((end) => number(end, 4)).join(" to ") ?? "–",
    ],
  );
  const quality = explained === null ? "" : `; R² ${explained.toFixed(3)}`;
  return [
    table(["Parameter", "#Estimate", "#95% interval"], rows),
    hint(`${count(pairs, "flow")} from ${count(zones, "zone")}${quality}.`),
    notices(
      [
        fitted.decay < 0 && "The decay is negative: in these flows, people prefer further sites.",
        fitted.decay_kind === "exponential" &&
          "This decay holds only for distances in the survey’s unit. A map’s are in metres.",
      ].filter(Boolean),
    ),
  ];
}
