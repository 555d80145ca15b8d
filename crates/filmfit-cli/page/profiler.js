// A grid of responses by factors, which follows one recipe.

import { call } from "./api.js";
import { byId, draw, make } from "./dom.js";
import { goals } from "./goals.js";
import { headings, percent, rows } from "./rows.js";
import { keep, recall } from "./store.js";

/** @typedef {import("./api.js").Model} Model */
/** @typedef {import("./api.js").Factor} Factor */
/** @typedef {import("./api.js").Profile} Profile */
/** @typedef {[number, number]} Ends */

const grid = byId("grid");
/** @type {{ model: Model, recipe: number[], height: number, plots: Element[][], scales: Element[], readouts: HTMLElement[], rulers: Element[], fields: (HTMLInputElement | HTMLSelectElement)[][], spans: Ends[] } | null} */
let view = null;
let isAsking = false;
let isStale = false;

/** A step of 1, 2 or 5 times a power of ten. @param {number} least */
function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((digit) => digit * power >= least) ?? 10);
}

const tidy = (/** @type {number} */ value) => Number(value.toPrecision(12));

/** @param {Ends} ends @param {number} most */
function ticks([low, high], most) {
  const step = roundStep((high - low) / Math.max(2, most));
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, at) => tidy((first + at) * step));
}

/** @param {(number | null)[]} values @param {number} margin @returns {Ends} */
function around(values, margin) {
  const known = values.filter((value) => value !== null);
  const [low, high] = [Math.min(...known), Math.max(...known)];
  const room = margin * (high - low || Math.abs(high) || 1);
  return [low - room, high + room];
}

/** @param {Factor} factor @param {number} value @returns {Ends} */
const axis = ({ levels, range }, value) => (levels ? [-0.5, levels.length - 0.5] : around([...range, value], 0.04));
/** From 0 to 100 along an axis. @param {Ends} ends */
const along = ([low, high]) => (/** @type {number} */ value) => Math.max(-900, Math.min(1000, (100 * (value - low)) / (high - low)));

/** The outline of each marked run, as steps from its centre. One step is `MARK_SIZE` pixels. */
const SHAPES = {
  below: [[-1, -0.7], [2, 0], [-1, 1.8], [-1, -1.8]],
  above: [[-1, 0.7], [2, 0], [-1, -1.8], [-1, 1.8]],
  suspect: [[-1, -1], [2, 0], [0, 2], [-2, 0], [0, -2]],
  failed: [[-1, -1], [2, 2], [-1, -1], [1, -1], [-2, 2]],
};
const MARK_SIZE = 4;

/** A mark that keeps its shape in a plot of any size. @param {keyof SHAPES} mark @param {string} place @param {DOMRect} box */
function shape(mark, place, box) {
  const [first, ...others] = SHAPES[mark].map(([x, y]) => `${(100 * MARK_SIZE * x) / (box.width || 1)} ${(100 * MARK_SIZE * y) / (box.height || 1)}`);
  return `M${place}m${first}l${others.join("l")}`;
}

/**
 * One request is under way at a time and the newest recipe follows it, so a late answer cannot replace a newer one.
 */
export async function update() {
  isStale = true;
  if (isAsking) return;
  isAsking = true;
  while (isStale && view) {
    isStale = false;
    const [asked, recipe, start] = [view, [...view.recipe], performance.now()];
    const ask = (/** @type {string[]} */ goals) => call("profile", { model: asked.model.id, recipe, goals });
    try {
      // A goal that is half typed must not stop the curves.
      const profile = await ask(goals()).catch(() => ask([]));
      if (view === asked) paint(profile, recipe);
      performance.clearMeasures("profile");
      performance.measure("profile", { start });
    } catch (error) {
      byId("flag").textContent = String(/** @type {Error} */ (error).message);
    }
  }
  isAsking = false;
}

/** Moves the profiler. A factor given as null keeps its value. @param {(number | null)[]} recipe @param {EventTarget | null} [typedIn] */
export function moveTo(recipe, typedIn) {
  if (!view) return;
  const { fields, model } = view;
  view.recipe = view.recipe.map((value, at) => recipe[at] ?? value);
  view.recipe.forEach((value, at) => fields[at].filter((field) => field !== typedIn).forEach((field) => (field.value = String(value))));
  keep("recipe", { id: model.id, recipe: view.recipe });
  void update();
}

/**
 * @param {Profile} profile
 * @param {number[]} recipe
 */
