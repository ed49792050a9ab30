// The drawing of a board: its cells, its heat map and the sites that can be dragged.

import { ARROWS, fill, html, set, svg } from "../shared/dom.js";
import { percent } from "../shared/format.js";

const SIDE = 600;
const MARGIN = 22;
const RADIUS = 14;
const LABELLED_SITES = 16;
const VIRIDIS = [
  [68, 1, 84],
  [59, 82, 139],
  [33, 145, 140],
  [94, 201, 98],
  [253, 231, 37],
];

export const HEAT_RAMP = `linear-gradient(90deg, ${VIRIDIS.map((stop) => `rgb(${stop})`)})`;

export class BoardView {
  #handles = new Map();
  #bounds = [0, 0, 1, 1];
  #ground = svg("path", { class: "ground" });
  #clip = svg("path", { "clip-rule": "evenodd" });
  #heat = svg("image", { "clip-path": "url(#on-board)", preserveAspectRatio: "none" });
  #cells = svg("g");
  #labels = svg("g", { "aria-hidden": "true" });
  #sites = svg("g");
  #hint = svg("g", { class: "hint-mark" });

  /** `onplace(point)`, `onmove(site, point)` and `onremove(site)` get points of the plane. */
  constructor(root, actions) {
    Object.assign(this, { root, actions });
    const clip = svg("clipPath", { id: "on-board" }, this.#clip);
    fill(root, clip, this.#ground, this.#heat, this.#cells, this.#labels, this.#sites, this.#hint);
    this.#ground.addEventListener("click", (event) => actions.onplace(this.#pointAt(event)));
  }

  get #scale() {
    const [left, bottom, right, top] = this.#bounds;
    return SIDE / Math.max(right - left, top - bottom);
  }

  #toView = ([x, y]) => [(x - this.#bounds[0]) * this.#scale, (this.#bounds[3] - y) * this.#scale];
  #toPlane = ([x, y]) => [this.#bounds[0] + x / this.#scale, this.#bounds[3] - y / this.#scale];

  #pointAt({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(
      this.root.getScreenCTM().inverse(),
    );
    return this.#toPlane([x, y]);
  }

  #path(rings) {
    const spell = (point) => this.#toView(point).map((value) => value.toFixed(1));
    return rings
      .filter((ring) => ring.length)
      .map((ring) => `M${ring.map(spell).join("L")}Z`)
      .join("");
  }

  /** A point's place in the board's box, from 0 to 1 each way; `fromBox` is the reverse. */
  toBox([x, y]) {
    const [left, bottom, right, top] = this.#bounds;
    return [(x - left) / (right - left), (y - bottom) / (top - bottom)];
  }

  fromBox([across, up]) {
    const [left, bottom, right, top] = this.#bounds;
    return [left + across * (right - left), bottom + up * (top - bottom)];
  }

  showBoard({ rings, bounds }) {
    this.#bounds = bounds;
    const [width, height] = this.#toView([bounds[2], bounds[1]]);
    set(this.root, {
      viewBox: [-MARGIN, -MARGIN, width + 2 * MARGIN, height + 2 * MARGIN].join(" "),
    });
    for (const outline of [this.#ground, this.#clip]) set(outline, { d: this.#path(rings) });
  }

  /** Each of `sites` has its `point`, `cell` and `share`; `describe(index)` gives `{tint, name}`. */
  showSites(sites, describe) {
    for (const [site, handle] of this.#handles) {
      if (!sites.includes(site)) this.#handles.delete(site) && handle.remove();
    }
    const spots = this.#apart(sites.map((site) => this.#toView(site.point)));
    sites.forEach((site, index) => {
      const { tint, name } = describe(index);
      const handle = this.#handles.get(site) ?? this.#addHandle(site);
      const label = `${name}, at ${site.at.join(", ")}, takes ${percent(site.share)}`;
      set(handle, {
        class: `site ${tint}`,
        transform: `translate(${spots[index].at})`,
        "aria-label": label,
      });
      handle.lastChild.textContent = index + 1;
    });
    const cell = (site, index) =>
      svg("path", { class: `cell ${describe(index).tint}`, d: this.#path(site.cell) });
    const label = (site, index) => {
      const [x, y] = spots[index].label;
      return svg("text", { class: "share", x, y }, percent(site.share));
    };
    fill(this.#cells, sites.map(cell));
    fill(this.#labels, sites.length <= LABELLED_SITES && sites.map(label));
  }

  /** Where to draw each site and its label. One that would hide another is set beside it. */
  #apart(points) {
    const spots = points.map(([x, y]) => ({
      at: [x, y],
      label: [x, y + (y > SIDE - 40 ? -2 : 2) * RADIUS],
    }));
    points.forEach(([x, y], index) => {
      const hidden = points.findIndex(([u, v]) => Math.hypot(x - u, y - v) < 2);
      if (hidden === index) return;
      const angle = Math.atan2(y - points[hidden][1], x - points[hidden][0]);
      const along = (across, down = across) => [
        x + across * Math.cos(angle),
        y + down * Math.sin(angle),
      ];
      spots[index] = { at: along(RADIUS), label: along(4.2 * RADIUS, 3 * RADIUS) };
      spots[hidden] = { at: along(-RADIUS), label: along(-4.2 * RADIUS, -3 * RADIUS) };
    });
    return spots;
  }

  #addHandle(site) {
    const { onmove, onremove } = this.actions;
    const onkeydown = (event) => {
      if (["Delete", "Backspace"].includes(event.key)) onremove(site);
      else if (event.key in ARROWS) {
        const [x, y] = this.#toView(site.to ?? site.point);
        const [across, down] = ARROWS[event.key].map((way) => way * (event.shiftKey ? 1.5 : 12));
        onmove(site, this.#toPlane([x + across, y + down]));
      } else return;
      event.preventDefault();
    };
    const handle = svg(
      "g",
      {
        tabindex: 0,
        role: "application",
        "aria-roledescription": "movable site",
        onkeydown,
        onpointerdown: ({ pointerId }) => handle.setPointerCapture(pointerId),
        onpointermove: (event) =>
          handle.hasPointerCapture(event.pointerId) && onmove(site, this.#pointAt(event)),
        ondblclick: () => onremove(site),
      },
      svg("circle", { class: "reach", r: 2 * RADIUS }),
      svg("circle", { class: "dot", r: RADIUS }),
      svg("text"),
    );
    // An SVG element's touch-action is ignored by some browsers, which would scroll instead.
    handle.addEventListener("touchstart", (event) => event.preventDefault(), { passive: false });
    this.#handles.set(site, this.#sites.appendChild(handle));
    return handle;
  }

  focus(site) {
    this.#handles.get(site)?.focus();
  }

  /** Mark a best reply, or none. One that is a limit is drawn beside its rival. */
  showReply(reply) {
    if (!reply) return fill(this.#hint);
    const [x, y] = this.#toView(reply.point);
    const [across, up] = (reply.direction ?? [0, 0]).map((way) => way * 2 * RADIUS);
    const transform = `translate(${x + across},${y - up})`;
    for (const label of this.#labels.children) {
      const [u, v] = ["x", "y"].map((axis) => Number(label.getAttribute(axis)));
      const covered = Math.abs(x + across - u) < 3 * RADIUS && Math.abs(y - up - v) < 1.7 * RADIUS;
      if (covered) set(label, { y: v - 4 * RADIUS });
    }
    return fill(
      this.#hint,
      svg("circle", { r: RADIUS, transform }),
      svg("path", { d: "M-7,0H7M0,-7V7", transform }),
    );
  }

  /** Show a heat map, or none. Gives its least and greatest share. */
  showHeat(heat) {
    this.root.classList.toggle("heated", Boolean(heat));
    if (!heat) return null;
    const known = heat.shares.flat().filter((share) => share !== null);
    const range = [Math.min(...known), Math.max(...known)];
    const [left, bottom, right, top] = heat.bounds;
    const [[x, y], [far, low]] = [this.#toView([left, top]), this.#toView([right, bottom])];
    set(this.#heat, {
      x,
      y,
      width: far - x,
      height: low - y,
      href: heatPicture(heat.shares.toReversed(), range),
    });
    return range;
  }
}

/** Points just off the board take a neighbour's colour, so that the clipped edge is clean. */
function heatPicture(rows, [least, most]) {
  const image = new ImageData(rows[0].length, rows.length);
  const around = [0, 1, -1].flatMap((down) => [0, 1, -1].map((across) => [down, across]));
  rows.forEach((row, y) =>
    row.forEach((own, x) => {
      const share =
        own ?? around.map(([down, across]) => rows[y + down]?.[x + across]).find(Number.isFinite);
      if (share === undefined) return;
      const place = ((share - least) / (most - least || 1)) * (VIRIDIS.length - 1) * 0.9999;
      const [from, to] = VIRIDIS.slice(Math.floor(place));
      image.data.set(
        [...from.map((part, c) => part + (to[c] - part) * (place % 1)), 255],
        4 * (y * row.length + x),
      );
    }),
  );
  const canvas = html("canvas", { width: image.width, height: image.height });
  canvas.getContext("2d").putImageData(image, 0, 0);
  return canvas.toDataURL();
}
