// Calibrating a camera from its pictures of a print.

import { Refusal, get, postForFile } from "../shared/api.js";
import { outplay } from "../shared/command.js";
import { $, fill, html } from "../shared/dom.js";
import { FileInput, start } from "../shared/file.js";
import { count, number, percent } from "../shared/format.js";
import { watch } from "../shared/inputs.js";
import { Panel } from "../shared/panel.js";
import { Question } from "../shared/question.js";
import { badge, figures, howRead, notices, scrolling, table } from "../shared/show.js";
import { JSON_FILE, PICTURES, TABLE } from "../shared/takeaway.js";
import { picture } from "./cells.js";
import { describing, inUse, printer } from "./pattern.js";

const MOODS = { calibrated: "good", rough: "warn", undetermined: "bad" };
const SECONDS = 600;
const CAMERA_FILES = {
  "OpenCV YAML": ".yaml",
  "ROS YAML": {
    ending: "_info.yaml",
    make: ({ answer_id }) => postForFile("grid/ros", { answer_id }),
  },
};

const panel = new Panel($("#calibrate"));
const pictures = new FileInput($("[data-field=pictures]"));
const recipe = new FileInput($("[data-field~=board]"));

/** What was printed: the recipe that was given here, or else the print on the other tab. */
function board() {
  if (recipe.upload) return { pattern: recipe.upload };
  return describing.answer && { ...inUse(), ...printer.values("cell") };
}

const calibrating = new Question({
  panel,
  route: "grid/calibrate",
  search: true,
  inputs() {
    const asked = { ...board(), pictures: pictures.uploads, ...panel.values("model", "cell") };
    return asked.pattern && pictures.upload ? { ...asked, time_limit: SECONDS } : null;
  },
  views: [$("#camera")],
  command: ({ pattern, pictures, model, cell }) =>
    outplay("grid calibrate", [pattern, ...pictures], { model, cell, out: "camera.yaml" }),
  saves: ({ camera_matrix: known, views }) => ({
    into: $("#calibrate .takeaway"),
    name: "camera",
    files: {
      ...(known && CAMERA_FILES),
      ...JSON_FILE,
      ...(views.length && TABLE),
      ...(views.length && PICTURES),
    },
    checkable: Boolean(known),
  }),
  show(found) {
    const { status, advice, views, unused } = found;
    const used = `${views.length} of ${count(views.length + unused.length, "file")} used`;
    fill(
      $("#camera"),
      html("div", { class: "spread" }, html("h2", {}, used), badge(status, MOODS[status])),
      notices(advice),
      unused.length > 0 && leftOut(unused),
      found.camera_matrix && lens(found),
      views.length > 0 && [coverage(found), listOfViews(views)],
      howRead(found),
    );
  },
});

function leftOut(unused) {
  const items = unused.map((file) => html("li", {}, `${file.picture}: ${file.reason}`));
  const summary = html("summary", {}, `${count(unused.length, "file")} left out`);
  return html("details", { class: "notice", open: true }, summary, html("ul", {}, items));
}

function lens({ camera_matrix: matrix, distortion, uncertainty, rms, coverage, image_size }) {
  const values = [matrix[0][0], matrix[1][1], matrix[0][2], matrix[1][2], ...distortion];
  const rows = Object.entries(uncertainty).map(([name, deviation], index) => [
    name,
    number(values[index]),
    number(deviation, 2),
  ]);
  return [
    figures({
      "Rms error": `${rms.toFixed(3)} px`,
      Coverage: percent(coverage, 0),
      Pictures: image_size.join(" × "),
    }),
    table(["Parameter", "#Value", "#Standard deviation"], rows),
  ];
}

/** The figure comes later, and the answer is whole without it. */
function coverage({ answer_id }) {
  const place = html("div");
  postForFile(`answers/${answer_id}/file`, { ending: ".png" }).then(
    (blob) => fill(place, picture(blob, "Where dots were seen, and their mean residuals")),
    () => place.remove(),
  );
  return place;
}

function listOfViews(views) {
  const rows = views.map((view) => [
    view.picture,
    number(view.points),
    number(view.outliers),
    view.rms?.toFixed(3) ?? "",
  ]);
  return scrolling("The pictures used", table(["Picture", "#Dots", "#Dropped", "#Rms, px"], rows));
}

/** Say what is missing, before anything is sent. */
async function requireInputs() {
  const field = "pictures";
  if (!pictures.upload) throw new Refusal({ error: "Drop or open the pictures first.", field });
  const { most } = (await get("limits")).held_bytes;
  if (pictures.uploads.reduce((sum, { blob }) => sum + blob.size, 0) > 0.9 * most) {
    const error = `The pictures may have ${number((0.9 * most) / 1e6)} MB in all. About 12 will do.`;
    throw new Refusal({ error, field });
  }
  if (!recipe.upload && !(await describing.current()))
    throw new Refusal({ error: "Drop or open the recipe of the print.", field: "board" });
  return true;
}

watch(() => {
  const size = !recipe.upload && describing.answer?.size;
  fill($("#board"), size && `With no recipe, the ${size} pattern of “Print and locate” is used.`);
});
panel.onsubmit(async () => (await panel.attempt(requireInputs)) && calibrating.ask());

await start();
