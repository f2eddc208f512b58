/** What a page keeps for its next loading. A browser that forbids that just keeps nothing. */

/**
 * @param {"localStorage" | "sessionStorage"} where
 * @param {string} key
 */
export function shelf(where, key) {
  return {
    /** @returns {any} */
    get() {
      try {
        return JSON.parse(window[where].getItem(key) ?? "null");
      } catch {
        return null;
      }
    },
    /** @param {object | null} value */
    set(value) {
      try {
        if (value) window[where].setItem(key, JSON.stringify(value));
        else window[where].removeItem(key);
      } catch {
        // The value still holds for this page.
      }
    },
  };
}

/** @param {HTMLInputElement} input */
const property = ({ type }) => (type === "checkbox" ? "checked" : "value");

/** @param {HTMLInputElement[]} inputs */
export function valuesOf(inputs) {
  return Object.fromEntries(inputs.map((input) => [input.name, input[property(input)]]));
}

/**
 * @param {HTMLInputElement[]} inputs
 * @param {Record<string, unknown>} values As `valuesOf` gave them.
 */
export function fillIn(inputs, values) {
  for (const input of inputs.filter(({ name }) => name in values)) {
    Object.assign(input, { [property(input)]: values[input.name] });
  }
}
