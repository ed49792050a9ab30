// The preview of a print, and finding where in it a piece or a picture is from.

import { post } from "../shared/api.js";
import { outplay } from "../shared/command.js";
import { $, fill, html, set } from "../shared/dom.js";
import { FileInput, start } from "../shared/file.js";
import { count, number } from "../shared/format.js";
import { watch } from "../shared/inputs.js";
import { once } from "../shared/once.js";
import { Panel } from "../shared/panel.js";
import { Question } from "../shared/question.js";
import { badge, figures, howRead } from "../shared/show.js";
import { JSON_FILE, PICTURES, TABLE } from "../shared/takeaway.js";
import { over, picture, sides } from "./cells.js";
import { describing, inUse, printer, printing } from "./pattern.js";

const SHOWN_SIDE = 96;
const PICTURED_SIDE = 24;

const panel = new Panel($("#locate"), $("#print"));
const piece = new FileInput($("[data-field=piece]"));
const camera = new FileInput($("[data-field=camera]"));
const png = (base64) => new Blob([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))]);
const anywhere = (about) => sides(about.size).map((side) => Math.random() * side);
const isFound = (located) => located?.status === "found";

/** A block of up to `wanted` cells of a part, as nearly about `middle` as fits. */
function blockAbout(middle, wanted, { size, row = 0, column = 0 }) {
  const [first, all] = [[Number(row), Number(column)], sides(size)];
  const kept = all.map((side, axis) => Math.min(side, wanted[axis]));
  const corner = first.map((least, axis) => {
    const centred = Math.round(middle[axis] - kept[axis] / 2);
    return Math.max(least, Math.min(least + all[axis] - kept[axis], centred));
  });
  return { row: corner[0], column: corner[1], size: kept.join("x") };
}

const locating = new Question({
  panel,
  route: "grid/locate",
  after: describing,
  inputs() {
    const given = { piece: piece.upload, camera: camera.upload, ...printer.values("cell") };
    return describing.answer && piece.upload && { ...inUse(), ...given };
  },
  views: [$("#locate .answer")],
  command: ({ pattern, piece, ...asked }) => outplay("grid locate", [pattern, piece], asked),
  saves: (located) => ({
    into: $("#locate .takeaway"),
    name: "place",
    files: {
      ...(located.image_points?.length && TABLE),
      ...JSON_FILE,
      ...(isFound(located) && PICTURES),
    },
    checkable: isFound(located),
  }),
  show(located, { piece: { blob } }) {
    const photo = /^image\/(jpeg|png|webp)$/.test(blob.type) && picture(blob, "The picture");
    const refusal = html("p", { class: "hint" }, badge(located.status, "bad"), " ", located.reason);
    fill(
      $("#locate .answer"),
      photo,
      isFound(located) ? place(located) : refusal,
      howRead(located),
    );
  },
});

function place({ row, column, turn, mended, unread, image_points, rotation, translation, rms }) {
  const listed = (parts) => parts.map((part) => number(part, 5)).join(", ");
  const words = [
    `${count(mended, "cell")} mended, ${number(unread)} unread.`,
    !image_points && " Try changing a cell, or writing ? for one.",
    rotation && ` Rotation (${listed(rotation)}), translation (${listed(translation)}) mm;`,
    rotation && ` rms ${rms.toFixed(3)} px.`,
  ];
  return [
    figures({ Row: number(row), Column: number(column), Turned: `${90 * turn}°` }, "plain"),
    html("p", { class: "hint" }, words),
  ];
}

/** What the preview shows: the print, or the part of a large one where the piece is. */
function shownBlock() {
  const part = printing.answer && { ...printing.answer, ...printer.values("row", "column") };
  const whole = part ?? (printing.refused ? describing.answer : null);
  const middle = isFound(locating.answer) ? [locating.answer.row, locating.answer.column] : [0, 0];
  return whole && blockAbout(middle, [SHOWN_SIDE, SHOWN_SIDE], whole);
}

const previewing = new Question({
  panel: printer,
  route: "grid/draw",
  optional: true,
  after: printing,
  inputs() {
    const block = shownBlock();
    return block && { ...inUse(), ...block, ...printer.values("style"), preview: true };
  },
  views: [$("#shown")],
  show({ preview }, { row, column, size }) {
    const [rows, columns] = sides(size);
    $("#preview img").replaceWith(picture(png(preview), "The pattern, as it is printed"));
    const style = { maxWidth: `${(38 * columns) / rows}rem`, aspectRatio: columns / rows };
    set($("#preview"), { hidden: false, style });
    const part = `The ${size} cells from row ${number(row)}, column ${number(column)} are shown. `;
    fill($("#about"), size !== describing.answer?.size && part, "Click to cut a piece.");
  },
});

function outlinePiece() {
  const [box, located, block] = [$("#preview .found"), locating.answer, shownBlock()];
  box.hidden = !(isFound(located) && previewing.answer);
  if (box.hidden) return;
  const size = [located.piece.length, located.piece[0].length];
  const corner = [located.row - block.row, located.column - block.column];
  set(box, { style: over(corner, located.turn % 2 ? size.reverse() : size, sides(block.size)) });
}

/** Do `work` with the description of the pattern on screen, if there is one. */
const withPattern = (work) =>
  panel.attempt(async () => {
    const about = await describing.current();
    if (about) await work(about);
  });

async function cut(about, middle = anywhere(about)) {
  const wanted = sides(about.window).map((side) => side + 2);
  const { grid } = await post("grid/draw", { ...inUse(), ...blockAbout(middle, wanted, about) });
  piece.write(`${grid.join("\n")}\n`);
}

/** A print of some part, tilted and dimmed as a camera might see it. */
async function photograph(about) {
  const block = blockAbout(anywhere(about), [PICTURED_SIDE, PICTURED_SIDE], about);
  const { preview } = await post("grid/draw", { ...inUse(), ...block, preview: true });
  const print = await createImageBitmap(png(preview));
  const canvas = html("canvas", { width: 640, height: 420 });
  const context = canvas.getContext("2d");
  context.fillStyle = "#d8d4ca";
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.globalCompositeOperation = "multiply";
  context.setTransform(1, 0, 0.15, 0.85, canvas.width / 2, canvas.height / 2);
  context.rotate(Math.random() - 0.5);
  const [width, height] = [800, (800 * print.height) / print.width];
  context.drawImage(print, -width / 2, -height / 2, width, height);
  const type = "image/jpeg";
  const blob = await new Promise((made) => canvas.toBlob(made, type));
  await piece.take([new File([blob], "picture.jpg", { type })]);
}

watch(outlinePiece);
panel.onsubmit(() => locating.current());
set($("#cut"), { onclick: once(() => withPattern(cut)) });
set($("#photograph"), { onclick: once(() => withPattern(photograph)) });
$("#preview").addEventListener("click", ({ offsetX, offsetY, target }) => {
  if (!previewing.answer) return;
  const { row, column, size } = shownBlock();
  const [rows, columns] = sides(size);
  const down = (rows * offsetY) / target.clientHeight;
  const across = (columns * offsetX) / target.clientWidth;
  withPattern((about) => cut(about, [row + down, column + across]));
});

await start();
