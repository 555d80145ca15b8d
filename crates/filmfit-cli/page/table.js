// The table as it was read, and the choice of columns.

import { byId, field, make, parts } from "./dom.js";
import { keep, recall } from "./store.js";

/** @typedef {import("./api.js").Table} Table */
/** @typedef {import("./api.js").Selection} Selection */
/** @typedef {import("./api.js").Remedy} Remedy */

const options = byId("options", HTMLFormElement);
/** @type {Table | null} */
let shown = null;

/** The chosen columns that the present table has, in its order. @returns {Selection} */
export function selection() {
  /** @type {Partial<Selection>} */
  const chosen = recall("selection", {});
  const names = shown?.columns.map((column) => column.name) ?? [];
  const present = (/** @type {string[] | undefined} */ list) => names.filter((name) => list?.includes(name));
  const factors = present(chosen.factors);
  const responses = present(chosen.responses);
  return { factors, responses, categorical: present(chosen.categorical).filter((name) => factors.includes(name) || responses.includes(name)) };
}

/** The fields for reading. Each has the name of its option. */
const fields = () => /** @type {HTMLInputElement[]} */ ([...options.querySelectorAll("input, select")]);
/** Fields that list several values. */
const LISTS = ["treat", "exclude", "include"];

/** What the fields for reading say. */
export function readOptions() {
  const { treat, decimal_comma: mark, ...texts } = Object.fromEntries(fields().map(({ name, value }) => [name, value.trim() || null]));
  return { ...texts, decimal_comma: mark && mark === "comma", treat: parts(treat ?? "") };
}

/** Whether a field for reading can take the remedy. @param {Remedy} remedy */
export const canApply = ({ option }) => fields().some(({ name }) => name === option);

/** Enters a remedy in its field. @param {Remedy} remedy */
export function enter({ option, value }) {
  const entry = field(options, option);
  entry.value = LISTS.includes(option) && entry.value ? `${entry.value}; ${value}` : value;
}

/**
 * @param {Table} table
 * @param {number} at
 * @param {HTMLElement[]} cells
 */
function heading(table, at, cells) {
  const { name, kind, unit } = table.columns[at];
  const part = make("small");
  const button = make("button", {}, unit && !name.includes(unit) ? `${name} (${unit})` : name, part);
  const labels = make("input", { type: "checkbox", ariaLabel: `The numbers of ${name} are labels` });
  const labelled = make("label", {}, labels, "as labels");
  const head = make("th", { scope: "col" }, button, labelled);
  const paint = () => {
    const { factors, responses, categorical } = selection();
    const role = factors.includes(name) ? "factor" : responses.includes(name) ? "response" : "";
    for (const cell of [head, ...cells]) for (const each of ["factor", "response"]) cell.classList.toggle(each, each === role);
    part.textContent = role || kind;
    labelled.hidden = !role || kind !== "number";
    labels.checked = categorical.includes(name);
  };
  const choose = (/** @type {(chosen: Selection) => Partial<Record<keyof Selection, boolean>>} */ change) => {
    const chosen = selection();
    for (const [list, isIn] of /** @type {[keyof Selection, boolean][]} */ (Object.entries(change(chosen)))) {
      chosen[list] = [...chosen[list].filter((other) => other !== name), ...(isIn ? [name] : [])];
    }
    keep("selection", chosen);
    paint();
  };
  button.onclick = () =>
    choose(({ factors, responses }) => ({
      factors: !factors.includes(name) && !responses.includes(name),
      responses: factors.includes(name),
    }));
  labels.onchange = () => choose(() => ({ categorical: labels.checked }));
  paint();
  return head;
}

/** @param {Table} table */
export function showTable(table) {
  shown = table;
  const columns = table.columns.map((column) => {
    const cells = column.cells.map((text) => make("td", { className: column.kind }, text));
    for (const odd of column.odd.filter((odd) => odd.run < cells.length)) {
      cells[odd.run].classList.add(odd.is_fault ? "fault" : "odd");
      cells[odd.run].title = `This ${odd.meaning}`;
    }
    return cells;
  });
  const head = make("tr", {}, make("th", { scope: "col", className: "soft" }, "Row"), ...columns.map((cells, at) => heading(table, at, cells)));
  const rows = table.rows.map((row, run) => make("tr", {}, make("th", { scope: "row" }, String(row)), ...columns.map((cells) => cells[run])));
  byId("cells").replaceChildren(make("table", {}, make("thead", {}, head), make("tbody", {}, ...rows)));
  byId("notes").replaceChildren(...[table.layout, ...table.notes].map((note) => make("li", {}, note)));
  byId("sheets").hidden = table.sheets.length < 2;
  byId("sheet").replaceChildren(...table.sheets.map((name) => make("option", { value: name, selected: name === table.sheet }, name)));
  for (const entry of fields()) entry.value = table.options[entry.name] ?? "";
}
