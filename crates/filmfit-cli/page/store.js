// What the user has chosen, kept across reloads. The table and the model are kept by the server.

/**
 * @template Value
 * @param {string} name
 * @param {Value} fallback
 * @returns {Value}
 */
export function recall(name, fallback) {
  return JSON.parse(sessionStorage.getItem(location.pathname + name) ?? "null") ?? fallback;
}

/**
 * @param {string} name
 * @param {unknown} value
 */
export function keep(name, value) {
  sessionStorage.setItem(location.pathname + name, JSON.stringify(value));
}
