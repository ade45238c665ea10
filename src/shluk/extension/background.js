// What happens without a page: new bookmarks, and searches from the address bar.

import { file, makeOffer, openOffer, withdraw } from "./offers.js";
import { search, stored } from "./server.js";

// Entries that appear within this time of each other came together.
const QUIET_MILLISECONDS = 1500;
const TYPING_MILLISECONDS = 250;
const IS_FIREFOX = location.protocol === "moz-extension:";

/** @type {string[]} */
const created = [];
let quiet = 0;
let typing = 0;

chrome.runtime.onInstalled.addListener(async () => {
  if (!(await stored("pairing"))) await chrome.runtime.openOptionsPage();
});

chrome.bookmarks.onCreated.addListener(async (id) => {
  created.push(id);
  clearTimeout(quiet);
  // Saving a bookmark must not nag someone whose server is off. The popup says how to start it.
  quiet = setTimeout(() => makeOffer(created.splice(0)).catch(console.info), QUIET_MILLISECONDS);
});
chrome.bookmarks.onRemoved.addListener(async (id) => {
  if ((await openOffer())?.id === id) await withdraw();
});
// Firefox has no such events.
chrome.bookmarks.onImportBegan?.addListener(() => chrome.storage.session.set({ importing: true }));
chrome.bookmarks.onImportEnded?.addListener(() => {
  created.length = 0;
  return chrome.storage.session.set({ importing: false });
});

chrome.notifications.onClicked.addListener(async () => {
  const offer = await openOffer();
  await (offer ? file(offer, offer.folders[0]) : withdraw());
});

/** @param {string} text Chrome reads a suggestion as XML. */
function description(text) {
  return IS_FIREFOX ? text : text.replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);
}

chrome.omnibox.setDefaultSuggestion({ description: "Search your bookmarks by meaning" });

chrome.omnibox.onInputChanged.addListener((query, suggest) => {
  clearTimeout(typing);
  typing = setTimeout(async () => {
    try {
      const links = (await search(query)).links.filter((link) => link.is_web);
      suggest(links.map((link) => ({ content: link.url, description: description(`${link.title} · ${link.folder}`) })));
    } catch (error) {
      suggest([{ content: `${query} `, description: description(/** @type {Error} */ (error).message) }]);
    }
  }, TYPING_MILLISECONDS);
});

chrome.omnibox.onInputEntered.addListener((text, disposition) => {
  const results = chrome.runtime.getURL(`popup.html?${new URLSearchParams({ query: text })}`);
  const url = /^https?:\/\//i.test(text) ? text : results;
  if (disposition === "currentTab") chrome.tabs.update({ url });
  else chrome.tabs.create({ url, active: disposition === "newForegroundTab" });
});
