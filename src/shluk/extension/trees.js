// The trees before and after.

import { folder, listOf, make } from "./elements.js";

/** @typedef {import("./server.js").Entry} Entry */

const VIVALDI_SEPARATOR = "http://bookmark.placeholder.url/";

/**
 * @param {HTMLElement} place
 * @param {Entry} root
 * @param {(entry: Entry) => Node[]} controls For each folder.
 */
export function showTree(place, root, controls = () => []) {
  const open = new Set([...place.querySelectorAll("li:has(> [open])")].map((element) => element.id));

  /**
   * @param {Entry} entry
   * @returns {Node}
   */
  function item(entry) {
    if (!entry.children) return make("li", { dir: "auto" }, (isLink(entry) && (entry.title || entry.url)) || "―");
    const { children } = entry;
    const element = folder(entry.title, sizeOf(entry), () => children.map(item), ...controls(entry));
    element.id = `${place.id} ${entry.id}`;
    const isFullTop = root.children?.includes(entry) && children.length > 0;
    element.firstElementChild?.toggleAttribute("open", open.size ? open.has(element.id) : isFullTop);
    return element;
  }

  place.replaceChildren(listOf((root.children ?? []).map(item)));
}

/** @param {Entry & {type?: string}} entry */
function isLink(entry) {
  return !entry.children && entry.type !== "separator" && entry.url !== VIVALDI_SEPARATOR;
}

/**
 * @param {Entry} entry
 * @returns {number}
 */
function sizeOf(entry) {
  return entry.children?.reduce((sum, child) => sum + sizeOf(child), 0) ?? Number(isLink(entry));
}
