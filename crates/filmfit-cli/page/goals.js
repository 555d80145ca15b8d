// Goals and limits as plain fields, and as the command line's words.

import { byId, field, make, parts } from "./dom.js";
import { keep, recall } from "./store.js";

/** @typedef {import("./api.js").Model} Model */
/** @typedef {import("./api.js").Response} Response */

const form = byId("goals", HTMLFormElement);
/** An aim's words, the fields that it needs, and its goal. @typedef {[string, string[], (name: string, a: string, b: string) => string]} Aim */
/** @type {Aim[]} */
const AIMS = [
  ["no goal", [], () => ""],
  ["at least", ["limit"], (name, a) => `${name}>=${a}`],
  ["at most", ["limit"], (name, a) => `${name}<=${a}`],
  ["target", ["value", "±"], (name, a, b) => `${name}=${a}+-${b}`],
  ["between", ["from", "to"], (name, a, b) => `${name}=${a}..${b}`],
  ["maximum", [], (name) => `max ${name}`],
  ["minimum", [], (name) => `min ${name}`],
];
/** @type {Model | null} */
let model = null;

const controls = () => /** @type {HTMLInputElement[]} */ ([...form.querySelectorAll("input, select")]);
const typed = (/** @type {string} */ name) => field(form, name).value.trim();
/** An outcome's aims are its labels. @param {Response} response @returns {Aim[]} */
const aims = ({ levels }) => (levels ? [AIMS[0], ...levels.map((level) => /** @type {Aim} */ ([level, [], (name) => `${name}=${level}`]))] : AIMS);
const chosenAim = (/** @type {Response} */ response) => aims(response)[Number(typed(`aim ${response.name}`))];

/** The goals. One whose fields are not all filled is left out, or with `strict` refused. */
export function goals(strict = false) {
  return (model?.responses ?? []).flatMap((response) => {
    const { name } = response;
    const [, needs, words] = chosenAim(response);
    const values = needs.map((_, at) => typed(`value${at} ${name}`));
    if (values.includes("") && strict) throw new Error(`The goal for ${name} needs its numbers.`);
    return values.includes("") ? [] : [words(name, values[0], values[1])].filter(Boolean);
  });
}

/** The settings of `recipe` and `suggest`. */
export function settings() {
  const ranges = (model?.factors ?? []).flatMap(({ name, levels, range }) => {
    if (levels) {
      const allowed = levels.filter((_, code) => field(form, `level${code} ${name}`).checked);
      return allowed.length < levels.length ? [`${name}=${allowed.join(",")}`] : [];
    }
    const [from, to, step] = ["from", "to", "step"].map((part) => typed(`${part} ${name}`));
    return from || to || step ? [`${name}=${from || range[0]}..${to || range[1]}${step && `:${step}`}`] : [];
  });
  return { goals: goals(true), ranges, require: parts(typed("require")) };
}

/** The settings of `suggest` alone. */
export const batch = () => ({ same: [typed("same")].filter(Boolean), count: Number(typed("count")) || 1 });

/** Shows the fields that each aim needs, and remembers them all. */
function refresh() {
  for (const response of model?.responses ?? []) {
    const { name, label } = response;
    const [, needs] = chosenAim(response);
    for (const at of [0, 1]) {
      Object.assign(field(form, `value${at} ${name}`), { hidden: at >= needs.length, placeholder: needs[at] ?? "", ariaLabel: `${label}: ${needs[at] ?? "unused"}` });
    }
  }
  keep("goals", Object.fromEntries(controls().map((control) => [control.name, control.type === "checkbox" ? control.checked : control.value])));
}
form.addEventListener("input", refresh);

/** @param {string} label @param {HTMLElement[]} fields */
const group = (label, fields) => make("fieldset", {}, make("legend", {}, label), ...fields);

/** @param {Model} shown */
export function showGoals(shown) {
  model = shown;
  const goal = (/** @type {Response} */ response) =>
    group(response.label, [
      make("select", { name: `aim ${response.name}`, ariaLabel: `Goal for ${response.label}` }, ...aims(response).map(([words], at) => make("option", { value: String(at) }, words))),
      ...[0, 1].map((at) => make("input", { name: `value${at} ${response.name}`, inputMode: "decimal" })),
    ]);
  const limit = (/** @type {import("./api.js").Factor} */ { name, label, levels, range }) => {
    const box = (/** @type {number} */ code) => make("input", { type: "checkbox", name: `level${code} ${name}`, checked: true });
    if (levels) return group(label, levels.map((level, code) => make("label", {}, box(code), level)));
    return group(label, ["from", "to", "step"].map((part, at) => make("input", { name: `${part} ${name}`, ariaLabel: `${label}: ${part}`, placeholder: String(range[at] ?? part) })));
  };
  byId("goal-fields").replaceChildren(...shown.responses.map(goal));
  byId("limit-fields").replaceChildren(...shown.factors.map(limit));
  field(form, "same").replaceChildren(make("option", { value: "" }, "nothing"), ...shown.factors.map(({ name, label }) => make("option", { value: name }, label)));
  /** @type {Record<string, string | boolean>} */
  const earlier = recall("goals", {});
  for (const control of controls().filter((control) => Object.hasOwn(earlier, control.name))) {
    Object.assign(control, { [control.type === "checkbox" ? "checked" : "value"]: earlier[control.name] });
  }
  refresh();
}
