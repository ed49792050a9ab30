// The drawing of a board: its cells, its heat map and the sites that can be dragged.

import { ARROWS, fill, set, svg } from "../shared/dom.js";
import { percent } from "../shared/format.js";
import { heatPicture } from "./heat.js";
import { RADIUS, apart, uncrowded } from "./layout.js";

const SIDE = 600;
const MARGIN = 22;
const RIM = RADIUS + 3;
const KEY_RUN = 500;
const LABELLED_SITES = 16;
const LONGEST_CAPTION = 18;

const stepped = (spot, { key, shiftKey }) =>
  spot.map((value, axis) => value + ARROWS[key][axis] * (shiftKey ? 1.5 : 12));

export class BoardView {
  #actions = {};
  #points = [];
  #wanted = null;
  #aim = [0, 0];
  #visited = -1;
  #bounds = [0, 0, 1, 1];
  #ground = svg("path", { class: "ground" });
  #clip = svg("path", { "clip-rule": "evenodd" });
  #heat = svg("image", { "clip-path": "url(#on-board)", preserveAspectRatio: "none" });
  #cells = svg("g");
  #labels = svg("g", { "aria-hidden": "true" });
  #sites = svg("g");
  #hint = svg("g", { class: "hint-mark" });
  #cross = svg(
    "g",
    { class: "cross", tabindex: 0, role: "application", "aria-label": "Your move" },
    svg("circle", { r: RADIUS }),
    svg("path", { d: "M-22,0H22M0,-22V22" }),
  );
  /** The layers that show an answer. */
  heat = svg("g", {}, this.#heat);
  position = svg("g", {}, this.#cells, this.#labels, this.#sites);

  constructor(root) {
    this.root = root;
    const clip = svg("clipPath", { id: "on-board" }, this.#clip);
    fill(root, clip, this.#ground, this.heat, this.position, this.#hint, this.#cross);
    this.#ground.addEventListener("click", (event) => {
      if (event.detail <= 1) this.#place(this.#pointAt(event));
    });
    this.#cross.addEventListener("keydown", (event) => this.#steer(event));
  }

  /**
   * The board is to "edit", "play" or "look" at. Its `actions` get points of the plane and the
   * sites' indexes: `place(point, beside)`, and to edit also `move`, `remove` and `choose`.
   */
  use(use, actions = {}) {
    this.#actions = actions;
    if (this.root.dataset.use === use) return;
    this.root.dataset.use = use;
    for (const handle of this.#sites.children) set(handle, { tabindex: actions.move ? 0 : null });
  }

  #place(point) {
    const [x, y] = this.#toView(point);
    const gaps = this.#points.map(([u, v]) => Math.hypot(x - u, y - v));
    const least = Math.min(...gaps);
    this.#actions.place?.(point, least <= RIM ? gaps.indexOf(least) : null);
  }

  #steer(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key in ARROWS) this.#aimAt(stepped(this.#aim, event));
    else if (event.key.toLowerCase() === "n" && this.#points.length) {
      this.#visited = (this.#visited + 1) % this.#points.length;
      this.#aimAt(this.#points[this.#visited]);
    } else if (!["Enter", " "].includes(event.key)) return;
    else if (!event.repeat) this.#place(this.#toPlane(this.#aim));
    event.preventDefault();
  }

  #aimAt(spot) {
    const far = this.#toView(this.fromBox([1, 0]));
    this.#aim = spot.map((value, axis) => Math.min(Math.max(value, 0), far[axis]));
    const [across, down] = this.#aim.map((value, axis) => percent(value / far[axis], 0));
    const label = `Your move, ${across} across and ${down} down`;
    set(this.#cross, { transform: `translate(${this.#aim})`, "aria-label": label });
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

  /** The point at a place in the board's box, from 0 to 1 each way. */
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
    this.#aimAt([width / 2, height / 2]);
  }

  /** Each of `sites` has `at`, `point`, `cell`, `share`, `number`, `name`, `caption` and `tint`. */
  showSites(sites) {
    const handles = this.#sites.children;
    while (handles.length > sites.length) {
      if (this.#sites.lastChild === document.activeElement) this.#wanted = sites.length - 1;
      this.#sites.lastChild.remove();
    }
    this.#points = sites.map((site) => this.#toView(site.point));
    const spots = apart(this.#points, this.#toView(this.fromBox([1, 0]))[1]);
    sites.forEach(({ at, share, number, name, tint }, index) => {
      const handle = handles[index] ?? this.#addHandle(index);
      set(handle, {
        class: `site ${tint}`,
        transform: `translate(${spots[index].at})`,
        "aria-label": `${name}, at ${at.join(", ")}, takes ${percent(share)}`,
      });
      handle.lastChild.textContent = number;
    });
    const cell = (site) => svg("path", { class: `cell ${site.tint}`, d: this.#path(site.cell) });
    const labels = sites.map(({ share, caption }, index) => {
      const named = caption && caption.length <= LONGEST_CAPTION;
      return {
        share,
        at: spots[index].label,
        lines: [percent(share), ...(named ? [caption] : [])],
      };
    });
    const label = ({ at: [x, y], lines: [share, caption] }) =>
      svg(
        "text",
        { class: "share", x, y },
        share,
        caption && svg("tspan", { x, dy: "1.3em" }, caption),
      );
    labels.sort((a, b) => b.share - a.share);
    fill(this.#cells, sites.map(cell));
    fill(this.#labels, sites.length <= LABELLED_SITES && uncrowded(labels).map(label));
    if (this.#wanted !== null && handles[this.#wanted]) this.focus(this.#wanted);
  }

  #addHandle(index) {
    let held = {};
    const onkeydown = (event) => {
      if (["Delete", "Backspace"].includes(event.key)) {
        event.preventDefault();
        if (!event.repeat) this.#actions.remove?.(index);
      } else if (event.key in ARROWS) {
        event.preventDefault();
        // Keys may come faster than answers: each step goes on from the last that was asked for.
        const from = event.timeStamp - held.when < KEY_RUN ? held.spot : this.#points[index];
        held = { spot: stepped(from, event), when: event.timeStamp };
        this.#actions.move?.(index, this.#toPlane(held.spot));
      }
    };
    const handle = svg(
      "g",
      {
        tabindex: this.#actions.move ? 0 : null,
        role: "application",
        "aria-roledescription": "movable site",
        onkeydown,
        onpointerdown: ({ pointerId }) => handle.setPointerCapture(pointerId),
        onpointermove: (event) =>
          handle.hasPointerCapture(event.pointerId) &&
          this.#actions.move?.(index, this.#pointAt(event)),
        onfocus: () => this.#actions.choose?.(index),
      },
      svg("circle", { class: "reach", r: 2 * RADIUS }),
      svg("circle", { class: "dot", r: RADIUS }),
      svg("text"),
    );
    // An SVG element's touch-action is ignored by some browsers, which would scroll instead.
    handle.addEventListener("touchstart", (event) => event.preventDefault(), { passive: false });
    return this.#sites.appendChild(handle);
  }

  /** Give a site the keyboard, now or as soon as it is drawn. */
  focus(index) {
    const handle = this.#sites.children[index];
    this.#wanted = handle ? null : index;
    handle?.focus();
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
