// The map of a market, drawn from the data alone: customers and streets on a canvas, and sites over it.

import { colour, fill, html, svg } from "../shared/dom.js";
import { number } from "../shared/format.js";
import { addLabels } from "./labels.js";

const MARGIN = 26;
const NARROW = 480;
const MOST_LINES = 3000;
const MOST_LABELS = 30;

/** Each role has a shape as well as a colour. */
export const ROLES = {
  new: {
    words: "new sites",
    tint: "tint-0",
    ink: "--c0",
    shape: "M0-12L3.4-4.2L11.4-3.7L5.2 1.9L7 9.7L0 5.5L-7 9.7L-5.2 1.9L-11.4-3.7L-3.4-4.2Z",
  },
  answer: { words: "the rival’s answer", tint: "tint-5", ink: "--c5", shape: "M0-10L9.5 7H-9.5Z" },
  own: { words: "our sites", tint: "tint-2", ink: "--c2", shape: "M0-9L9 0L0 9L-9 0Z" },
  rival: { words: "rivals", tint: "tint-plain", ink: "--edge", shape: "M-7-7H7V7H-7Z" },
};

export const marker = (role) =>
  svg(
    "svg",
    { class: `marker ${ROLES[role].tint}`, viewBox: "-12 -12 24 24", "aria-hidden": "true" },
    svg("path", { d: ROLES[role].shape }),
  );

export class MapView {
  #canvas = html("canvas", {
    role: "img",
    "aria-label": "The customers, each in the colour of its site, or shaded by our share",
  });
  #overlay = svg("svg", { "aria-hidden": "true" });

  constructor(root) {
    this.root = fill(root, this.#canvas, this.#overlay);
    new ResizeObserver(() => this.#draw()).observe(root);
    window.addEventListener("themechange", () => this.#draw());
  }

  show(map, sites) {
    Object.assign(this, { map, sites });
    this.root.hidden = !map;
    this.#draw();
  }

  #draw() {
    const { width, height } = this.root.getBoundingClientRect();
    if (!this.map || !width) return;
    const { points, zones, sites, candidates } = this.map;
    const shown = [...points, ...zones.flat(2), ...sites.filter(Boolean), ...candidates];
    const place = fitted(shown, width, height);
    Object.assign(this.#canvas, {
      width: width * devicePixelRatio,
      height: height * devicePixelRatio,
    });
    const context = this.#canvas.getContext("2d");
    context.scale(devicePixelRatio, devicePixelRatio);
    const paints = this.#paints();
    this.#drawGround(context, place, paints);
    this.#drawDots(context, place, paints, width * height);
    this.#drawSites(place, { width, height });
  }

  /** Each customer's colour and strength: that of its site, or under Huff's rule, our share. */
  #paints() {
    const { holders, shares } = this.map;
    const inks = Object.fromEntries(
      Object.entries(ROLES).map(([role, { ink }]) => [role, colour(ink)]),
    );
    const unserved = colour("--c6");
    return holders.map((holder, customer) => {
      if (holder < 0) return { ink: unserved, strength: 0.55 };
      if (shares) return { ink: inks.new, strength: 0.05 + 0.8 * shares[customer] };
      return { ink: inks[this.sites[holder].role], strength: 0.45 };
    });
  }

  #drawGround(context, place, paints) {
    const traced = (lines) => new Path2D(path(lines, place));
    Object.assign(context, { strokeStyle: colour("--paper"), lineWidth: 0.6 });
    this.map.zones.forEach((rings, customer) => {
      const [zone, { ink, strength }] = [traced(rings), paints[customer]];
      Object.assign(context, { fillStyle: ink, globalAlpha: strength }).fill(zone, "evenodd");
      if (paints.length <= MOST_LINES) Object.assign(context, { globalAlpha: 1 }).stroke(zone);
    });
    Object.assign(context, { strokeStyle: colour("--ink"), globalAlpha: 0.3 });
    context.stroke(traced(this.map.streets));
    Object.assign(context, { globalAlpha: 0.7, lineWidth: 1.2 });
    context.stroke(traced(this.map.trade_areas));
  }

  #drawDots(context, place, paints, area) {
    const { points, weights, holders, shares, zones, sites, streets } = this.map;
    const mean = weights.reduce((total, weight) => total + weight, 0) / weights.length || 1;
    const typical = Math.min(6, Math.max(0.7, Math.sqrt(area / points.length) / 7.5));
    const few = points.length <= MOST_LINES;
    const edge = colour("--edge");
    points.forEach((point, customer) => {
      if (zones[customer]?.length) return;
      const [[x, y], site] = [place(point), sites[holders[customer]]];
      const { ink, strength } = paints[customer];
      if (few && site && !shares && !streets.length) {
        Object.assign(context, { strokeStyle: ink, globalAlpha: 0.16, lineWidth: 1 });
        context.stroke(new Path2D(`M${x},${y}L${place(site)}`));
      }
      const size = Math.min(3, Math.max(0.3, Math.sqrt(weights[customer] / mean)));
      context.beginPath();
      context.arc(x, y, typical * size, 0, 2 * Math.PI);
      Object.assign(context, { fillStyle: ink, globalAlpha: shares ? strength : 0.7 }).fill();
      if (few && shares) Object.assign(context, { strokeStyle: edge, globalAlpha: 0.6 }).stroke();
    });
  }

  #drawSites(place, frame) {
    const { sites: points, candidates, regions, within } = this.map;
    const order = (site) => Object.keys(ROLES).indexOf(site.role);
    const located = this.sites
      .map((site, index) => ({ ...site, at: points[index] && place(points[index]) }))
      .filter((site) => site.at)
      .sort((one, other) => order(one) - order(other) || other.weight - one.weight);
    const crowded = located.length > MOST_LABELS;
    const minor = (site) =>
      (crowded || frame.width < NARROW) && !["new", "answer"].includes(site.role);
    const mark = (site) => {
      const { tint, shape } = ROLES[site.role];
      const transform = `translate(${site.at}) scale(${minor(site) ? 0.65 : 1.1})`;
      const title = svg("title", {}, `${site.id}: ${number(site.weight)}`);
      return svg("path", { class: `marker ${tint}`, d: shape, transform }, title);
    };
    const cross = (point) => `M${place(point)}m-4-4l8 8m0-8l-8 8`;
    fill(
      this.#overlay,
      svg("path", { class: "within", d: path(within, place) }),
      svg("path", { class: "candidate", d: candidates.map(cross).join("") }),
      regions.map((ring) => svg("path", { class: "region", d: path([ring], place) })),
      located.toReversed().map(mark),
    );
    const named = located.filter((site) => !(crowded && minor(site))).slice(0, MOST_LABELS);
    const markers = (crowded ? named : located).map((site) => site.at);
    addLabels(this.#overlay, named, markers, frame);
  }
}

const path = (lines, place) => lines.map((line) => `M${line.map(place).join("L")}`).join("");

/** A function that puts the points in the middle of a box, in true proportion, with north up. */
function fitted(points, width, height) {
  const extent = (axis) =>
    points.reduce(
      ([low, high], point) => [Math.min(low, point[axis]), Math.max(high, point[axis])],
      [Infinity, -Infinity],
    );
  const [[left, right], [bottom, top]] = [extent(0), extent(1)];
  const fit = Math.min(
    (width - 2 * MARGIN) / (right - left),
    (height - 2 * MARGIN) / (top - bottom),
  );
  const scale = Number.isFinite(fit) ? fit : 1;
  return ([x, y]) => [
    width / 2 + (x - (left + right) / 2) * scale,
    height / 2 - (y - (bottom + top) / 2) * scale,
  ];
}
