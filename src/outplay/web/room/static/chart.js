// Bars for the projector. `ticks` and `line` are placed from 0 (left) to 1; `dots` go with `bars`.

import { html, svg } from "./dom.js";

const [WIDTH, HEIGHT, SIDE, TOP, FOOT] = [640, 270, 30, 34, 30];

export function chart({ title, bars, ticks, line, dots = [] }) {
  const most = Math.max(...bars, ...dots, 1);
  const x = (place) => SIDE + place * (WIDTH - 2 * SIDE);
  const y = (value) => HEIGHT - FOOT - (value / most) * (HEIGHT - FOOT - TOP - 18);
  const width = (WIDTH - 2 * SIDE) / bars.length;
  const middle = (n) => x((n + 0.5) / bars.length);
  const text = (across, down, words, more) =>
    svg("text", { x: across, y: down, ...more }, String(words));
  const anchor = (place) => (place < 0.15 ? "start" : place > 0.85 ? "end" : "middle");
  const figures = dots.length ? dots : bars;
  const drawing = svg(
    "svg",
    {
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      role: "img",
      "aria-label": `${title}: ${figures.join(", ")}`,
    },
    bars.map((value, n) =>
      svg("rect", {
        x: middle(n) - 0.45 * width,
        y: y(value),
        width: 0.9 * width,
        height: y(0) - y(value),
      }),
    ),
    svg("path", { d: `M${x(0)} ${y(0)}H${x(1)}`, class: "axis" }),
    line && [
      svg("path", { d: `M${x(line[0])} ${y(0)}V${TOP - 8}`, class: "target" }),
      text(x(line[0]), TOP - 14, line[1], { class: `target ${anchor(line[0])}` }),
    ],
    dots.map((value, n) => svg("circle", { cx: middle(n), cy: y(value), r: 6 })),
    figures.map(
      (value, n) => value > 0 && text(middle(n), y(value) - 10, value, { class: "figure" }),
    ),
    ticks.map(([place, words]) =>
      text(x(place), HEIGHT - 6, words, { class: words.length > 5 && `figure ${anchor(place)}` }),
    ),
  );
  return html("figure", {}, html("figcaption", {}, title), drawing);
}
