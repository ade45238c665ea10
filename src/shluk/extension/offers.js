// Offering a folder for a bookmark that has just been saved.

import { call, readTree, stored } from "./server.js";

/** @typedef {{id: string, name: string}} Folder */
/** @typedef {import("./server.js").Link & {source: Folder, folders: Folder[], may_file: boolean}} Offer */

/** @returns {Promise<Offer | undefined>} */
export function openOffer() {
  return stored("offer", chrome.storage.session);
}

/** @param {string[]} created The ids of entries that appeared together. */
export async function makeOffer(created) {
  const message = { tree: await readTree(), created, kept: await stored("kept") };
  /** @type {{offer: Offer | null}} */
  const { offer } = await call("offer", message);
  if (!offer || (await stored("importing", chrome.storage.session))) return;
  const [best] = offer.folders;
  if (offer.may_file && (await stored("filesUnasked")) && (await file(offer, best))) {
    const back = { ...offer, source: best, folders: [offer.source] };
    await announce(back, `Filed in ${best.name}. Click to move it back.`);
  } else {
    await announce(offer, `Click to file it in ${best.name}.`);
  }
}

/**
 * @param {Offer} offer
 * @param {Folder} folder
 * @returns {Promise<boolean>} False if the link or the folder is no longer where it was.
 */
export async function file(offer, folder) {
  await withdraw();
  const [link] = await chrome.bookmarks.get([offer.id, folder.id]).catch(() => []);
  if (link?.url !== offer.url || link.parentId !== offer.source.id) return false;
  await chrome.bookmarks.move(offer.id, { parentId: folder.id });
  return true;
}

export async function withdraw() {
  await chrome.storage.session.remove("offer");
  await chrome.action.setBadgeText({ text: "" });
  await chrome.notifications.clear("offer");
}

/**
 * @param {Offer} offer
 * @param {string} message
 */
async function announce(offer, message) {
  await chrome.storage.session.set({ offer });
  await chrome.action.setBadgeText({ text: "1" });
  await chrome.notifications.create("offer", { type: "basic", iconUrl: "icon.png", title: offer.title, message });
}
