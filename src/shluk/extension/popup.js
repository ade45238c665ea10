// The toolbar button's popup: the offer for a new bookmark, and search.

import { byId, listOf, make, showProblem } from "./elements.js";
import { file, openOffer, withdraw } from "./offers.js";
import { call, search } from "./server.js";

/** @param {string} text */
function say(text) {
  byId("offer").replaceChildren(text);
}

/** @param {import("./offers.js").Offer} offer */
function showOffer(offer) {
  const choices = offer.folders.map((folder) => {
    const onclick = async () =>
      say((await file(offer, folder)) ? `Filed in ${folder.name}.` : "It has been moved or changed meanwhile.");
    return make("button", { className: "primary", onclick }, folder.name);
  });
  const leave = make("button", { onclick: () => withdraw().then(() => say("")) }, `Leave it in ${offer.source.name}`);
  byId("offer").replaceChildren(make("p", {}, "File ", make("b", { dir: "auto" }, offer.title), " in"), ...choices, leave);
}

async function find() {
  byId("problem").textContent = "";
  byId("count").textContent = "Searching. The first search reads all your titles, which may take a minute.";
  const { count, links } = await search(byId("query").value).finally(() => byId("count").replaceChildren());
  byId("count").textContent = count > links.length ? `The best ${links.length} of ${count}` : `${count} found`;
  const lines = links.map((link) => {
    const title = link.is_web ? make("a", { href: link.url, target: "_blank", rel: "noreferrer" }, link.title) : link.title;
    return make("li", { dir: "auto" }, title, make("small", {}, link.folder));
  });
  byId("hits").replaceChildren(listOf(lines));
}

byId("search").addEventListener("submit", (event) => {
  event.preventDefault();
  find().catch(showProblem);
});
byId("open").addEventListener("click", () => chrome.runtime.openOptionsPage());
const offer = await openOffer();
if (offer) showOffer(offer);
byId("query").value ||= new URLSearchParams(location.search).get("query") ?? "";
await (byId("query").value ? find() : call("hello")).catch(showProblem);
