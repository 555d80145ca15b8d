// Calls to the server, and the shapes of its answers.

/**
 * @typedef {{ run: number, meaning: string, is_fault: boolean }} OddCell
 * @typedef {{ name: string, unit: string | null, kind: string, odd: OddCell[], cells: string[] }} Column
 * @typedef {Record<string, string | undefined>} Options
 * @typedef {{ name: string, key: string, sheet: string | null, sheets: string[], options: Options, layout: string, rows: number[], columns: Column[], notes: string[] }} Table
 * @typedef {{ name: string, label: string, levels: string[] | null, range: [number, number], start: number, runs: (number | null)[] }} Factor
 * @typedef {"below" | "above" | "suspect" | "failed" | null} Mark
 * @typedef {{ name: string, label: string, levels: string[] | null, range: [number, number], runs: (number | null)[], marks: Mark[], verdict: string, usable: boolean, findings: string[] }} Response
 * @typedef {{ id: number, kind: string, source: string, factors: Factor[], responses: Response[], failed: (boolean | null)[] | null }} Model
 * @typedef {{ command: string, summary: string, recipes: (number | null)[][], revision: number }} Result
 * @typedef {{ revision: number, job: string | null, estimate: [string, number] | null }} Status
 * @typedef {{ option: string, value: string, words: string }} Remedy
 * @typedef {{ error: string, kind?: string, remedies?: Remedy[] }} Failure
 * @typedef {{ status: Status, failure: Failure | null, limit: number, examples: { file: string, about: string }[], file: string | null, table: Table | null, model: Model | null, results: Record<string, Result | undefined> }} State
 * @typedef {{ factors: string[], responses: string[], categorical: string[] }} Selection
 * @typedef {{ value: number, lower: number | null, upper: number | null }} Estimate
 * @typedef {{ value: string, chances: Record<string, number> }} Outcome
 * @typedef {{ lower: number | null, upper: number | null }} Limits
 * @typedef {{ response: number, aim: string | { within?: Limits, label?: number } }} Goal
 * @typedef {{ settings: number[], responses: [number[], (number | null)[], (number | null)[]][], labels: number[][][], failure: number[] | null }} Sweep
 * @typedef {{ predictions: [{ responses: Record<string, Estimate | Outcome>, failure: number | null, extrapolation: string | null }], goals: Goal[], chance: number | null, sweeps: Sweep[] }} Profile
 */

/** The server's answer to what it could not do. */
export class Refusal extends Error {
  /** @param {Failure} failure */
  constructor({ error, remedies = [] }) {
    super(error);
    this.remedies = remedies;
  }
}

/**
 * A GET, or a POST if there is a body. A refusal is thrown with the server's words.
 * @param {string} path
 * @param {Blob | object} [body]
 * @returns {Promise<any>}
 */
export async function call(path, body) {
  const asJson = { headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const request = body && { method: "POST", ...(body instanceof Blob ? { body } : asJson) };
  const response = await fetch(`api/${path}`, request).catch(() => {
    throw new Error("filmfit does not answer. Is the window that started it still open?");
  });
  const isJson = response.headers.get("Content-Type")?.includes("json");
  const answer = isJson ? await response.json() : { error: await response.text() };
  if (answer.error !== undefined) throw new Refusal(answer);
  return answer;
}
