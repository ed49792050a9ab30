// The board that the user has chosen, and the coordinates of points on its drawing.

import { post } from "../shared/api.js";
import { $, fill } from "../shared/dom.js";
import { FileInput } from "../shared/file.js";
import { watch } from "../shared/inputs.js";
import { Panel } from "../shared/panel.js";
import { Question } from "../shared/question.js";
import { howRead } from "../shared/show.js";
import { BoardView } from "./board.js";

export const SYSTEM = { crs: "Coordinate system" };
export const stage = new Panel($("#stage"));
export const view = new BoardView($("#board"));
export const shape = () => stage.values("shape").shape;

const file = new FileInput($("[data-field=board]"), SYSTEM);
await file.ready;

function chosen() {
  if (shape() !== "file") return { board: shape() };
  return file.upload && { board: file.upload, ...stage.values("planar") };
}

export const outline = new Question({
  panel: stage,
  route: "voronoi/board",
  inputs: chosen,
  views: [$("#board"), $("#board-read")],
  show(found) {
    view.showBoard(found);
    fill($("#board-read"), howRead(found));
  },
});

/** The board's part of a request, once it is drawn; otherwise null. */
export const board = () => outline.answer && chosen();

/** The same as options of a command. */
export const boardOptions = ({ board, planar }) => (board === "disc" ? {} : { board, planar });

/**
 * The user's coordinates for a `point` of the drawing, or for the place right `beside` a site on
 * that side. Null if that fails, or if the board changes meanwhile.
 */
export async function siteAt(point, beside = null) {
  const [drawn, asked] = [outline.answer, { ...board(), point, beside }];
  const found = drawn && (await stage.attempt(() => post("voronoi/place", asked)));
  return found && drawn === outline.answer ? found.site : null;
}

watch(() => ($("#own-board").hidden = shape() !== "file"));
