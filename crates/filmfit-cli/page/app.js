// The steps of the page, and the jobs that lead from one to the next.

import { Refusal, call } from "./api.js";
import { circumstances, showCircumstances } from "./circumstances.js";
import { byId, make } from "./dom.js";
import { batch, settings, showGoals } from "./goals.js";
import { moveTo, showProfiler, update } from "./profiler.js";
import { keep, recall } from "./store.js";
import { canApply, enter, readOptions, selection, showTable } from "./table.js";

/** @typedef {import("./api.js").State} State */
/** @typedef {import("./api.js").Remedy} Remedy */

/** Each job's words, and the step that shows its result. @type {Record<string, [string, string]>} */
const JOBS = {
  fit: ["Fitting", "verdicts"],
  study: ["Running the study", "study"],
  recipe: ["Searching", "recipes"],
  suggest: ["Choosing runs", "recipes"],
  workbook: ["Exporting", "downloads"],
  onnx: ["Exporting", "downloads"],
};
/** The result, its file, the link's words and what the file is for. */
const FILES = [
  ["fit", "model.json", "Model", "Open it here again, or from the command line or Python."],
  ["fit", "report.html", "Report of the fit", "One page that needs no network."],
  ["fit", "figures.zip", "Figures of the fit", "Each as SVG, PDF and 300 dpi PNG, with its numbers as CSV."],
  ["study", "report.html", "Report of the study", "The paper's tables and figures for this table."],
  ["study", "figures.zip", "Figures of the study", "Each as SVG, PDF and 300 dpi PNG, with its numbers as CSV."],
  ["suggest", "next-runs.xlsx", "Run sheet (Excel)", "The next runs under your own columns, in random order."],
  ["suggest", "next-runs.csv", "Run sheet (CSV)", "The same as text."],
  ["workbook", "model.xlsx", "Excel workbook", "Live formulas that need no filmfit."],
  ["onnx", "model.onnx", "ONNX file", "For any ONNX runtime."],
];

/** @type {State} */
let state = await call("state");
/** What each part of the page was last drawn from. @type {Map<string, unknown>} */
const drawn = new Map();

/** Shows a message, with a button for each remedy that a field can take. @param {string | null} words @param {Remedy[]} remedies */
function say(words, remedies = []) {
  const button = (/** @type {Remedy} */ remedy) => make("button", { onclick: () => (enter(remedy), act(() => call("read", readOptions()))) }, `Set ${remedy.words}`);
  byId("alert").hidden = !words;
  byId("message").textContent = words;
  byId("remedies").replaceChildren(...remedies.filter(canApply).map(button));
}

/** Runs an action of the user's, shows its refusal if there is one, and then the new state. @param {() => unknown} action */
async function act(action) {
  say(null);
  try {
    try {
      await action();
    } finally {
      await refresh();
    }
  } catch (error) {
    say(/** @type {Error} */ (error).message, error instanceof Refusal ? error.remedies : []);
  }
}

async function refresh() {
  /** @type {State} */
  const latest = await call("state");
  if (latest.status.revision >= state.status.revision) state = latest;
  render();
}

/** @param {string} step */
function go(step) {
  keep("step", step);
  render();
  if (step === "profiler") void update();
  byId(step).focus({ preventScroll: true });
}

/** @param {string} part @param {unknown} source @param {() => void} show */
function redraw(part, source, show) {
  if (drawn.get(part) !== source) show();
  drawn.set(part, source);
}

/** Markup that the server made, with every text of the user's escaped. @param {string} markup */
const summary = (markup) => make("div", { innerHTML: markup });

/** @param {string[]} file */
const link = ([result, name, words]) => make("a", { className: "button", href: `result/${result}/${name}`, download: /^(model|next)/.test(name) ? name : `${result}-${name}` }, words);

function showResults() {
  const { results, model } = state;
  const { recipe, suggest } = results;
  for (const name of ["fit", "study"]) {
    redraw(name, results[name]?.revision, () => (byId(`${name}-report`, HTMLIFrameElement).src = `result/${name}/report.html?${results[name]?.revision}`));
  }
  const show = (/** @type {(number | null)[]} */ values, /** @type {number} */ at) =>
    make("button", { onclick: () => (go("profiler"), moveTo(values)) }, `Show recipe ${at + 1} in the profiler`);
  byId("no-recipes").hidden = Boolean(recipe ?? suggest);
  byId("recipe-result").replaceChildren(...(recipe ? [summary(recipe.summary), make("div", { className: "row" }, ...recipe.recipes.map(show))] : []));
  byId("suggest-result").replaceChildren(...(suggest ? [summary(suggest.summary), make("div", { className: "row" }, ...FILES.filter(([result]) => result === "suggest").map(link))] : []));
  const row = (/** @type {string[]} */ file) => {
    const [job, , words, purpose] = file;
    const isExport = JOBS[job][1] === "downloads";
    const about = make("div", { className: "soft" }, purpose, ...(isExport ? [summary(results[job]?.summary ?? "")] : []));
    const prepare = make("button", { onclick: () => start(() => ({ job, model: model?.id })) }, `Prepare the ${words}`);
    return results[job] || (isExport && model) ? [make("div", {}, results[job] ? link(file) : prepare, about)] : [];
  };
  byId("files").replaceChildren(...FILES.flatMap(row));
  byId("commands").textContent = Object.keys(JOBS).flatMap((job) => results[job]?.command ?? []).join("\n");
}

