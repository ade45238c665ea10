// Calls to `shluk serve`, which makes every decision.

/** @typedef {chrome.bookmarks.BookmarkTreeNode} Entry */
/** @typedef {{port: string, token: string}} Pairing */
/** @typedef {{id: string, title: string, url: string, folder: string, is_web: boolean}} Link */

export class NotPaired extends Error {}

/** @param {string} code As the web app shows it. */
export async function pair(code) {
  const [, port, token] = /^(\d{1,5})-([0-9a-f]+)$/.exec(code.trim()) ?? [];
  if (!token) throw new Error("That is no pairing code. One looks like 8750-3f9a…");
  await send({ port, token }, "hello", {});
  await chrome.storage.local.set({ pairing: { port, token } });
}

/**
 * @param {string} name
 * @param {object} message
 */
export async function call(name, message = {}) {
  const pairing = await stored("pairing");
  if (!pairing) throw new NotPaired("This browser is not paired with shluk yet.");
  return send(pairing, name, message);
}

/**
 * @param {Pairing} pairing
 * @param {string} name
 * @param {object} message
 * @returns {Promise<any>}
 */
async function send({ port, token }, name, message) {
  const response = await fetch(`http://127.0.0.1:${port}/api/extension/${name}`, {
    method: "POST",
    headers: { Authorization: `Bearer ${token}`, "Content-Type": "application/json" },
    body: JSON.stringify(message),
    credentials: "omit",
    redirect: "error",
  }).catch(() => null);
  const answer = await response?.json().catch(() => null);
  if (!response || !answer) {
    throw new Error(`shluk is not running. Start it in a terminal with: shluk serve --port ${port}`);
  }
  if (response.ok) return answer;
  throw response.status === 401 ? new NotPaired(answer.error) : new Error(answer.error);
}

export async function readTree() {
  return (await chrome.bookmarks.getTree())[0];
}

/**
 * @param {string} query
 * @returns {Promise<{count: number, links: Link[]}>}
 */
export async function search(query) {
  return call("search", { tree: await readTree(), query });
}

/**
 * @param {string} key
 * @param {chrome.storage.StorageArea} area
 * @returns {Promise<any>}
 */
export async function stored(key, area = chrome.storage.local) {
  return (await area.get(key))[key];
}