function paint(profile, recipe) {
  if (!view) return;
  const { model, plots, scales, readouts, rulers, fields, spans, height } = view;
  const [point] = profile.predictions;
  const applies = profile.sweeps.map((sweep) => sweep.settings.length > 0);
  const differs = model.factors.map(({ runs, levels, range }, at) =>
    runs.map((value) => applies[at] && value !== null && Math.abs(value - recipe[at]) > (levels ? 0 : 0.1 * (range[1] - range[0]))),
  );
  const distances = model.factors[0].runs.map((_, run) => differs.filter((runs) => runs[run]).length);
  const axes = model.factors.map((factor, at) => axis(factor, recipe[at]));
  const boxes = plots[0].map((plot) => plot.getBoundingClientRect());
  rows(model, profile).forEach((row, r) => {
    const { value } = row;
    // The scale only grows, so the curves move against steady axes.
    const needed = row.ends.length ? around([value, ...row.ends], 0.1) : spans[r];
    spans[r] = [Math.min(spans[r][0], needed[0]), Math.max(spans[r][1], needed[1])];
    const [up, marks] = [along(spans[r]), ticks(spans[r], height / 28)];
    const y = (/** @type {number} */ value) => (100 - up(value)).toFixed(1);
    const [, main, interval] = readouts[r].children;
    Object.assign(main, { textContent: row.reading, title: String(value) });
    interval.textContent = row.detail;
    scales[r].replaceChildren(...marks.map((mark) => draw("text", { x: "100%", y: `${y(mark)}%`, dy: 4, "text-anchor": "end" }, String(mark))));
    const goal = row.limits.map(({ lower, upper }) => `M0 ${y(lower ?? -Infinity)}H100V${y(upper ?? Infinity)}H0Z`).join("");
    model.factors.forEach((factor, f) => {
      const x = (/** @type {number} */ value) => along(axes[f])(value).toFixed(1);
      const { settings } = profile.sweeps[f];
      const [middle, low, high] = row.curves[f].map((values) => values.flatMap((value, at) => (value === null ? [] : [`${x(settings[at])} ${y(value)}`])));
      const dots = (/** @type {string[]} */ places) => places.map((place) => `M${place}h0`).join("");
      const placed = factor.runs.flatMap((setting, run) => {
        const measured = row.runs[run];
        if (setting === null || measured === null) return [];
        // A suspect value may lie beyond the scale, and then stands just inside its edge.
        const place = `${x(setting)} ${row.marks[run] === "suspect" ? Math.max(5, Math.min(95, Number(y(measured)))) : y(measured)}`;
        return [{ place, mark: row.marks[run], isNear: distances[run] === Number(differs[f][run]) }];
      });
      const runs = (/** @type {boolean} */ near) => dots(placed.flatMap(({ place, mark, isNear }) => (!mark && isNear === near ? [place] : [])));
      const marked = (/** @type {boolean} */ near) => placed.map(({ place, mark, isNear }) => (mark && isNear === near ? shape(mark, place, boxes[f]) : "")).join("");
      const isLine = !factor.levels && settings.length > 1;
      const paths = {
        rules: marks.map((mark) => `M0 ${y(mark)}H100`).join(""),
        goal,
        band: isLine && low.length ? `M${[...low, ...[...high].reverse()].join("L")}Z` : "",
        bars: isLine ? "" : low.map((place, at) => `M${place}L${high[at]}`).join(""),
        far: runs(false),
        "far-marks": marked(false),
        cursor: applies[f] ? `M${x(recipe[f])} 0V100M0 ${y(value)}H100` : "",
        curve: isLine ? `M${middle.join("L")}` : "",
        dots: isLine ? "" : dots(middle),
        near: runs(true),
        "near-marks": marked(true),
      };
      plots[r][f].replaceChildren(...Object.entries(paths).map(([name, d]) => draw("path", { class: name, d })));
    });
  });
  model.factors.forEach(({ levels }, f) => {
    fields[f].forEach((field) => (field.disabled = !applies[f]));
    const room = Math.floor(rulers[f].clientWidth / 6.5 / (levels?.length ?? 1));
    const cut = (/** @type {string} */ label) => (label.length > room ? `${label.slice(0, room - 1)}…` : label);
    const labels = levels ? levels.flatMap((level, code) => (room > 1 || level.length === 1 ? [{ at: code, text: cut(level) }] : [])) : ticks(axes[f], rulers[f].clientWidth / 42).map((at) => ({ at, text: String(at) }));
    // Labels at the ends lean inwards, away from the next plot's.
    const mark = (/** @type {number} */ x, /** @type {string} */ text) =>
      draw("text", { x: `${x}%`, y: 7, dx: levels ? 0 : ((50 - x) / 50) * 2.6 * (text.length - 1), "text-anchor": "middle" }, text);
    rulers[f].replaceChildren(...labels.map(({ at, text }) => mark(along(axes[f])(at), text)));
  });
  byId("chance").textContent = profile.chance === null ? "" : `${percent(profile.chance)} chance of meeting the goals`;
  byId("flag").textContent = point.extrapolation ? `Extrapolation: ${point.extrapolation}.` : "";
  grid.classList.toggle("outside", point.extrapolation !== null);
}

