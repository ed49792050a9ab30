// Taking an answer away: its files, and the check of its proof.

import { Refusal, postForFile } from "./api.js";
import { button, fill, html, save } from "./dom.js";
import { once } from "./once.js";
import { Search } from "./search.js";
import { badge, worded } from "./show.js";

const GONE = 410;

/** The usual files: a button's words, and the ending of what it saves. */
export const JSON_FILE = { JSON: ".json" };
export const TABLE = { CSV: ".csv" };
export const PICTURES = { PNG: ".png", SVG: ".svg", PDF: ".pdf" };

/**
 * The buttons for a question's answer. Each of `files` is an ending, or `{ending, plot, make}`:
 * `plot` asks for the figure where the ending would give something else, and `make(answer)` gives
 * the blob by another route. They are saved under `name`.
 */
export function takeaway(question, { name, files, checkable }) {
  const note = html("div", { class: "verdict", "aria-live": "polite" });

  /** Do `work` on the answer to the inputs on screen. One that the server lost is asked again. */
  const act = (work) =>
    once(async () => {
      const on = async (answer) => answer && work(answer);
      fill(note);
      try {
        await on(await question.current()).catch(async (error) => {
          if (error.status !== GONE) throw error;
          await on(await question.ask());
        });
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        fill(note, html("p", { class: "error" }, worded(error.message)));
      }
    });

  const saver = ([words, file]) => {
    const { ending, plot = false, make } = typeof file === "string" ? { ending: file } : file;
    const held = (answer) => postForFile(`answers/${answer.answer_id}/file`, { ending, plot });
    const work = async (answer) => {
      const blob = await (make ?? held)(answer);
      if (question.answer === answer) save(blob, name + ending);
    };
    return button(words, act(work), { class: "quiet", "aria-label": `Save ${name} as ${words}` });
  };

  const check = async (answer) => {
    const search = new Search(String);
    fill(note, search.element);
    const found = await search.run(`answers/${answer.answer_id}/check`, {}, () => {});
    fill(note, question.answer === answer && verdict(found));
  };

  const buttons = Object.entries(files).map(saver);
  return [
    html(
      "div",
      { class: "row" },
      html("small", {}, "Save"),
      buttons,
      checkable && button("Check the proof", act(check)),
    ),
    note,
  ];
}

function verdict({ proved, valid, summary, verified, failed }) {
  const mood = proved ? "good" : valid ? "warn" : "bad";
  const claims = (valid ? verified : failed).map((claim) => html("li", {}, claim));
  const said = html("summary", {}, badge("checked", mood), " ", summary);
  return html("details", {}, said, html("ul", {}, claims));
}
