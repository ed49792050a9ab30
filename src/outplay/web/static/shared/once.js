// Every action happens once: not again for a double click or a held key, nor while it is under way.

import { set } from "./dom.js";

const single = (target) => target.closest?.("button:not([data-repeats])");

function swallow(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

document.addEventListener(
  "click",
  (event) => {
    const button = single(event.target);
    if (button && (event.detail > 1 || button.ariaBusy === "true")) swallow(event);
  },
  true,
);

document.addEventListener(
  "keydown",
  (event) => {
    const submits = event.key === "Enter" && event.target.matches("input");
    const presses = ["Enter", " "].includes(event.key) && single(event.target);
    if (event.repeat && (submits || presses)) swallow(event);
  },
  true,
);

/** A listener for a button, which shows as busy and takes no click until `work` has ended. */
export const once = (work) => async (event) => {
  const button = event.currentTarget;
  set(button, { "aria-busy": "true" });
  try {
    await work(event);
  } finally {
    set(button, { "aria-busy": null });
  }
};