function render() {
  const { table, model, results, file, status } = state;
  /** @type {Record<string, unknown>} */
  const ready = { table: true, verdicts: model, profiler: model, recipes: model, study: results.study, downloads: model ?? results.study };
  const step = ready[recall("step", "table")] ? recall("step", "table") : "table";
  for (const name of Object.keys(ready)) byId(name).hidden = name !== step;
  byId("explore").hidden = !["profiler", "recipes"].includes(step);
  for (const button of document.querySelectorAll("button")) {
    const { step: target, job } = button.dataset;
    if (target) Object.assign(button, { disabled: !ready[target], ariaCurrent: String(target === step), onclick: () => go(target) });
    if (job !== undefined) button.disabled = status.job !== null;
  }
  byId("source").textContent = model ? `Model of ${model.source}` : "";
  byId("drop").classList.toggle("empty", !file);
  byId("reading").hidden = !file;
  byId("file-name").textContent = file;
  byId("loaded").hidden = !table;
  if (table) redraw("table", JSON.stringify([table.key, table.options]), () => (showTable(table), showCircumstances(table)));
  if (model) redraw("model", model.id, () => (showGoals(model), showProfiler(model)));
  redraw("results", JSON.stringify(Object.values(results).map((result) => result?.revision)), showResults);
}

/** Shows a job's progress until it ends, and then its result or why there is none. @param {string} job */
async function follow(job) {
  await refresh();
  byId("busy").hidden = false;
  const bar = byId("progress", HTMLProgressElement);
  try {
    for (let { status } = state; status.job; status = await call("job")) {
      byId("estimate").textContent = status.estimate?.[0] ?? `${JOBS[job][0]}…`;
      if (status.estimate) bar.value = status.estimate[1];
      else bar.removeAttribute("value");
      await new Promise((resolve) => setTimeout(resolve, 80));
    }
  } finally {
    byId("busy").hidden = true;
  }
  await refresh();
  if (state.failure?.kind === "cancelled") throw new Error("Cancelled. Earlier results are kept.");
  if (state.failure) throw new Refusal(state.failure);
  go(JOBS[job][1]);
  if (JOBS[job][1] === "recipes") byId(`${job}-result`).scrollIntoView({ block: "nearest" });
}

/** @param {() => { job: string } & Record<string, unknown>} order */
function start(order) {
  return act(async () => {
    const ordered = order();
    await call("job", ordered);
    await follow(ordered.job);
  });
}

/** The chosen columns, which must include both kinds. */
function columns() {
  const chosen = selection();
  if (!chosen.factors.length || !chosen.responses.length) throw new Error("In the table, click a column once to make it a factor, and another twice to make it a response.");
  return chosen;
}

/** @param {Blob} content @param {string} name */
function open(content, name) {
  return act(async () => {
    if (content.size > state.limit) throw new Error(`${name} is larger than the limit of ${state.limit / 1e6} MB`);
    byId("options", HTMLFormElement).reset();
    const { opened } = await call(`file?name=${encodeURIComponent(name)}`, content);
    keep("step", opened === "model" ? "verdicts" : "table");
  });
}

const [picker, examples, sheets] = [byId("file", HTMLInputElement), byId("example", HTMLSelectElement), byId("sheet", HTMLSelectElement)];
byId("choose").onclick = () => picker.click();
picker.onchange = async () => {
  for (const file of picker.files ?? []) await open(file, file.name);
  picker.value = "";
};
document.ondragover = (event) => event.preventDefault();
document.ondrop = (event) => {
  event.preventDefault();
  const file = event.dataTransfer?.files[0];
  if (file) void open(file, file.name);
};
document.onpaste = (event) => {
  const text = event.clipboardData?.getData("text/plain");
  if (text && !(event.target instanceof HTMLInputElement) && !byId("table").hidden) void open(new Blob([text]), "pasted.tsv");
};
examples.append(...state.examples.map(({ file, about }) => make("option", { value: file }, about)));
examples.onchange = () =>
  act(async () => {
    if (!examples.value) return;
    keep("selection", await call(`example?name=${examples.value}`, {}));
    drawn.delete("table");
  });
sheets.onchange = () => act(() => call("read", { ...readOptions(), sheet: sheets.value, cells: null, exclude: null, include: null }));
byId("options").onsubmit = (event) => (event.preventDefault(), act(() => call("read", readOptions())));
byId("run-fit").onclick = () => start(() => ({ job: "fit", spec: { ...columns(), ...circumstances(), model: byId("kind", HTMLSelectElement).value } }));
byId("run-study").onclick = byId("also-study").onclick = () => start(() => ({ job: "study", spec: columns() }));
byId("goals").onsubmit = (event) => {
  event.preventDefault();
  void start(() => {
    if (!settings().goals.length) throw new Error("Set a goal for at least one response.");
    return { job: "recipe", model: state.model?.id, spec: settings() };
  });
};
byId("goals").addEventListener("input", () => void update());
byId("run-suggest").onclick = () => start(() => ({ job: "suggest", spec: { ...columns(), ...circumstances(), model: state.model?.kind, ...settings(), ...batch() } }));
byId("cancel").onclick = () => void call("cancel", {});
byId("dismiss").onclick = () => say(null);
addEventListener("resize", () => void update());

render();
const running = state.status.job;
if (running) void act(() => follow(running));
