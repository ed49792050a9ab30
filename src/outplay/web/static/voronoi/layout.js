// Where to draw sites and their labels, so that none hides another. Points are the drawing's.

export const RADIUS = 14;

const TOUCHING = 2;
const LETTER = 10;
const LINE = 20;

/** For each point, `at` and `label`. Those that all but coincide are set round their place. */
export function apart(points, height) {
  const piles = new Map();
  points.forEach(([x, y], index) => {
    const first = points.findIndex(([u, v]) => Math.hypot(x - u, y - v) < TOUCHING);
    piles.set(first, [...(piles.get(first) ?? []), index]);
  });
  const spots = points.map(([x, y]) => ({
    at: [x, y],
    label: [x, y + (y > height - 40 ? -2 : 2) * RADIUS],
  }));
  for (const pile of [...piles.values()].filter(({ length }) => length > 1)) {
    const mean = (axis) => pile.reduce((sum, index) => sum + points[index][axis], 0) / pile.length;
    const [x, y] = [mean(0), mean(1)];
    const bearing = (index) => Math.atan2(points[index][1] - y, points[index][0] - x);
    const ring = Math.min(RADIUS / Math.sin(Math.PI / pile.length), 4 * RADIUS);
    pile.sort((a, b) => bearing(a) - bearing(b));
    pile.forEach((index, place) => {
      const angle = bearing(pile[0]) + (2 * Math.PI * place) / pile.length;
      const out = (across, down) => [x + across * Math.cos(angle), y + down * Math.sin(angle)];
      spots[index] = { at: out(ring, ring), label: out(ring + 3.2 * RADIUS, ring + 2 * RADIUS) };
    });
  }
  return spots;
}

/** Those `labels` that have room, in order. Each has `at`, its first line's middle, and `lines`. */
export function uncrowded(labels) {
  const box = ({ at: [x, y], lines }) => {
    const half = (LETTER * Math.max(...lines.map((line) => line.length))) / 2;
    return { left: x - half, right: x + half, top: y, bottom: y + LINE * lines.length };
  };
  const meet = (a, b) =>
    a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  const kept = [];
  for (const label of labels) {
    if (!kept.some((other) => meet(box(label), box(other)))) kept.push(label);
  }
  return kept;
}
