// A heat map as a picture.

import { html } from "../shared/dom.js";

const VIRIDIS = [
  [68, 1, 84],
  [59, 82, 139],
  [33, 145, 140],
  [94, 201, 98],
  [253, 231, 37],
];

export const HEAT_RAMP = `linear-gradient(90deg, ${VIRIDIS.map((stop) => `rgb(${stop})`)})`;

/** Points just off the board take a neighbour's colour, so that the clipped edge is clean. */
export function heatPicture(rows, [least, most]) {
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
