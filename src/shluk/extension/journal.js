// Carrying out steps. Both trees are stored before the first, so any state can be resumed or undone.

import { call, readTree, stored } from "./server.js";

/** @typedef {import("./server.js").Entry} Entry */
/** @typedef {{do: "create", id: string, title: string, to: {parentId: string, index?: number}}} Create */
/** @typedef {{do: "move", id: string, url: string, from: string, to: Create["to"]}} Move */
/** @typedef {{do: "remove", id: string, url: string, from: string}} Remove */
/** @typedef {Create | Move | Remove} Step */
/** @typedef {(done: number, total: number) => void} Progress */
/**
 * @typedef {object} Sort
 * @property {number} time
 * @property {"applying" | "applied" | "undoing"} state
 * @property {string} [unfinished] Why the last try could not move every link.
 * @property {string} backup The file's path.
 * @property {Record<string, Entry>} made The folders that were created, by their ids in the steps.
 */

const SORTS_KEPT = 5;
const CHECKED_AT_ONCE = 100;
const ATTEMPTS = 5;
const HIDDEN_FOLDER_ADVICE =
  "Sign in again or, for the mobile folder, save a bookmark there. The sort is remembered, so you can then try again.";

/** @returns {Promise<Sort[]>} The last is the one that can be undone. */
export async function sorts() {
  return (await stored("sorts")) ?? [];
}

/**
 * @param {Entry} before
 * @param {Entry} after
 * @param {string} backup
 */
export async function begin(before, after, backup) {
  const all = await sorts();
  const time = Date.now();
  all.push({ time, state: "applying", backup, made: {} });
  const forgotten = all.splice(0, all.length - SORTS_KEPT);
  // One string is stored several times as fast as the objects.
  await chrome.storage.local.set({ sorts: all, [`trees ${time}`]: JSON.stringify({ before, after }) });
  await chrome.storage.local.remove(forgotten.map((sort) => `trees ${sort.time}`));
}

/**
 * Apply or undo the last sort, from wherever it stands.
 * @param {"applying" | "undoing"} state
 * @param {Progress} progress
 * @param {Step[]} [previewed] The steps, if the tree is still as in the preview.
 * @returns {Promise<string[]>} What was changed by hand, and left alone.
 */
export async function carryOut(state, progress, previewed) {
  const all = await sorts();
  const sort = all[all.length - 1];
  const key = `trees ${sort.time}`;
  const save = () => chrome.storage.local.set({ sorts: all });
  for (let attempt = 1; ; attempt++) {
    const plan = previewed && attempt === 1 ? { steps: previewed, left_alone: [], unfinished: "" } : await planned(key, state, sort);
    sort.state = state;
    await save();
    try {
      await run(plan.steps, sort.made, save, progress);
    } catch (error) {
      // Most likely the tree changed meanwhile, so the steps are planned anew.
      if (attempt < ATTEMPTS) continue;
      throw error;
    }
    sort.unfinished = plan.unfinished;
    if (state === "applying" && !plan.unfinished) sort.state = "applied";
    await save();
    if (plan.unfinished) throw new Error(`${plan.unfinished} ${HIDDEN_FOLDER_ADVICE}`);
    if (state === "undoing") await forget();
    return plan.left_alone;
  }
}

/** Drop the record of the last sort. */
export async function forget() {
  const all = await sorts();
  const last = all.pop();
  await chrome.storage.local.set({ sorts: all });
  await chrome.storage.local.remove(`trees ${last?.time}`);
}

/**
 * @param {string} key
 * @param {Sort["state"]} state
 * @param {Sort} sort
 * @returns {Promise<{steps: Step[], left_alone: string[], unfinished: string}>}
 */
async function planned(key, state, { made }) {
  const { before, after } = JSON.parse(await stored(key));
  const [base, target] = state === "applying" ? [before, after] : [after, before];
  return call("steps", { base, target, tree: await readTree(), made });
}

/**
 * @param {Step[]} steps
 * @param {Sort["made"]} made
 * @param {() => Promise<void>} save
 * @param {Progress} progress
 */
async function run(steps, made, save, progress) {
  /** @param {Create["to"]} to */
  const place = (to) => ({ ...to, parentId: made[to.parentId]?.id ?? to.parentId });
  /** @param {number} start */
  const batchAt = (start) => steps.slice(start, start + CHECKED_AT_ONCE);
  let checking = areInPlace(batchAt(0));
  for (let start = 0; start < steps.length; start += CHECKED_AT_ONCE) {
    const batch = batchAt(start);
    progress(start, steps.length);
    if (!(await checking)) throw new Error("The bookmarks keep changing. Wait until a sync or an import has ended.");
    checking = areInPlace(batchAt(start + CHECKED_AT_ONCE));
    for (const step of batch) {
      if (step.do === "move") await chrome.bookmarks.move(step.id, place(step.to));
      // It refuses a folder that is not empty.
      else if (step.do === "remove") await chrome.bookmarks.remove(step.id);
      else made[step.id] = await chrome.bookmarks.create({ ...place(step.to), title: step.title });
    }
    // Nothing waits for it, since a folder that was not noted is found by its name.
    if (batch.some((step) => step.do === "create")) save();
  }
}

/** @param {Step[]} batch */
async function areInPlace(batch) {
  const steps = batch.filter((step) => step.do !== "create");
  const [first, ...rest] = steps.map((step) => step.id);
  const entries = first ? await chrome.bookmarks.get([first, ...rest]).catch(() => []) : [];
  return steps.every((step, n) => entries[n]?.parentId === step.from && (entries[n].url ?? "") === step.url);
}
