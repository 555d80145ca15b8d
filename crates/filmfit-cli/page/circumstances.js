// The groups, the order and the bounds, where the table does not show them or shows them wrongly.

import { byId, field, make, parts } from "./dom.js";
import { keep, recall } from "./store.js";

const form = byId("circumstances", HTMLFormElement);
const CHOICES = ["group", "order"];
const FIELDS = [...CHOICES, "bounds"];
let tableName = "";

/** The settings that a fit and a suggestion share. */
export function circumstances() {
  const [group, order, bounds] = FIELDS.map((name) => field(form, name).value);
  return { group: group || null, order: order || null, bounds: parts(bounds) };
}

/** Offers the table's columns. What was set for another table is dropped. @param {import("./api.js").Table} table */
export function showCircumstances(table) {
  tableName = table.name;
  const names = ["none", ...table.columns.map((column) => column.name)];
  for (const choice of CHOICES) {
    field(form, choice).replaceChildren(make("option", { value: "" }, "detected"), ...names.map((name) => make("option", { value: name }, name)));
  }
  /** @type {Record<string, string | undefined>} */
  const earlier = recall("circumstances", {});
  for (const name of FIELDS) {
    const value = earlier.table === table.name ? (earlier[name] ?? "") : "";
    field(form, name).value = CHOICES.includes(name) && !names.includes(value) ? "" : value;
  }
}

form.addEventListener("submit", (event) => event.preventDefault());
form.oninput = () => keep("circumstances", { table: tableName, ...Object.fromEntries(FIELDS.map((name) => [name, field(form, name).value])) });
