// Each game's fields. `check` gives the first `fault` and its `field`, and any running `tally`.
// It is there to help as the player types; the room checks every entry again.

import { button, html } from "./dom.js";

const field = (attributes) =>
  html("input", { autocomplete: "off", "aria-describedby": "entry-fault", ...attributes });

function guess({ low, high, range }) {
  // A phone's decimal keypad may have no minus sign.
  const input = field({
    id: "guess",
    inputmode: low < 0 ? "text" : "decimal",
    enterkeyhint: "send",
  });
  const check = () => {
    const typed = input.value.trim();
    const number = Number(typed.replace(",", ".").replace("−", "-"));
    const unsure = /^[-+−]?[.,]?$|^-?\d{1,3},\d{3}$|[^\x00-\x7f−]/.test(typed); // The room will say.
    if (unsure || (number >= low && number <= high)) return {};
    const outside = `${typed} is outside ${range}.`;
    return {
      field: input,
      fault: Number.isNaN(number) ? `Give a number from ${range}, in digits.` : outside,
    };
  };
  const label = html("label", { for: "guess" }, `Your number, from ${range}`);
  return { inputs: [input], parts: [label, input], check };
}

function blotto({ soldiers, worths, unused }) {
  const inputs = worths.map((_, n) =>
    field({ id: `castle-${n + 1}`, inputmode: "numeric", placeholder: "0", enterkeyhint: "next" }),
  );
  const isWhole = (input) => /^\d*$/.test(input.value.trim());
  const count = (input) => (isWhole(input) ? Number(input.value) : 0);
  const left = () => inputs.reduce((rest, input) => rest - count(input), soldiers);
  const stepper = (input, n, step) => {
    const move = () => {
      input.value = Math.max(count(input) + step, 0);
      input.dispatchEvent(new Event("input", { bubbles: true }));
    };
    const label = `One ${step > 0 ? "more" : "fewer"} at castle ${n + 1}`;
    return button(step > 0 ? "+" : "−", move, { "aria-label": label, tabindex: -1 });
  };
  const parts = inputs.map((input, n) => {
    const worth = html("small", {}, ` ${worths[n]} ${worths[n] === "1" ? "point" : "points"}`);
    const label = html("label", { for: input.id }, `Castle ${n + 1}`, worth);
    return html(
      "div",
      { class: "castle" },
      label,
      stepper(input, n, -1),
      input,
      stepper(input, n, 1),
    );
  });
  const check = (sending) => {
    const wrong = inputs.findIndex((input) => !isWhole(input));
    const tally = `${soldiers - left()} of ${soldiers} placed${left() > 0 ? `, ${left()} left` : ""}`;
    if (wrong >= 0) {
      const fault = `Castle ${wrong + 1} needs a whole number, 0 or more.`;
      return { tally, field: inputs[wrong], fault };
    }
    const total = `This adds up to ${soldiers - left()}, not ${soldiers}`;
    if (left() < 0) return { tally, fault: `${total}: take ${-left()} away.` };
    if (left() > 0 && sending && !unused)
      return { tally, fault: `${total}: place ${left()} more.` };
    return { tally };
  };
  return { inputs, parts, check };
}

export const FORMS = { guess, blotto };
