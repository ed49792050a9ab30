// The market page: tables and layers in, sites and a map out.

import { MapView } from "./market/map.js";
import * as report from "./market/report.js";
import { applicable, commandFor, files, request, unused } from "./market/request.js";
import { outplay } from "./shared/command.js";
import { $, $$, fill, loaded } from "./shared/dom.js";
import { start } from "./shared/file.js";
import { watch } from "./shared/inputs.js";
import { Panel } from "./shared/panel.js";
import { Question } from "./shared/question.js";
import { howRead, notices } from "./shared/show.js";
import { JSON_FILE, PICTURES, TABLE } from "./shared/takeaway.js";

const LAYERS = { GeoPackage: ".gpkg", GeoJSON: ".geojson" };

const panel = new Panel($("#question"), $("#tables"));
const survey = new Panel($("#survey"), $("#question"));
const map = new MapView($("#map"));
const ask = () => panel.values("ask").ask;
const rule = () => panel.values("rule").rule;
const verb = () => (ask() === "anywhere" ? "reply" : ask());

/** Show the inputs that the question and the rule need, and name any that are passed over. */
function arrange() {
  for (const part of $$("[data-for]")) {
    part.hidden = !part.dataset.for.split(" ").some((use) => [ask(), rule()].includes(use));
  }
  const words = ask() === "score" ? "Share the customers" : "Find sites";
  if ($(".actions button").textContent !== words) $(".actions button").textContent = words;
  const unfitted =
    rule() === "fitted" &&
    (fitting.refused || !files.flows.upload) &&
    "Huff’s rule cannot be fitted until there is a survey that can be used, below.";
  const said = [...unused(ask()), unfitted].filter(Boolean);
  if ($("#notices").textContent !== said.join("")) fill($("#notices"), notices(said));
}

watch(arrange); // Before the questions, which read only the inputs that show.

const fitting = new Question({
  panel: survey,
  route: "market/fit",
  inputs() {
    if (rule() !== "fitted" || !files.flows.upload) return null;
    const { flow, ...columns } = survey.values(...applicable("#survey .columns"));
    return { flows: files.flows.upload, flow, ...survey.values("method", "decay_kind"), columns };
  },
  views: [$("#fit")],
  command: ({ flows, columns, ...asked }) =>
    outplay("market fit", [flows], { ...asked, ...columns }),
  saves: {
    into: $("#survey .takeaway"),
    name: "fit",
    checkable: true,
    files: { ...TABLE, ...JSON_FILE, ...PICTURES },
  },
  show: (fitted) => fill($("#fit"), report.fit(fitted), howRead(fitted)),
});

const finding = new Question({
  panel,
  route: () => `market/${verb()}`,
  search: true,
  live: true,
  inputs() {
    if (rule() !== "fitted") return request(panel);
    if (!fitting.answer) return null;
    const { decay, size_power } = fitting.answer;
    return { ...request(panel), rule: "huff", decay, size_power };
  },
  views: ["#headline", "#map", "#key", "#sites", "#reading"].map((id) => $(id)),
  command: (asked) => commandFor(verb(), asked),
  saves: {
    into: $("#outcome .takeaway"),
    name: "market",
    checkable: true,
    files: { ...PICTURES, ...LAYERS, ...TABLE, ...JSON_FILE },
  },
  show(found) {
    fill($("#headline"), report.headline(found));
    map.show(found.map, found.all_sites);
    fill($("#key"), report.key(found));
    fill($("#sites"), report.sites(found)).hidden = false;
    fill($("#reading"), report.reading(found)).hidden = false;
  },
});

panel.onsubmit(() => finding.ask());
survey.onsubmit(() => fitting.current());
arrange();
await start();
loaded();
