// Changing the user's sites: on the board, and one at a time in a form.

import { coalesced } from "../shared/api.js";
import { $, $$, fill, html } from "../shared/dom.js";
import { count } from "../shared/format.js";
import { changed, watch } from "../shared/inputs.js";
import { siteAt, view } from "./ground.js";
import { mine, replace } from "./sites.js";

const GOLDEN_ANGLE = 2.4;
const chosen = $("#chosen");

/** Sites are numbered from 0, as they are by the command and in saved files. */
export const called = (name, index) => name?.trim() || `Site ${index}`;

let pending = Promise.resolve();
let dragged = null;

/** Settles once every click and drag so far has reached the sites. */
export const settled = () => pending;

const inTurn = (work) => (pending = pending.then(work));

function change(index, more) {
  const site = mine()?.[index];
  if (site) replace(mine().with(index, { ...site, ...more }));
}

const drop = coalesced(() =>
  inTurn(async () => {
    const { index, point } = dragged;
    const at = await siteAt(point);
    if (at) change(index, { at });
  }),
);

export const editing = {
  place: (point) =>
    inTurn(async () => {
      const at = await siteAt(point);
      if (!at || !mine()) return;
      replace([...mine(), { at }]);
      editing.choose(mine().length - 1);
    }),
  move(index, point) {
    dragged = { index, point };
    drop();
  },
  remove: (index) =>
    inTurn(() => {
      const site = mine()?.[index];
      if (site) replace(mine().toSpliced(index, 1), `removing ${called(site.name, index)}`);
    }),
  choose(index) {
    chosen.selectedIndex = index;
    changed();
  },
};

const coordinate = (axis) => ({
  of: (site) => site.at[axis],
  typed: (text, site) => ({ at: site.at.with(axis, text) }),
});
const FIELDS = {
  "#site-name": { of: (site) => site.name, typed: (name) => ({ name }) },
  "#site-owner": { of: (site) => site.owner, typed: (owner) => ({ owner }) },
  "#site-x": coordinate(0),
  "#site-y": coordinate(1),
};

for (const [id, { typed }] of Object.entries(FIELDS)) {
  $(id).addEventListener("input", ({ target }) =>
    change(chosen.selectedIndex, typed(target.value, mine()[chosen.selectedIndex])),
  );
}

$("#add").addEventListener("click", async () => {
  const index = mine().length;
  const angle = GOLDEN_ANGLE * index;
  await editing.place(view.fromBox([0.5 + 0.2 * Math.cos(angle), 0.5 + 0.2 * Math.sin(angle)]));
  view.focus(index);
});
$("#remove").addEventListener("click", () => editing.remove(chosen.selectedIndex));
$("#remove-all").addEventListener("click", () =>
  replace([], `removing ${count(mine().length, "site")}`),
);

/** A list is made anew only if it differs, so that an open one stays open. */
function list(element, texts) {
  if (JSON.stringify($$("option", element).map((it) => it.textContent)) === JSON.stringify(texts))
    return;
  fill(
    element,
    texts.map((text) => html("option", {}, text)),
  );
}

watch(() => {
  const sites = mine() ?? [];
  const index = Math.min(Math.max(chosen.selectedIndex, 0), sites.length - 1);
  list(
    chosen,
    sites.map(({ name }, at) => `${at}${name ? `: ${name}` : ""}`),
  );
  list($("#owners"), [...new Set(sites.map((site) => site.owner).filter(Boolean))]);
  chosen.selectedIndex = index;
  $("#add").disabled = !mine();
  $("#editor").hidden = $("#remove").disabled = $("#remove-all").disabled = !sites.length;
  for (const [id, { of }] of sites.length ? Object.entries(FIELDS) : []) {
    const text = String(of(sites[index]) ?? "");
    if ($(id).value !== text) $(id).value = text;
  }
});
