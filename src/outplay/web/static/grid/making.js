// Making a pattern, printing it, and finding where a piece or a picture is from.

import { coalesced, post, postForFile } from "../shared/api.js";
import { outplay } from "../shared/command.js";
import { $, $$, fill, html, save, set } from "../shared/dom.js";
import { FileInput } from "../shared/file.js";
import { count, number } from "../shared/format.js";
import { Panel } from "../shared/panel.js";
import { badge, figures, howRead } from "../shared/show.js";
import { over, paint, sides } from "./cells.js";

const SHOWN_SIDE = 96;
const PICTURED_SIDE = 24;

const making = new Panel($("#make"));
const printing = new Panel($("#print"));
const locating = new Panel($("#locate"));
const pattern = new FileInput($("[data-field=pattern]"), () => open());
const piece = new FileInput($("[data-field=piece]"), () => locate());

let about = null;
let view = null;

/** A recipe knows its rules. A grid takes its colours from the form. */
const rules = () =>
  pattern.name.endsWith(".json") ? {} : making.values("colours", "turns", "torus");
const ask = (route, more, send = post) =>
  send(`grid/${route}`, { pattern: pattern.upload, ...rules(), ...more });

/** The corner and the size of a block of up to `wanted` cells, as nearly about `middle` as fits. */
function blockAbout(middle, wanted) {
  const size = sides(about.size).map((side, axis) => Math.min(side, wanted[axis]));
  const corner = sides(about.size).map((side, axis) =>
    Math.max(0, Math.min(side - size[axis], Math.round(middle[axis] - size[axis] / 2))),
  );
  return { corner, size, asked: { row: corner[0], column: corner[1], size: size.join("x") } };
}

const anywhere = () => sides(about.size).map((side) => Math.random() * side);

async function make() {
  const asked = making.values(
    "size",
    "window",
    "colours",
    "torus",
    "turns",
    "distance",
    "time_limit",
  );
  making.command(outplay("grid make", [], { ...asked, out: "pattern.json" }));
  const made = await making.search("grid/make", asked);
  if (!made) return;
  const words = made.recipe
    ? `A ${made.window} window, by ${made.method}; checked: ${made.checked}.`
    : made.reason;
  fill(
    $(".answer", making.root),
    html("p", { class: "hint" }, badge(made.status, made.recipe ? "good" : "bad"), " ", words),
  );
  if (!made.recipe) return;
  await pattern.hold(new Blob([made.recipe]), "pattern.json");
  await open();
}

async function open() {
  const described = await locating.attempt(() => ask("describe"));
  if (!described) return;
  about = described;
  showPrintCommand("pdf");
  await cut(sides(about.size).map((side) => side * 0.4));
}

async function showAbout(middle) {
  const block = blockAbout(middle, [SHOWN_SIDE, SHOWN_SIDE]);
  paint((await ask("draw", block.asked)).grid, $("#preview canvas"));
  view = block;
  const part =
    block.asked.size === about.size
      ? ""
      : ` The part from row ${number(block.corner[0])}, column ${number(block.corner[1])} is shown.`;
  $("#about").textContent =
    `${about.size} cells, with a ${about.window} window.${part} Click to cut a piece.`;
  set($("#preview"), { style: { maxWidth: `${(34 * block.size[1]) / block.size[0]}rem` } });
}

function cut(middle) {
  return locating
    .attempt(async () => {
      const { grid } = await ask(
        "draw",
        blockAbout(
          middle,
          sides(about.window).map((side) => side + 2),
        ).asked,
      );
      piece.write(`${grid.join("\n")}\n`);
    })
    .then(locate);
}

/** A print of some part, tilted and dimmed as a camera might see it. */
async function photograph() {
  const { asked } = blockAbout(anywhere(), [PICTURED_SIDE, PICTURED_SIDE]);
  const print = await createImageBitmap(await ask("print", { ...asked, kind: "png" }, postForFile));
  const canvas = html("canvas", { width: 640, height: 420 });
  const context = canvas.getContext("2d");
  context.fillStyle = "#d8d4ca";
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.globalCompositeOperation = "multiply";
  context.setTransform(1, 0, 0.15, 0.85, canvas.width / 2, canvas.height / 2);
  context.rotate(Math.random() - 0.5);
  const [width, height] = [800, (800 * print.height) / print.width];
  context.drawImage(print, -width / 2, -height / 2, width, height);
  await piece.hold(await new Promise((made) => canvas.toBlob(made, "image/jpeg")), "picture.jpg");
}

const locate = coalesced(async () => {
  const [box, answer, upload] = [$("#preview .found"), $(".answer", locating.root), piece.upload];
  if (!upload || !about) return;
  const found = await locating.attempt(async () => {
    const located = await ask("locate", { piece: upload });
    await showAbout(located.status === "found" ? [located.row, located.column] : [0, 0]);
    return located;
  });
  box.hidden = found?.status !== "found";
  if (!found) return void fill(answer);
  locating.command(outplay("grid locate", [pattern.upload, upload], rules()));
  const picture =
    upload.blob.type.startsWith("image/") &&
    html("img", { src: URL.createObjectURL(upload.blob), alt: "The picture" });
  if (picture) picture.onload = () => URL.revokeObjectURL(picture.src);
  if (box.hidden)
    return void fill(
      answer,
      picture,
      html("p", { class: "hint" }, badge(found.status, "bad"), " ", found.reason),
      howRead(found),
    );
  const size = [found.piece.length, found.piece[0].length];
  const corner = [found.row - view.corner[0], found.column - view.corner[1]];
  set(box, { style: over(corner, found.turn % 2 ? size.reverse() : size, view.size) });
  fill(
    answer,
    picture,
    figures(
      { Row: number(found.row), Column: number(found.column), Turned: `${90 * found.turn}°` },
      "plain",
    ),
    html(
      "p",
      { class: "hint" },
      `${count(found.mended, "cell")} mended, ${number(found.unread)} unread.`,
      !picture && " Try changing a cell, or writing ? for one.",
    ),
    howRead(found),
  );
});

function showPrintCommand(kind) {
  const options = {
    ...printing.values("cell", "style"),
    colours: rules().colours,
    out: `pattern.${kind}`,
  };
  printing.command(outplay("grid draw", [pattern.upload], options));
}

export function start() {
  making.onsubmit(make);
  printing.onsubmit(() => {});
  for (const choice of $$(".actions button", printing.root)) {
    choice.addEventListener(
      "click",
      () =>
        about &&
        printing.attempt(async () => {
          showPrintCommand(choice.value);
          const asked = { kind: choice.value, ...printing.values("cell", "style") };
          save(await ask("print", asked, postForFile), `pattern.${choice.value}`);
        }),
    );
  }
  $("#cut").addEventListener("click", () => about && cut(anywhere()));
  $("#photograph").addEventListener("click", async () => {
    if (about && (await locating.attempt(() => photograph().then(() => true)))) locate();
  });
  $("#preview canvas").addEventListener("click", ({ offsetX, offsetY, target }) => {
    const shares = [offsetY / target.clientHeight, offsetX / target.clientWidth];
    if (view) cut(shares.map((share, axis) => view.corner[axis] + share * view.size[axis]));
  });
  return make();
}
