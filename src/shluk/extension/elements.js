// Building pages. Texts only ever become text nodes.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} content
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties = {}, ...content) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  element.append(...content);
  return element;
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLInputElement} */ (document.getElementById(id));
}

/**
 * A folder that is filled when it is opened, since a tree may have many thousands of links.
 * @param {string} name
 * @param {number} size
 * @param {() => Node[]} content
 * @param {Node[]} controls
 */
export function folder(name, size, content, ...controls) {
  const label = [make("bdi", {}, name || "(no name)"), " ", make("small", {}, `${size}`)];
  const details = make("details", {}, make("summary", {}, ...label));
  const fill = () => details.append(listOf(content()));
  details.addEventListener("toggle", fill, { once: true });
  return make("li", { className: "folder" }, details, ...controls);
}

/** @param {Node[]} items */
export function listOf(items) {
  const list = make("ul", { className: "plain" });
  for (const item of items) list.append(item);
  return list;
}

/** @param {unknown} error */
export function showProblem(error) {
  byId("problem").textContent = error instanceof Error ? error.message : String(error);
}
