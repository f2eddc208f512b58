/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T}
 */
export function find(selector, type) {
  const element = document.querySelector(selector);
  if (!(element instanceof type)) throw new Error(`The page has no ${selector}`);
  return element;
}

/**
 * Fill a tray's 49 wells.
 * @param {Element[]} wells
 * @param {string} layout
 */
export function drawMarbles(wells, layout) {
  [...layout.replaceAll("/", "")].forEach((colour, index) => {
    const well = wells[index];
    if (colour === ".") return well.replaceChildren();
    const marble = well.firstElementChild ?? well.appendChild(document.createElement("span"));
    marble.className = "marble";
    marble.setAttribute("data-colour", colour);
  });
}
