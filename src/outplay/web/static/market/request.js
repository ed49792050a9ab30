// The market's inputs as a request, and as a command line.

import { Upload } from "../shared/api.js";
import { outplay } from "../shared/command.js";
import { $$ } from "../shared/dom.js";
import { FileInput } from "../shared/file.js";

const SHAPEFILE_PART = /\.(shp|shx|dbf|prj|cpg)$/i;
const SYSTEM = { crs: "Coordinate system" };
const PLACES = { ...SYSTEM, x: "x column", y: "y column" };
const SITES = { ...PLACES, site_id: "Sites’ id column" };

/** What can be said of one file alone, besides how to read any table. */
const SETTINGS = {
  customers: PLACES,
  rivals: SITES,
  own: SITES,
  new: SITES,
  candidates: SITES,
  within: SYSTEM,
  streets: SYSTEM,
};

export const files = Object.fromEntries(
  $$(".file").map((root) => [
    root.dataset.field,
    new FileInput(root, SETTINGS[root.dataset.field]),
  ]),
);

const applies = (element) => !element.closest("[hidden]");

/** The names of the controls in a part of the page that the question uses. */
export const applicable = (part) =>
  $$(`${part} [name]`)
    .filter(applies)
    .map((control) => control.name);

export function request(panel) {
  const given = $$("#tables .file")
    .filter(applies)
    .map(({ dataset: { field } }) => [field, files[field].upload]);
  const settings = applicable("#question").filter((name) => name !== "ask");
  const { lonlat, sparse } = panel.values("lonlat", "sparse");
  return {
    ...Object.fromEntries(given.filter(([, upload]) => upload)),
    ...panel.values(...settings),
    lonlat: lonlat && lonlat === "lonlat",
    sparse,
    columns: panel.values(...applicable("#tables .columns")),
  };
}

/** Where the answer is not what the files on the page would suggest. */
export function unused(ask) {
  const [roads] = [files.streets.upload, files.distances.upload].filter(Boolean);
  const part = Object.values(files).find(({ upload }) => SHAPEFILE_PART.test(upload?.name));
  return [
    part && `${part.upload.name} is one part of a Shapefile: put all its parts in one zip.`,
    ask === "anywhere" &&
      roads &&
      `${roads.name} is not used: sites that may stand anywhere are measured in straight lines.`,
    ask === "reply" &&
      !roads &&
      !files.candidates.upload &&
      "There are no candidate sites, so every point is searched.",
    ask === "solve" &&
      files.within.upload &&
      `${files.within.upload.name} is not used: both firms may open any candidate.`,
  ];
}

export function commandFor(verb, { columns, rule, ...asked }) {
  const options = { ...asked, rule: rule === "huff" && rule, planar: asked.lonlat === false };
  const perFile = [];
  for (const [role, file] of Object.entries(asked)) {
    if (!(file instanceof Upload)) continue;
    const { sheet, ...settings } = file.options;
    options[role] = sheet ? `${file.name}#${sheet}` : file.name;
    for (const [name, value] of Object.entries(settings)) {
      perFile.push(`${role}.${name.replace("_", "-")}=${value}`);
    }
  }
  return outplay(`market ${verb}`, [], { ...options, ...columns, per_file: perFile });
}
