// The user's sites. Each is `{at, name, owner}`, where `at` is in the user's own coordinates.

import { $, fill } from "../shared/dom.js";
import { FileInput } from "../shared/file.js";
import { Kept, watch } from "../shared/inputs.js";
import { Panel } from "../shared/panel.js";
import { Question } from "../shared/question.js";
import { howRead } from "../shared/show.js";
import { SYSTEM, board, boardOptions, shape } from "./ground.js";

// prettier-ignore
const EXAMPLES = {
  disc: [[0.4244, 0.4244], [-0.4244, 0.4244], [-0.4244, -0.4244]],
  square: [[0.75, 0.75], [0.25, 0.75], [0.25, 0.25]],
  file: [[17, 11], [11, 13], [9, 7]],
};
const COLUMNS = ["x", "y", "name_column", "owner_column", "blank_owners"];

const panel = new Panel($("#sites"));
const file = new FileInput($("[data-field=file]"), SYSTEM);
await file.ready;

/** The sites placed by hand, which a file hides; or null while the example stands. */
const placed = new Kept("placed", null);
/** The file's `sites` as they were changed by hand. They hold for one reading of it, the `basis`. */
const edited = new Kept("edited", null);
/** The state before the last removal or replacement, `what` that was, and whether it is `undone`. */
const earlier = new Kept("earlier", null);

export const reading = new Question({
  panel,
  route: "voronoi/sites",
  inputs: () =>
    board() && file.upload && { ...board(), file: file.upload, ...panel.values(...COLUMNS) },
  views: [$("#sites-read")],
  show: (found) => fill($("#sites-read"), howRead(found)),
});

/** Sites from the lists of an answer. */
export const sitesOf = ({ sites, names, owners }) =>
  sites.map((at, index) => ({ at, name: names?.[index], owner: owners?.[index] }));

const basis = () => JSON.stringify(sitesOf(reading.answer));
const isEdited = () => Boolean(reading.answer && edited.value) && edited.value.basis === basis();

/** The sites; or null while there is a file that has not been read. */
export function mine() {
  if (!file.upload) return placed.value ?? sitesOf({ sites: EXAMPLES[shape()] });
  if (isEdited()) return edited.value.sites;
  return reading.answer && sitesOf(reading.answer);
}

const state = () => ({ placed: placed.value, edited: edited.value });

/** Put `sites` in their place. A change that says `what` it is can be undone. */
export function replace(sites, what = null) {
  if (!mine()) return;
  if (what || earlier.value) earlier.value = what && { ...state(), what, undone: false };
  if (file.upload) edited.value = { basis: basis(), sites };
  else placed.value = sites;
}

/** A request about `sites`, or null if they or the board are not ready. */
export function position(sites) {
  if (!sites || !board()) return null;
  const labels = (key) => {
    const all = sites.map((site) => site[key]?.trim() ?? "");
    return all.some(Boolean) ? all : null;
  };
  const at = sites.map((site) => site.at);
  return { ...board(), sites: at, names: labels("name"), owners: labels("owner") };
}

/** A command's positional arguments and options for the position that was `asked` about. */
export function spelt(asked) {
  const { sites = [], owners } = asked;
  const same = (request) => JSON.stringify([request?.sites, request?.owners]);
  if (reading.answer && same(position(sitesOf(reading.answer))) === same(asked)) {
    return [[file.upload], { ...boardOptions(asked), ...panel.values(...COLUMNS) }];
  }
  const site = sites.map((at, index) => (owners?.[index] ? [...at, owners[index]] : at).join());
  return [[], { ...boardOptions(asked), site }];
}

$("#undo").addEventListener("click", () => {
  const before = earlier.value;
  earlier.value = { ...before, ...state(), undone: !before.undone };
  [placed.value, edited.value] = [before.placed, before.edited];
});

$("#revert").addEventListener("click", () =>
  replace(sitesOf(reading.answer), "going back to the file’s sites"),
);

document.addEventListener("owndata", ({ detail }) => {
  earlier.value = null;
  placed.value ??= [];
  if (detail === "file") edited.value = null;
});

watch(() => {
  const { what, undone } = earlier.value ?? {};
  $("#undo").parentElement.hidden = !what;
  $("#undo").textContent = `${undone ? "Redo" : "Undo"} ${what ?? ""}`;
  $("#changed").hidden = !isEdited() || JSON.stringify(edited.value.sites) === basis();
  $("#sites-read").hidden = !file.upload;
});
