// A checked grid's verdict, with its clashes lit up.

import { $, $$, fill, html } from "../shared/dom.js";
import { count, number } from "../shared/format.js";
import { badge, figures } from "../shared/show.js";
import { over, paint, sides } from "./cells.js";

const LISTED_CLASHES = 26;

export function showClashes(checked) {
  const size = sides(checked.size);
  const letter = (index) => (index < LISTED_CLASHES ? String.fromCharCode(65 + index) : "");
  const tint = (index) => `tint-${[5, 0, 2, 3, 1][index % 5]}`;
  const wraps = [0, 1].flatMap((up) => [0, 1].map((left) => [up * size[0], left * size[1]]));
  const outline = ({ row, column }, index) =>
    wraps.map(([up, left]) => {
      const [height, width] = sides(checked.window);
      const style = over([row - up, column - left], [height, width], size);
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
    $("#editor .boxes"),
    checked.clashes.map((clash, index) => clash.places.map((place) => outline(place, index))),
  );
  fill($("#clashes"), checked.clashes.slice(0, LISTED_CLASHES).map(chip));
  const clashes = `${checked.complete ? "" : "at least "}${count(checked.clashes.length, "clash", "clashes")}`;
  fill(
    $("#verdict"),
    figures({ "Different windows": `${number(checked.distinct)} of ${number(checked.windows)}` }),
    checked.valid ? badge("Every window tells its place", "good") : badge(clashes, "bad"),
  );
}
