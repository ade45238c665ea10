// The extension's own tab: pair, sort, preview, apply and undo. A service worker would be stopped halfway.

import { saveBackup } from "./backup.js";
import { byId, listOf, make, showProblem } from "./elements.js";
import { begin, carryOut, forget, sorts } from "./journal.js";
import { Choices } from "./moves.js";
import { call, NotPaired, pair, readTree, stored } from "./server.js";
import { showTree } from "./trees.js";

/** @typedef {import("./server.js").Entry} Entry */

/** @type {Set<string>} */
const kept = new Set(await stored("kept"));
/** @type {Choices | null} */
let choices = null;
/** @type {{tree: Entry, after: Entry, backup: string, steps: import("./journal.js").Step[]} | null} */
let previewed = null;
/** @type {number | undefined} The time of the sort that this tab offers to undo. */
let shownSort;
let keptInSort = new Set(kept);
// Previews take turns, so that the last one shown is that of the last choice.
let previewing = Promise.resolve();

async function sort() {
  endPreview();
  const [file_new, download] = ["file-new", "download"].map((id) => byId(id).checked);
  const tree = await readTree();
  keptInSort = new Set(kept);
  const { ticket } = await call("sort", { tree, kept: [...kept], file_new, download });
  let state;
  do {
    state = await call("progress", { ticket });
    showProgress(state.step, state.done, state.total);
  } while (state.running);
  if (!state.proposal) throw new Error(state.notices.join(" "));
  showResult("Nothing has moved yet.", state.notices);
  choices = new Choices(state.proposal, previewSoon);
  byId("moves").replaceChildren(choices.movesView());
  byId("parkable").replaceChildren(choices.parkingView());
  byId("parking").hidden = !state.proposal.parkable.length;
  await preview();
}

async function preview() {
  if (!choices) return;
  const tree = await readTree();
  const { after, backup, steps, summary } = await call("preview", { tree, kept: [...kept], ...choices.message });
  if (!previewed || !isSame(previewed.tree, tree)) showPresentTree(tree);
  previewed = { tree, after, backup, steps };
  showTree(byId("after"), after);
  byId("summary").textContent = summary;
  byId("apply").disabled = !steps.length;
  document.body.classList.add("previewing");
}

/** @param {Entry[]} trees */
function isSame(...trees) {
  const [one, other] = trees.map((tree) => JSON.stringify(tree, ["id", "title", "url", "children"]));
  return one === other;
}

function previewSoon() {
  previewing = previewing.then(preview).catch((error) => {
    previewed = null;
    showProblem(error);
  });
}

function endPreview() {
  choices = previewed = null;
  document.body.classList.remove("previewing");
}

async function apply() {
  await previewing;
  if (!previewed || !isSame(previewed.tree, await readTree())) {
    await preview();
    throw new Error("Your bookmarks have changed since the preview, so nothing was moved. Here is a new one.");
  }
  showProgress("Saving the backup", 0, 0);
  const { tree, after, backup, steps } = previewed;
  await begin(tree, after, await saveBackup(backup));
  await resume(steps);
}

/** @param {import("./journal.js").Step[]} [steps] */
async function resume(steps) {
  endPreview();
  const left = await carryOut("applying", (done, total) => showProgress("Moving", done, total), steps);
  showResult(left.length ? "Sorted, around what you changed meanwhile:" : "Sorted.", left);
}

async function undo() {
  endPreview();
  const left = await carryOut("undoing", (done, total) => showProgress("Moving back", done, total));
  showResult(left.length ? "Undone, but for what you changed by hand:" : "Undone.", left);
}

/** @param {Entry} tree */
function showPresentTree(tree) {
  showTree(byId("before"), tree, (entry) => {
    const box = make("input", { type: "checkbox", checked: kept.has(entry.id), ariaLabel: `Keep ${entry.title}` });
    box.addEventListener("change", () => {
      kept[box.checked ? "add" : "delete"](entry.id);
      chrome.storage.local.set({ kept: [...kept] });
      if (choices && keptInSort.has(entry.id) && !box.checked) {
        endPreview();
        showResult("Sort again, to include that folder.", []);
      }
      previewSoon();
    });
    return [box];
  });
}

async function showState() {
  const last = (await sorts()).at(-1);
  shownSort = last?.time;
  const isHalfway = Boolean(last && last.state !== "applied");
  byId("last").hidden = !last;
  byId("resume").hidden = !isHalfway;
  byId("forget").hidden = !last?.unfinished;
  byId("start").hidden = isHalfway;
  if (last) {
    const state = { applied: "was applied", applying: "was stopped halfway", undoing: "was half undone" };
    const time = new Date(last.time).toLocaleString();
    byId("last-text").textContent = `The sort of ${time} ${state[last.state]}. Its backup is ${last.backup}`;
  }
  showPresentTree(await readTree());
}

/**
 * @param {string} step
 * @param {number} done
 * @param {number | null} total
 */
function showProgress(step, done, total) {
  const bar = total ? make("progress", { value: done, max: total }) : make("progress");
  byId("progress").replaceChildren(make("label", {}, step, bar));
}

/**
 * @param {string} text
 * @param {string[]} lines
 */
function showResult(text, lines) {
  byId("result").replaceChildren(make("p", {}, text), listOf(lines.map((line) => make("li", {}, line))));
}

/** @param {() => Promise<unknown>} task One runs at a time, in all tabs together. */
async function act(task) {
  byId("problem").textContent = "";
  byId("result").replaceChildren();
  byId("controls").disabled = true;
  try {
    await navigator.locks.request("task", { ifAvailable: true }, async (lock) => {
      if (!lock) throw new Error("Another tab of shluk is at work. Wait until it has finished.");
      if (shownSort !== (await sorts()).at(-1)?.time) {
        throw new Error("Another tab has sorted or undone since. Here is how things stand now.");
      }
      return task();
    });
    document.body.classList.remove("unpaired");
  } catch (error) {
    if (error instanceof NotPaired) document.body.classList.add("unpaired");
    showProblem(error);
  }
  await showState();
  byId("progress").replaceChildren();
  byId("controls").disabled = false;
}

for (const [id, task] of Object.entries({ sort, apply, resume, undo, forget })) {
  byId(id).addEventListener("click", () => act(task));
}
byId("pairing").addEventListener("submit", (event) => {
  event.preventDefault();
  act(() => pair(byId("code").value).then(() => showResult("Paired.", [])));
});
byId("pair-again").addEventListener("click", () => document.body.classList.toggle("unpaired"));
byId("unasked").checked = Boolean(await stored("filesUnasked"));
byId("unasked").addEventListener("change", () => chrome.storage.local.set({ filesUnasked: byId("unasked").checked }));
shownSort = (await sorts()).at(-1)?.time;
await act(() => call("hello"));
