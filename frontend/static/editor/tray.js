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
