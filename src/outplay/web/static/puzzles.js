// The front page: each published figure beside ours.

import { get } from "./shared/api.js";
import { outplay } from "./shared/command.js";
import { $, $$, fill, html, loaded } from "./shared/dom.js";
import { Panel } from "./shared/panel.js";
import { badge, table } from "./shared/show.js";

const MOODS = { confirmed: "good", corrected: "bad", new: "new", "needs data": "" };

const panel = new Panel($("#summary"));

const spaced = (figures) =>
  figures
    .replace(/,(?! )/g, ", ")
    .replace(/^-$/, "–")
    .replaceAll("-", "−");

function showLines(card, lines, { wanted, fault }) {
  const rows = lines.map((line) => [
    line.what,
    spaced(line.published_text),
    html("strong", {}, spaced(line.computed_text)),
    badge(line.verdict, MOODS[line.verdict]),
  ]);
  const notes = new Set(
    lines.filter((line) => line.verdict === "corrected").map((line) => line.note),
  );
  if (lines.some((line) => line.verdict === "needs data")) {
    notes.add(
      `For the rest, save the contest’s entries as ${wanted}. They are riddler-castles/castle-solutions-3.csv in FiveThirtyEight’s GitHub repository, fivethirtyeight/data.`,
    );
  }
  fill(
    $(".lines", card),
    table(["Figure", "Published", "Ours", "#Verdict"], rows),
    [...notes].filter(Boolean).map((note) => html("p", { class: "hint" }, note)),
    fault && card.id === "blotto" && html("p", { class: "error", role: "alert" }, fault),
  );
}

function showPicture(card) {
  const src = `/api/puzzles/${card.id}.png`;
  const picture = html("img", { src, alt: `The solved puzzle: ${$("h2", card).textContent}` });
  return new Promise((shown) => {
    picture.onload = () => shown(fill($("figure", card), html("a", { href: src }, picture)));
    picture.onerror = () => shown(fill($("figure", card), "The picture could not be drawn."));
  });
}

panel.command(outplay("puzzles"));
loaded();
const report = await panel.attempt(() => get("puzzles"));
if (report) {
  panel.command(outplay("puzzles", [], { data: report.data }));
  const tally = Object.entries(MOODS).map(([verdict, mood]) => {
    const { length } = report.puzzles.filter((line) => line.verdict === verdict);
    return length > 0 && badge(`${verdict}: ${length}`, mood);
  });
  fill($("#tally"), tally);
  for (const card of $$(".puzzle"))
    showLines(
      card,
      report.puzzles.filter((line) => line.game === card.id),
      report,
    );
  for (const card of $$(".puzzle")) await showPicture(card);
} else {
  for (const waiting of [$("#tally"), ...$$(".waiting")]) fill(waiting);
}
