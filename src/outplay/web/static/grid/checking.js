// Colouring cells by hand, checking them, and counting the patterns of that size.

import { Refusal } from "../shared/api.js";
import { outplay } from "../shared/command.js";
import { $, ARROWS, fill, html, set } from "../shared/dom.js";
import { FileInput, start } from "../shared/file.js";
import { count, number } from "../shared/format.js";
import { watch } from "../shared/inputs.js";
import { Panel } from "../shared/panel.js";
import { Question } from "../shared/question.js";
import { figures, howRead } from "../shared/show.js";
import { JSON_FILE, PICTURES, TABLE } from "../shared/takeaway.js";
import { ink } from "./cells.js";
import { showClashes } from "./clashes.js";

const MOST_CELLS = 2500;
const MOST_LISTED = 100_000;

const panel = new Panel($("#check"));
const resizer = new Panel($("#resize"));
const counter = new Panel($("#count"), $("#check"));
const text = new FileInput($("[data-field=grid]"));
const cells = $("#editor .cells");
const rules = () => panel.values("window", "colours", "torus", "turns", "distance");
const sizeOf = (lines) => `${lines.length}x${lines[0].length}`;
const write = (lines) => text.write(`${lines.join("\n")}\n`);

const checking = new Question({
  panel,
  route: "grid/check",
  inputs: () => text.upload && { grid: text.upload, ...rules() },
  views: [$("#editor .boxes"), $("#verdict"), $("#clashes"), $("#grid-read")],
  command: ({ grid, ...asked }) => outplay("grid check", [grid], asked),
  saves: {
    into: $("#checked .takeaway"),
    name: "clashes",
    files: { ...TABLE, ...JSON_FILE, ...PICTURES },
    checkable: true,
  },
  show(checked) {
    showClashes(checked);
    fill($("#grid-read"), howRead(checked));
  },
});

const counting = new Question({
  panel: counter,
  route: "grid/count",
  search: true,
  inputs() {
    const lines = linesNow();
    const asked = { ...rules(), ...counter.values("symmetry", "time_limit") };
    return lines && { size: sizeOf(lines), ...asked, list_up_to: MOST_LISTED };
  },
  views: [$("#count .answer")],
  command: (asked) => outplay("grid count", [], { ...asked, list_up_to: null }),
  saves: ({ patterns }) => ({
    into: $("#count .takeaway"),
    name: "count",
    files: patterns?.length ? { ...TABLE, ...JSON_FILE, ...PICTURES } : JSON_FILE,
  }),
  show(found) {
    const exact = BigInt(found.exact).toLocaleString("en");
    const unfinished = found.count === null;
    const shown = {
      [`Patterns of ${found.size}`]: unfinished ? `${exact} to ${number(found.upper)}` : exact,
    };
    if (found.up_to_symmetry !== null) {
      shown["Up to symmetry"] = number(found.up_to_symmetry);
      shown["With colours renamed too"] = number(found.up_to_symmetry_and_colours);
    }
    const bounded = "The count did not finish; the true one is within these bounds.";
    fill($("#count .answer"), figures(shown), unfinished && html("p", { class: "hint" }, bounded));
  },
});

/** The grid on screen, or null. Bare digits, as the editor writes them, need no reading. */
function linesNow() {
  const lines = text.text.value.trim().split("\n");
  const bare = lines.every((line) => /^\d+$/.test(line) && line.length === lines[0].length);
  const small = lines.length * lines[0].length <= MOST_CELLS;
  return checking.answer?.grid ?? (bare && small ? lines : null);
}

const linesOnceRead = async () => linesNow() ?? (await checking.current())?.grid;

async function recolour(row, column) {
  const lines = await linesOnceRead();
  if (!lines?.[row]?.[column]) return;
  const next = (parseInt(lines[row][column], 36) + 1) % (Number(rules().colours) || 2);
  write(lines.with(row, [...lines[row]].with(column, next.toString(36)).join("")));
}

/** Keep the cells that still fit. */
async function resize() {
  const { size = "" } = resizer.values("size");
  const [rows, columns = rows, ...more] = size.split(/[x×*]/i).map(Number);
  const whole = [rows, columns].every((side) => Number.isInteger(side) && side > 0);
  if (more.length || !whole || rows * columns > MOST_CELLS) {
    const error = `Give rows and columns, such as 4x5, with at most ${count(MOST_CELLS, "cell")}.`;
    throw new Refusal({ error, field: "size" });
  }
  const lines = text.upload ? await linesOnceRead() : [];
  if (!lines) throw new Refusal({ error: "Mend or clear the grid’s text first.", field: "size" });
  const line = (_, row) => (lines[row] ?? "").padEnd(columns, "0").slice(0, columns);
  write(Array.from({ length: rows }, line));
}

function showCells() {
  const lines = linesNow();
  if (!lines || cells.dataset.shown === String(lines)) return;
  cells.dataset.shown = lines;
  const [rows, columns] = [lines.length, lines[0].length];
  if (cells.dataset.size !== sizeOf(lines)) {
    cells.dataset.size = sizeOf(lines);
    fill(
      cells,
      Array.from({ length: rows * columns }, (_, index) =>
        cell(Math.floor(index / columns), index % columns, rows, columns),
      ),
    );
    set(cells, { style: { gridTemplateColumns: `repeat(${columns}, minmax(0, 1fr))` } });
    set($("#editor"), {
      style: {
        aspectRatio: columns / rows,
        maxWidth: `${Math.min(7 * columns, (28 * columns) / rows)}rem`,
      },
    });
  }
  [...lines.join("")].forEach((symbol, index) => {
    const label = `Row ${Math.floor(index / columns)}, column ${index % columns}: colour ${symbol}`;
    set(cells.children[index], { "aria-label": label, style: { background: ink(symbol) } });
  });
}

function cell(row, column, rows, columns) {
  const onkeydown = (event) => {
    const [across, down] = ARROWS[event.key] ?? [];
    if (down === undefined) return;
    event.preventDefault();
    const [toRow, toColumn] = [row + down, column + across];
    if (toRow >= 0 && toRow < rows && toColumn >= 0 && toColumn < columns)
      cells.children[toRow * columns + toColumn].focus();
  };
  const onfocus = ({ target }) => {
    $("[tabindex='0']", cells).tabIndex = -1;
    target.tabIndex = 0;
  };
  return html("button", {
    type: "button",
    tabindex: row || column ? -1 : 0,
    "data-repeats": true,
    onkeydown,
    onfocus,
    onclick: () => recolour(row, column),
  });
}

watch(() => {
  showCells();
  set(cells, { "data-stale": !linesNow() });
});
panel.onsubmit(() => checking.current());
resizer.onsubmit(() => resizer.attempt(resize));
counter.onsubmit(() => linesOnceRead().then(() => counting.ask()));

await start();
