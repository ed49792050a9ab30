// Files that must outlast a reload and are too large for the session's storage.

const KEPT_MILLISECONDS = 24 * 3600 * 1000;

const done = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

async function open() {
  const request = indexedDB.open("outplay");
  request.onupgradeneeded = () => request.result.createObjectStore("files");
  const database = await done(request);
  const expired = IDBKeyRange.upperBound([Date.now() - KEPT_MILLISECONDS]);
  database.transaction("files", "readwrite").objectStore("files").delete(expired);
  return database;
}

let opened = null;

async function files(mode) {
  return (await (opened ??= open())).transaction("files", mode).objectStore("files");
}

/** Keep a blob for a day, and give its key; or null if the browser has no room. */
export async function keepBlob(blob) {
  const key = [Date.now(), Math.random()];
  try {
    return await done((await files("readwrite")).put(blob, key));
  } catch {
    return null;
  }
}

/** The blob, or undefined once it is gone. */
export async function keptBlob(key) {
  try {
    return await done((await files("readonly")).get(key));
  } catch {
    return undefined;
  }
}
