// Names on a map: each whole, inside the frame, and clear of the markers and of the other names.

import { svg } from "../shared/dom.js";

const MARKER = 10;
const GAPS = [13, 30, 55, 90];
const WIDEST = 190;
const HALO = 2;
const SIDES = [
  [0, -1],
  [0, 1],
  [1, 0],
  [-1, 0],
  [1, -1],
  [-1, -1],
  [1, 1],
  [-1, 1],
];

const meet = (one, other) =>
  Math.abs(one.x - other.x) < one.across + other.across &&
  Math.abs(one.y - other.y) < one.down + other.down;

/**
 * Add to `picture` the names of the `sites`, each `{id, at}`, while there is room: the first have
 * the best places. `markers` are points to keep clear of.
 */
export function addLabels(picture, sites, markers, { width, height }) {
  const taken = markers.map(([x, y]) => ({ x, y, across: MARKER, down: MARKER }));
  const inside = ({ x, y, across, down }) =>
    x >= across && x <= width - across && y >= down && y <= height - down;
  for (const { id, at } of sites) {
    const text = wrapped(picture, id, Math.min(WIDEST, width / 2));
    const size = text.getBBox();
    const [across, down] = [size.width / 2 + HALO, size.height / 2];
    const beside = (gap) =>
      SIDES.map(([east, south]) => {
        const reach = east && south ? Math.max(MARKER + 1, gap * Math.SQRT1_2) : gap;
        const end = [at[0] + east * reach, at[1] + south * reach];
        return { x: end[0] + east * across, y: end[1] + south * down, across, down, gap, end };
      });
    const box = GAPS.flatMap(beside).find(
      (box) => inside(box) && !taken.some((other) => meet(box, other)),
    );
    if (!box) {
      text.remove();
      continue;
    }
    taken.push(box);
    text.setAttribute("transform", `translate(${box.x},${box.y - down - size.y})`);
    if (box.gap > GAPS[0]) picture.prepend(svg("path", { class: "lead", d: `M${at}L${box.end}` }));
  }
}

/** A text element in `picture`, broken between words so that it is about as wide as `most`. */
function wrapped(picture, name, most) {
  const text = picture.appendChild(svg("text"));
  let line = null;
  for (const word of name.split(/\s+/)) {
    const before = line?.textContent;
    if (line) line.textContent = `${before} ${word}`;
    if (line && line.getComputedTextLength() <= most) continue;
    if (line) line.textContent = `${before} `;
    line = text.appendChild(svg("tspan", { x: 0, dy: "1.15em" }, word));
  }
  return text;
}
