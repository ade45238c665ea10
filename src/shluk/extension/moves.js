// The proposed moves, of which the owner leaves out or renames any.

import { folder, listOf, make } from "./elements.js";

/** @typedef {{link: string, title: string, url: string, was: string, path: string[], reason: string}} Move */
/** @typedef {{name: string, path: string[] | null, children: Group[], moves: Move[]}} Group */
/** @typedef {{moves: unknown[], parkable: Move[], groups: Group[]}} Proposal */

export class Choices {
  /** @type {Set<string>} */
  skipped = new Set();
  /** @type {Set<string>} */
  parked = new Set();
  /** @type {Map<string[], string>} */
  names = new Map();
  /** @type {(() => void)[]} */
  #refreshers = [];

  /**
   * @param {Proposal} proposal
   * @param {() => void} onChange
   */
  constructor(proposal, onChange) {
    this.proposal = proposal;
    this.onChange = onChange;
  }

  get message() {
    const { moves, parkable } = this.proposal;
    return { moves, parkable, skipped: [...this.skipped], parked: [...this.parked], names: [...this.names] };
  }

  movesView() {
    const tops = this.proposal.groups.map((group) => this.#group(group));
    if (tops.length === 1) tops[0].firstElementChild?.setAttribute("open", "");
    return listOf(tops);
  }

  parkingView() {
    const kinds = Map.groupBy(this.proposal.parkable, (move) => move.path[move.path.length - 1]);
    const tick = (/** @type {string} */ label, /** @type {Move[]} */ moves) =>
      this.#tick(`Park ${label}`, moves, this.parked, true);
    return listOf(
      [...kinds].map(([name, moves]) => {
        const line = (/** @type {Move} */ move) => moveLine(move, tick(move.title, [move]));
        return folder(name, moves.length, () => moves.map(line), tick(name, moves));
      }),
    );
  }

  /**
   * @param {Group} group
   * @returns {HTMLElement}
   */
  #group(group) {
    const tick = (/** @type {string} */ label, /** @type {Move[]} */ moves) =>
      this.#tick(`Move ${label}`, moves, this.skipped, false);
    const content = () => [
      ...(group.path ? [this.#nameField(group.name, group.path)] : []),
      ...group.children.map((child) => this.#group(child)),
      ...group.moves.map((move) => moveLine(move, tick(move.title, [move]))),
    ];
    const all = movesIn(group);
    return folder(group.name, all.length, content, tick(`into ${group.name}`, all));
  }

  /**
   * @param {string} name
   * @param {string[]} path
   */
  #nameField(name, path) {
    const field = make("input", { value: name, ariaLabel: `Name for ${name}`, dir: "auto" });
    field.addEventListener("change", () => {
      this.names.set(path, field.value);
      const heading = field.closest("details")?.querySelector("bdi");
      if (heading) heading.textContent = field.value.trim() || name;
      this.onChange();
    });
    return make("li", {}, make("label", { className: "soft" }, "Name ", field));
  }

  /**
   * A box for these moves. Ticking it puts them into `set`, or with `adds` false takes them out.
   * @param {string} label
   * @param {Move[]} moves
   * @param {Set<string>} set
   * @param {boolean} adds
   */
  #tick(label, moves, set, adds) {
    const box = make("input", { type: "checkbox", ariaLabel: label });
    const refresh = () => {
      const ticked = moves.filter((move) => set.has(move.link) === adds).length;
      box.checked = ticked > 0;
      box.indeterminate = ticked > 0 && ticked < moves.length;
    };
    box.addEventListener("change", () => {
      for (const move of moves) set[box.checked === adds ? "add" : "delete"](move.link);
      for (const other of this.#refreshers) other();
      this.onChange();
    });
    this.#refreshers.push(refresh);
    refresh();
    return box;
  }
}

/**
 * @param {Move} move
 * @param {Node} box
 */
function moveLine(move, box) {
  const facts = [`from ${move.was}`, ...(move.reason ? [move.url, move.reason] : [])].join(" · ");
  const title = make("bdi", { title: move.url }, move.title);
  return make("li", {}, make("label", {}, box, title, " ", make("small", {}, facts)));
}

/**
 * @param {Group} group
 * @returns {Move[]}
 */
function movesIn(group) {
  return group.moves.concat(group.children.flatMap(movesIn));
}
