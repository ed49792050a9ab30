// Drawing grids, which are lines of text with a symbol for each cell.

import { html } from "../shared/dom.js";

/** The colours that a camera tells apart, as they are printed. */
const INKS = ["#fff", "#000", "#f00", "#0ff", "#00f", "#ff0", "#0f0", "#f0f"];

/** A print is ink on paper, in the light theme and the dark. */
export function ink(symbol) {
  const colour = parseInt(symbol, 36);
  return Number.isNaN(colour) ? "#9aa5b1" : (INKS[colour] ?? `hsl(${colour * 137} 45% 62%)`);
}

/** "4x5" as [4, 5]. */
export const sides = (size) => size.split("x").map(Number);

/** One pixel for each cell: the style sheet scales it. */
export function paint(lines) {
  const canvas = html("canvas", { width: lines[0].length, height: lines.length });
  const context = canvas.getContext("2d");
  lines.forEach((line, row) =>
    [...line].forEach((symbol, column) => {
      context.fillStyle = ink(symbol);
      context.fillRect(column, row, 1, 1);
    }),
  );
  return canvas;
}

/** The style that lays a box over a block of cells, in a grid of `rows` and `columns`. */
export function over([row, column], [height, width], [rows, columns]) {
  const part = (cells, all) => `${(100 * cells) / all}%`;
  return {
    top: part(row, rows),
    left: part(column, columns),
    height: part(height, rows),
    width: part(width, columns),
  };
}

export function picture(blob, alt) {
  const src = URL.createObjectURL(blob);
  return html("img", { src, alt, onload: () => URL.revokeObjectURL(src) });
}