/** @param {Model} model */
export function showProfiler(model) {
  const { factors } = model;
  const responses = headings(model);
  const height = Math.max(120, Math.min(260, Math.floor((innerHeight - 290) / responses.length) - 8));
  const set = (/** @type {number} */ at, /** @type {number} */ value, /** @type {EventTarget | null} */ typedIn = null) =>
    moveTo(factors.map((_, other) => (other === at && Number.isFinite(value) ? value : null)), typedIn);
  const steps = factors.map(({ levels, range }) => (levels ? 1 : 10 ** Math.floor(Math.log10((range[1] - range[0] || 1) / 100))));
  const fields = factors.map(({ label, levels, range }, at) => {
    const made = levels
      ? [make("select", {}, ...levels.map((level, code) => make("option", { value: String(code) }, level)))]
      : [make("input", { type: "number", step: "any" }), make("input", { type: "range", min: String(range[0]), max: String(range[1]), step: String(steps[at]), ariaLabel: `Slide ${label}` })];
    made[0].ariaLabel = label;
    for (const field of made) field.oninput = () => set(at, parseFloat(field.value), field);
    return made;
  });
  const plot = (/** @type {string} */ response, /** @type {Factor} */ factor, /** @type {number} */ at) => {
    const element = draw("svg", { class: "plot", viewBox: "0 0 100 100", preserveAspectRatio: "none", height, role: "img", "aria-label": `${response} along ${factor.label}` });
    const drag = (/** @type {PointerEvent} */ event) => {
      if (event.buttons !== 1 || !view || fields[at][0].disabled) return;
      element.setPointerCapture(event.pointerId);
      const [box, [low, high]] = [element.getBoundingClientRect(), axis(factor, view.recipe[at])];
      const value = tidy(Math.round((low + ((high - low) * (event.clientX - box.left)) / box.width) / steps[at]) * steps[at]);
      set(at, Math.max(factor.range[0], Math.min(factor.range[1], value)));
    };
    Object.assign(element, { onpointerdown: drag, onpointermove: drag });
    return element;
  };
  const plots = responses.map(({ label }) => factors.map((factor, at) => plot(label, factor, at)));
  const scales = responses.map(() => draw("svg", { height, "aria-hidden": "true" }));
  const rulers = factors.map(() => draw("svg", { height: 12, "aria-hidden": "true" }));
  const readouts = responses.map(({ label, verdict, usable }) =>
    make("div", { className: "readout" }, make("b", {}, label), make("output", { ariaLabel: `Predicted ${label}` }), make("small"), make("small", { className: usable ? "" : "doubt" }, verdict)),
  );
  const settings = factors.map(({ label }, at) => make("div", { className: "setting" }, make("label", {}, label, fields[at][0]), fields[at][1] ?? make("span", { className: "spacer" })));
  const indent = () => [make("span"), make("span")];
  grid.style.gridTemplateColumns = `132px 40px repeat(${factors.length}, minmax(104px, 400px))`;
  grid.replaceChildren(...indent(), ...settings, ...responses.flatMap((_, r) => [readouts[r], scales[r], ...plots[r]]), ...indent(), ...rulers);
  const spans = responses.map(({ range }) => around(range, 0.1));
  byId("findings").replaceChildren(...model.responses.flatMap(({ label, findings }) => findings.map((line) => make("li", {}, make("b", {}, `${label}: `), line))));
  view = { model, recipe: factors.map(({ start }) => start), height, plots, scales, readouts, rulers, fields, spans };
  const earlier = recall("recipe", { id: -1, recipe: [0] });
  moveTo(earlier.id === model.id ? earlier.recipe : []);
}
