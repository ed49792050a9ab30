// The events in the data folder. Listing them is also how a change from elsewhere is noticed.

import { get, post } from "../shared/api.js";
import { $, button, fill, html } from "../shared/dom.js";
import { FileInput } from "../shared/file.js";
import { changed, watch } from "../shared/inputs.js";
import { Panel } from "../shared/panel.js";
import { follow, open, shown } from "./event.js";

const WATCH_PAUSE = 1500;
const NONE = "None yet. Each result is saved as it is entered.";

const panel = new Panel($("#saved"));
const importing = new Panel($("#importing"));
const file = new FileInput($("[data-field=file]"));
let listed = null;
let opened = null;

async function list() {
  const events = await panel.attempt(() => get("tournament/events"));
  if (!events) return null;
  const titles = events.map(({ title }) => title);
  if (JSON.stringify(titles.toSorted()) === listed) return events;
  listed = JSON.stringify(titles.toSorted());
  const buttons = events.map(({ event, title }) =>
    button(title, () => open(event), { class: "name" }),
  );
  fill($("#events"), events.length ? buttons : html("p", { class: "hint" }, NONE));
  let free = 1;
  while (titles.includes(`event-${free}`)) free += 1;
  $("#plan [name=event]").placeholder = `event-${free}`;
  changed();
  return events;
}

async function keepWatch() {
  try {
    const events = !document.hidden && (await list());
    if (events) await follow(events);
  } finally {
    setTimeout(keepWatch, WATCH_PAUSE);
  }
}

importing.onsubmit(async () => {
  const { event = file.upload?.name } = importing.values("event");
  const asked = { event, file: file.upload };
  const found = await importing.attempt(() => post("tournament/import", asked));
  if (!found) return;
  file.clear();
  await open(found.event);
});

watch(() => {
  $("#importing .fields button").disabled = !file.upload;
  if (opened === (shown()?.event ?? null)) return;
  opened = shown()?.event ?? null;
  list();
});

export async function start() {
  changed();
  await keepWatch();
}
