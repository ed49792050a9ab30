// Colouring cells by hand, with the clashes lit up.

import { coalesced, post } from "../shared/api.js";
import { outplay } from "../shared/command.js";
import { $, $$, ARROWS, fill, html, set } from "../shared/dom.js";
import { FileInput } from "../shared/file.js";
import { count, number } from "../shared/format.js";
import { Panel } from "../shared/panel.js";
import { badge, figures, howRead, rejectedRows } from "../shared/show.js";
import { ink, over, paint, sides } from "./cells.js";

const OPENING = ["0000", "0110", "0100", "0000"];
const LISTED_CLASHES = 26;
const MOST_TYPED_CELLS = 1e6;

const panel = new Panel($("#check"));
const counting = new Panel($("#count"), $("#check"));
const text = new FileInput($("[data-field=grid]"), () => check());
const [cells, boxes] = [html("div", { class: "cells" }), html("div", { class: "boxes" })];
const rules = () => panel.values("window", "colours", "torus", "turns");
const size = () => [lines.length, lines[0].length];

let lines = OPENING;

const check = coalesced(async () => {
  const grid = text.upload;
  const checked = await panel.attempt(() => post("grid/check", { grid, ...rules() }));
  for (const part of [boxes, $("#verdict"), $("#clashes")])
    part.classList.toggle("stale", !checked);
  if (!checked || grid !== text.upload) return;
  lines = checked.grid;
  $("[name=size]", panel.root).value = checked.size;
  panel.command(outplay("grid check", [grid], rules()));
  showCells();
  showClashes(checked);
});

function edit(changed) {
  lines = changed;
  text.write(`${lines.join("\n")}\n`);
  return check();
}

function recolour(row, column) {
  const next = ((parseInt(lines[row][column], 36) + 1) % (Number(rules().colours) || 2)).toString(
    36,
  );
  edit(lines.with(row, [...lines[row]].with(column, next).join("")));
  showCells();
}

function resize(typed) {
  const [rows, columns = rows] = typed.split(/[x×*]/i).map(Number);
  if (
    ![rows, columns].every((side) => Number.isInteger(side) && side > 0) ||
    rows * columns > MOST_TYPED_CELLS
  ) {
    const message = `size must be ROWSxCOLUMNS, such as 4x5, and small enough to edit, not '${typed}'`;
    return panel.showError({ message, field: "size" });
  }
  text.write(
    Array.from(
      { length: rows },
      (_, row) => `${(lines[row] ?? "").padEnd(columns, "0").slice(0, columns)}\n`,
    ).join(""),
  );
  return check();
}

function showCells() {
  const [rows, columns] = size();
  if (cells.dataset.size !== String(size())) {
    cells.dataset.size = size();
    fill(
      cells,
      Array.from({ length: rows * columns }, (_, index) =>
        cell(Math.floor(index / columns), index % columns),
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

function cell(row, column) {
  const onkeydown = (event) => {
    const [across, down] = ARROWS[event.key] ?? [];
    if (down === undefined) return;
    event.preventDefault();
    if (lines[row + down]?.[column + across])
      cells.children[(row + down) * size()[1] + column + across].focus();
  };
  const onfocus = ({ target }) => {
    $("[tabindex='0']", cells).tabIndex = -1;
    target.tabIndex = 0;
  };
  return html("button", {
    type: "button",
    tabindex: row || column ? -1 : 0,
    onkeydown,
    onfocus,
    onclick: () => recolour(row, column),
  });
}

function showClashes(checked) {
  const letter = (index) => (index < LISTED_CLASHES ? String.fromCharCode(65 + index) : "");
  const tint = (index) => `tint-${[5, 0, 2, 3, 1][index % 5]}`;
  const wraps = [0, 1].flatMap((up) => [0, 1].map((left) => [up * size()[0], left * size()[1]]));
  const outline = ({ row, column }, index) =>
    wraps.map(([up, left]) => {
      const [height, width] = sides(checked.window);
      const style = over([row - up, column - left], [height, width], size());
      const seen = row + height > up && column + width > left;
      return (
        seen &&
        html(
          "div",
          { class: `clash ${tint(index)}`, "data-clash": index, style },
          html("span", {}, letter(index)),
        )
      );
    });
  const single = (index) => () => {
    for (const box of $$(".clash"))
      box.hidden = index !== null && box.dataset.clash !== String(index);
  };
  const chip = (clash, index) => {
    const events = {
      onpointerenter: single(index),
      onfocus: single(index),
      onpointerleave: single(null),
      onblur: single(null),
    };
    const words =
      clash.places.length > 1 ? count(clash.places.length, "place") : "like its own turn";
    return html(
      "span",
      { class: `chip ${tint(index)}`, tabindex: 0, ...events },
      paint(clash.window),
      `${letter(index)}: ${words}`,
    );
  };
  fill(
    boxes,
    checked.clashes.map((clash, index) => clash.places.map((place) => outline(place, index))),
  );
  fill(
    $("#clashes"),
    checked.clashes.slice(0, LISTED_CLASHES).map(chip),
    rejectedRows(checked.rejected),
    checked.rejected.length > 0 && howRead(checked),
  );
  const clashes = `${checked.complete ? "" : "at least "}${count(checked.clashes.length, "clash", "clashes")}`;
  fill(
    $("#verdict"),
    figures({ "Different windows": `${number(checked.distinct)} of ${number(checked.windows)}` }),
    checked.valid ? badge("Every window tells its place", "good") : badge(clashes, "bad"),
  );
}

counting.onsubmit(async () => {
  const asked = { size: size().join("x"), ...rules() };
  counting.command(outplay("grid count", [], asked));
  fill($(".answer", counting.root));
  const found = await counting.search("grid/count", asked);
  if (!found) return;
  const exactly = (many) => BigInt(many).toLocaleString("en");
  const words =
    found.count === null
      ? `${exactly(found.exact)} to ${number(found.upper)}`
      : exactly(found.exact);
  const stopped =
    found.count === null &&
    html("p", { class: "hint" }, "The count did not finish; the true one is within these bounds.");
  fill($(".answer", counting.root), figures({ [`Patterns of ${asked.size}`]: words }), stopped);
});

export function start() {
  fill($("#editor"), cells, boxes);
  panel.onsubmit(check);
  panel.root.addEventListener("change", ({ target }) => {
    if (target.name === "size") resize(target.value.trim());
    else if (target.name) check();
  });
  return edit(OPENING);
}
