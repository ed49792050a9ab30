// The pattern in use, which is the user's own or else the one that is made here, and its print.

import { Upload, postForFile } from "../shared/api.js";
import { outplay } from "../shared/command.js";
import { $, fill, html } from "../shared/dom.js";
import { FileInput } from "../shared/file.js";
import { count, number } from "../shared/format.js";
import { watch } from "../shared/inputs.js";
import { Panel } from "../shared/panel.js";
import { Question } from "../shared/question.js";
import { badge, figures, howRead } from "../shared/show.js";
import { JSON_FILE, PICTURES } from "../shared/takeaway.js";

const RULES = ["window", "colours", "torus", "turns", "distance"];
const USUAL_CELL = "5mm";

const maker = new Panel($("#make"), $("#print"));
const owner = new Panel($("#own"));
export const printer = new Panel($("#print"), $("#own"));
const own = new FileInput($("[data-field=pattern]"));
const recipes = new WeakMap();
const hint = (...words) => html("p", { class: "hint" }, words);

const making = new Question({
  panel: maker,
  route: "grid/make",
  search: true,
  live: true,
  inputs() {
    const asked = maker.values("size", ...RULES, "seed", "paper", "cell", "time_limit");
    // So that the recipe keeps the size of its print, as it does by itself with paper.
    if (!asked.paper) asked.cell ??= USUAL_CELL;
    return own.upload ? null : asked;
  },
  views: [$("#make .answer")],
  command: (asked) => outplay("grid make", [], { ...asked, out: "pattern.json" }),
  saves({ recipe, status }) {
    const plots = Object.entries(PICTURES).map(([words, ending]) => [
      `${words} figure`,
      { ending, plot: true },
    ]);
    return {
      into: $("#make .takeaway"),
      name: "pattern",
      files: recipe ? { Recipe: ".json", ...Object.fromEntries(plots) } : JSON_FILE,
      checkable: status !== "not found",
    };
  },
  show({ recipe, status, size, window, method, checked, reason }) {
    const words = `${size}, with a ${window} window, by ${method}; checked: ${checked}.`;
    fill(
      $("#make .answer"),
      hint(badge(status, recipe ? "good" : "bad"), " ", recipe ? words : reason),
      recipe && reason ? hint(`A smaller window is not ruled out: ${reason}.`) : null,
      recipe && hint("Keep the recipe with the print: locating and calibrating need it."),
    );
  },
});

/** The pattern and its rules, as a request has them; or null if there is none. */
export function inUse() {
  if (own.upload) return { pattern: own.upload, ...owner.values(...RULES) };
  const made = making.answer;
  if (!made?.recipe) return null;
  if (!recipes.has(made)) recipes.set(made, new Upload(new Blob([made.recipe]), "pattern.json"));
  return { pattern: recipes.get(made) };
}

export const describing = new Question({
  panel: owner,
  route: "grid/describe",
  after: making,
  inputs: inUse,
  views: [$("#own .answer")],
  show(about) {
    const words = hint("This pattern is in use. Clear it to make another.");
    fill($("#own .answer"), own.upload && [words, howRead(about)]);
  },
});

function sheet() {
  const look = printer.values("paper", "cell", "style", "row", "column", "size");
  return describing.answer && { ...inUse(), ...look };
}

export const printing = new Question({
  panel: printer,
  route: "grid/layout",
  after: describing,
  inputs: sheet,
  views: [$("#layout")],
  command: ({ pattern, paper, cell, style, row, column, size, colours }) =>
    outplay("grid draw", [pattern], {
      ...{ paper, cell, style, row, column, size, colours },
      out: "print.pdf",
    }),
  saves({ sheets }) {
    const kinds = { PDF: "pdf", ...(sheets === 1 && { SVG: "svg", PNG: "png" }), Text: "txt" };
    const files = Object.entries(kinds).map(([words, kind]) => [
      words,
      { ending: `.${kind}`, make: () => postForFile("grid/print", { ...sheet(), kind }) },
    ]);
    return { into: $("#print .takeaway"), name: "print", files: Object.fromEntries(files) };
  },
  show({ width, height, cell, sheets }, { paper }) {
    const size = {
      "The print": `${number(width)} × ${number(height)} mm`,
      "A cell": `${number(cell)} mm`,
    };
    const pages = paper ? `${count(sheets, "sheet")} of ${paper}` : "a page of its own size";
    const joined = sheets > 1 && " Cut them at the marks, and join them edge to edge.";
    fill($("#layout"), figures(size), hint(`It takes ${pages}. Print at 100%.`, joined));
  },
});

watch(() => {
  $("#make").hidden = Boolean(own.upload);
  $("#own .answer").hidden = !own.upload;
});
maker.onsubmit(() => making.ask());
owner.onsubmit(() => describing.current());
printer.onsubmit(() => describing.current());
