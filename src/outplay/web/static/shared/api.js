// Calls to the workbench's routes.

const GONE = 410;
const UNREACHABLE = "The workbench does not answer. Is outplay serve still running?";

/**
 * The server said no. `field` names the input at fault, if one is. If it asks a question, any of
 * the `choices` may be given as `parameter`.
 */
export class Refusal extends Error {
  constructor({ error, field = null, status = 400, parameter = null, choices = [] }) {
    super(error);
    Object.assign(this, { field, status, parameter, choices });
  }
}

/** A file for a request. Its bytes are sent once, and again only if the server has lost them. */
export class Upload {
  static #made = 0;
  #serial = (Upload.#made += 1);
  #id = null;

  constructor(blob, name, options = {}) {
    Object.assign(this, { blob, name, options });
  }

  /** What tells this file from every other, among a question's inputs. */
  toJSON() {
    return this.#serial;
  }

  async send(field, again) {
    if (again || !this.#id) {
      try {
        const { request_bytes: limit } = await limits();
        if (this.blob.size > limit.most) throw tooMany(limit, this.blob.size, this.name);
        const response = await request("files", { method: "POST", body: this.blob });
        this.#id = (await response.json()).id;
      } catch (error) {
        throw Object.assign(error, { field });
      }
    }
    return { id: this.#id, name: this.name, ...this.options };
  }
}

let knownLimits = null;
const limits = async () => (knownLimits ??= await get("limits"));

function tooMany({ what, most }, found, place) {
  const [many, limit] = [found, most].map((value) => value.toLocaleString("en"));
  return new Refusal({ error: `${place}: too many ${what}: ${many}, and the limit is ${limit}` });
}

/** Turn a failure of the connection into a refusal that a page can show. */
function unreachable() {
  throw new Refusal({ error: UNREACHABLE, status: 0 });
}

async function request(route, options) {
  const response = await fetch(`/api/${route}`, options).catch(unreachable);
  if (response.ok) return response;
  const failed = { error: "The workbench failed; its terminal says why.", status: response.status };
  throw new Refusal(await response.json().catch(() => failed));
}

/** Post `asked` with its uploads in place, and `read` the response. */
async function exchange(route, asked, read, accept = "application/json") {
  const attempt = async (again) => {
    const body = {};
    for (const [key, value] of Object.entries(asked)) {
      const sent = (item) => (item instanceof Upload ? item.send(key, again) : item);
      body[key] = await (Array.isArray(value) ? Promise.all(value.map(sent)) : sent(value));
    }
    const headers = { accept, "content-type": "application/json" };
    return read(await request(route, { method: "POST", headers, body: JSON.stringify(body) }));
  };
  return attempt(false).catch((error) => {
    if (error.status === GONE) return attempt(true);
    throw error;
  });
}

export const get = async (route) => (await request(route)).json();
export const post = (route, asked = {}) =>
  exchange(route, asked, (response) => response.json().catch(unreachable));
export const postForFile = (route, asked) =>
  exchange(route, asked, (response) => response.blob().catch(unreachable));

/** Run a search. `onstart` gets a function that stops it. */
export function search(route, asked, { onstart, onprogress }) {
  const read = async (response) => {
    for await (const line of lines(response)) {
      if (line.search) onstart(() => post(`searches/${line.search}/stop`));
      else if (line.answer) return line.answer;
      else if (line.error) throw new Refusal(line);
      else onprogress(line.progress);
    }
    return unreachable();
  };
  return exchange(route, asked, read, "application/x-ndjson");
}

async function* lines(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = ""; ;) {
    const { value, done } = await reader.read().catch(unreachable);
    if (done) return;
    const whole = (rest + value).split("\n");
    rest = whole.pop();
    yield* whole.map((line) => JSON.parse(line));
  }
}

/** `work`, run one at a time: all the calls that come meanwhile become one more run. */
export function coalesced(work) {
  let running = null;
  let wanted = false;
  const drain = async () => {
    try {
      while (wanted) {
        wanted = false;
        await work();
      }
    } finally {
      running = null;
    }
  };
  return () => {
    wanted = true;
    return (running ??= drain());
  };
}
