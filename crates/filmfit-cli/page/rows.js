// The profiler's rows: each number, each outcome, and the chance of failing.

/** @typedef {import("./api.js").Model} Model */
/** @typedef {import("./api.js").Profile} Profile */
/** @typedef {import("./api.js").Response} Response */
/** @typedef {(number | null)[]} Values */
/**
 * A row at one recipe. `curves` has, for each factor, the values, the lower ends and the upper ends.
 * @typedef {{ value: number, ends: Values, reading: string, detail: string, limits: import("./api.js").Limits[], curves: Values[][], runs: Values, marks: import("./api.js").Mark[] }} Row
 */

/** @param {number} chance */
export function percent(chance) {
  const whole = Math.round(100 * chance);
  return `${whole === 100 ? ">99" : whole || "<1"} %`;
}

/** The digits that an interval's width deserves. @param {number} value @param {number} width */
function rounded(value, width) {
  const decimals = 1 - Math.floor(Math.log10(width / 2));
  return decimals >= 0 && decimals <= 8 ? value.toFixed(decimals) : String(Number(value.toPrecision(4)));
}

const inPercent = (/** @type {Values} */ chances) => chances.map((chance) => (chance === null ? null : 100 * chance));

/** @param {Profile} profile @param {number} at */
const aimsOf = (profile, at) => profile.goals.flatMap(({ response, aim }) => (response === at && typeof aim !== "string" ? [aim] : []));

/** @param {Response} response @param {number} at @param {Profile} profile @returns {Row} */
function ofNumber({ name, runs, marks }, at, profile) {
  const { value, lower, upper } = /** @type {import("./api.js").Estimate} */ (profile.predictions[0].responses[name]);
  const width = lower === null || upper === null ? 0 : upper - lower;
  return {
    value,
    ends: [lower, upper],
    reading: rounded(value, width),
    detail: lower === null || upper === null ? "no interval" : `${rounded(lower, width)} to ${rounded(upper, width)}`,
    limits: aimsOf(profile, at).flatMap(({ within }) => within ?? []),
    curves: profile.sweeps.map((sweep) => sweep.responses[at]),
    runs,
    marks,
  };
}

/** The chance of the goal's label, or else of the first. @param {Response} response @param {number} at @param {Profile} profile @returns {Row} */
function ofOutcome({ name, levels, runs, marks }, at, profile) {
  const { value: likeliest, chances } = /** @type {import("./api.js").Outcome} */ (profile.predictions[0].responses[name]);
  const place = aimsOf(profile, at)[0]?.label ?? 0;
  const label = levels?.[place] ?? likeliest;
  return {
    value: 100 * chances[label],
    ends: [],
    reading: percent(chances[label]),
    detail: `chance of ${label}${label === likeliest ? "" : `; ${likeliest} is likelier`}`,
    limits: [],
    curves: profile.sweeps.map((sweep) => [sweep.labels[at][place], [], []].map(inPercent)),
    runs: runs.map((run) => (run === null ? null : 100 * Number(run === place))),
    marks,
  };
}

/** @param {(boolean | null)[]} failed @param {Profile} profile @returns {Row} */
function ofFailure(failed, profile) {
  const chance = profile.predictions[0].failure ?? 0;
  return {
    value: 100 * chance,
    ends: [],
    reading: percent(chance),
    detail: "crosses are failed runs",
    limits: [],
    curves: profile.sweeps.map((sweep) => [sweep.failure ?? [], [], []].map(inPercent)),
    runs: failed.map((fate) => (fate === null ? null : 100 * Number(fate))),
    marks: failed.map((fate) => (fate ? "failed" : null)),
  };
}

/** What stays as the recipe moves: each row's name, its verdict, and the values that its scale starts with. @param {Model} model */
export function headings({ responses, failed }) {
  const ofResponses = responses.map(({ label, verdict, usable, levels, range }) => ({ label, verdict, usable, range: levels ? [0, 100] : range }));
  return failed ? [...ofResponses, { label: "Chance of failing", verdict: "", usable: true, range: [0, 100] }] : ofResponses;
}

/** In the order of the headings. @param {Model} model @param {Profile} profile */
export function rows({ responses, failed }, profile) {
  const ofResponses = responses.map((response, at) => (response.levels ? ofOutcome : ofNumber)(response, at, profile));
  return failed ? [...ofResponses, ofFailure(failed, profile)] : ofResponses;
}
