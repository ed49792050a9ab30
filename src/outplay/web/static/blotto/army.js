// An army over its castles, as columns that can be dragged.

import { fill, html, set } from "../shared/dom.js";
import { number } from "../shared/format.js";
import { legend } from "../shared/show.js";

const STEPS = { ArrowUp: 1, ArrowDown: -1, PageUp: 5, PageDown: -5 };
const NEIGHBOURS = { ArrowLeft: -1, ArrowRight: 1 };

const sum = (values) => values.reduce((total, value) => total + value, 0);

/** `total` in whole parts, as nearly in proportion to `weights` as can be. */
function apportion(total, weights) {
  const all = sum(weights);
  const exact = weights.map((weight) => (all ? (total * weight) / all : total / weights.length));
  const parts = exact.map(Math.floor);
  const neediest = [...parts.keys()].sort((one, other) => (exact[other] % 1) - (exact[one] % 1));
  for (const index of neediest.slice(0, total - sum(parts))) parts[index] += 1;
  return parts;
}

/** The army to start from: each castle's share is as its worth. */
export const proportional = ({ soldiers, castles }) => apportion(soldiers, castles);

export const fits = (counts, { soldiers, castles }) =>
  counts.length === castles.length && sum(counts) === soldiers;

/** It only draws. `onchange(counts)` tells the page where the user has moved the soldiers. */
export class Army {
  game = null;
  counts = [];
  #columns = [];
  #rival = null;
  #top = 1;

  constructor(root, onchange) {
    Object.assign(this, { root, onchange });
  }

  /** Lay out the castles. `average` is marked if given. */
  muster(game, counts) {
    const { castles, soldiers, average = null } = game;
    Object.assign(this, { game, soldiers, average });
    this.#rival = null;
    this.#columns = castles.map((worth, castle) => this.#column(worth, castle));
    this.key = html("div", { class: "spread" });
    fill(
      this.root,
      html(
        "div",
        { class: "castles" },
        this.#columns.map((column) => column.element),
      ),
      this.key,
    );
    this.show(counts);
  }

  show(counts, rescale = true) {
    this.counts = counts;
    const theirs = this.#rival?.battles.map((battle) => battle.rival_soldiers) ?? [];
    const tallest = Math.max(...counts, ...theirs, ...(this.average ?? []), 1);
    const roomy = Math.max(1.3 * tallest, (3.6 * this.soldiers) / counts.length);
    if (rescale || tallest > this.#top)
      this.#top = rescale ? Math.max(tallest, Math.min(this.soldiers, roomy)) : tallest;
    const height = (many) => `${(100 * many) / this.#top}%`;
    this.#columns.forEach(({ slider, ours, rival, mean, outcome }, castle) => {
      set(slider, { "aria-valuenow": counts[castle] });
      set(ours, { "data-count": counts[castle], style: { height: height(counts[castle]) } });
      set(rival, {
        hidden: !this.#rival,
        "data-count": theirs[castle],
        style: { height: height(theirs[castle] ?? 0) },
      });
      set(mean, { hidden: !this.average, style: { bottom: height(this.average?.[castle] ?? 0) } });
      outcome.textContent = this.#rival?.battles[castle].outcome ?? "";
      outcome.className = `outcome ${outcome.textContent}`;
    });
    const entries = [
      ["tint-0", "you"],
      this.#rival && ["tint-1", this.#rival.name],
      this.average && ["tint-ink line", "the field’s average"],
    ];
    fill(
      this.key,
      legend(entries.filter(Boolean)),
      html(
        "small",
        {},
        "Drag, or use ↑ and ↓: the rest make room. Shift with ← or → moves one soldier.",
      ),
    );
  }

  /** Set a rival beside the army: a match with the rival's `name`, or null. */
  face(rival) {
    this.#rival = rival;
    this.show(this.counts, false);
  }

  #change(counts, rescale) {
    const changed = String(counts) !== String(this.counts);
    this.show(counts, rescale);
    if (changed) this.onchange(counts);
  }

  /** `from`, with `wanted` soldiers at one castle and the rest shared as they were. */
  #sent(from, castle, wanted) {
    const many = from.length > 1 ? Math.max(0, Math.min(this.soldiers, wanted)) : this.soldiers;
    return apportion(this.soldiers - many, from.toSpliced(castle, 1)).toSpliced(castle, 0, many);
  }

  #onkey(event, castle) {
    const { counts } = this;
    const neighbour = castle + NEIGHBOURS[event.key];
    if (event.key in STEPS)
      this.#change(this.#sent(counts, castle, counts[castle] + STEPS[event.key]));
    else if (neighbour in counts) {
      const moved = event.shiftKey && counts[castle] > 0 ? 1 : 0;
      this.#change(
        counts.with(castle, counts[castle] - moved).with(neighbour, counts[neighbour] + moved),
      );
      this.#columns[neighbour].slider.focus();
    } else return;
    event.preventDefault();
  }

  #column(worth, castle) {
    const [ours, rival, mean, outcome] = ["bar tint-0", "bar tint-1", "mean", "outcome"].map(
      (kind) => html("span", { class: kind }),
    );
    let start = null;
    const drag = ({ clientY, pointerId }) => {
      if (!slider.hasPointerCapture(pointerId)) return;
      const { bottom, height } = slider.getBoundingClientRect();
      this.#change(
        this.#sent(start.counts, castle, Math.round(((bottom - clientY) / height) * start.top)),
        false,
      );
    };
    const slider = html(
      "div",
      {
        role: "slider",
        tabindex: 0,
        "aria-label": `Castle ${castle + 1}, worth ${number(worth)}`,
        "aria-orientation": "vertical",
        "aria-valuemin": 0,
        "aria-valuemax": this.soldiers,
        onkeydown: (event) => this.#onkey(event, castle),
        onpointerdown: (event) => {
          start = { counts: this.counts, top: this.#top };
          slider.setPointerCapture(event.pointerId);
          drag(event);
        },
        onpointermove: drag,
        onlostpointercapture: () => this.show(this.counts),
      },
      ours,
      rival,
      mean,
    );
    const element = html(
      "div",
      { class: "castle" },
      slider,
      html("span", { class: "worth", title: "Its worth" }, number(worth, 3)),
      outcome,
    );
    return { element, slider, ours, rival, mean, outcome };
  }
}
