// The command line that asks what a request asks.

import { Upload } from "./api.js";

const DEFAULTS = {
  time_limit: "60",
  model: "constant",
  soldiers: "100",
  ties: "split",
  colours: "2",
  distance: "1",
};

const fileName = ({ name, options }) => (options.sheet ? `${name}#${options.sheet}` : name);

function quote(value) {
  const text = value instanceof Upload ? fileName(value) : String(value);
  return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

function flags(name, value) {
  const flag = `--${name.replaceAll("_", "-")}`;
  if (value === null || value === undefined || value === false) return [];
  if (DEFAULTS[name] === value) return [];
  if (value === true) return [flag];
  if (Array.isArray(value)) return value.flatMap((item) => flags(name, item));
  return [quote(value).startsWith("-") ? `${flag}=${quote(value)}` : `${flag} ${quote(value)}`];
}

/** `outplay("blotto reply", [file], {time_limit: 5})`. A list repeats its option. */
export function outplay(command, positional = [], options = {}) {
  const files = [...positional, ...Object.values(options).flat()].filter(
    (v) => v instanceof Upload,
  );
  const reading = Object.assign({}, ...files.map((file) => file.options), { sheet: null });
  const named = Object.entries({ ...options, ...reading }).flatMap((entry) => flags(...entry));
  const words = positional.map(quote).map((word) => word.replace(/^-/, "./-"));
  return ["outplay", command, ...words, ...named].join(" ");
}
