/** The celebration: two fountains of glass beads and streamers, over everything. */

const COLOURS = ["#e3262a", "#22bd6b", "#1c7ef0", "#ffcd1f", "#9b3fdc"];
const PIECES = 110;
const STEPS = 14;

/**
 * @param {number} low
 * @param {number} high
 */
const between = (low, high) => low + Math.random() * (high - low);

/**
 * One throw from a lower corner, slowed by the air and pulled back down.
 * @param {boolean} fromLeft
 * @returns {Keyframe[]}
 */
function flight(fromLeft) {
  const [reach, height, spin] = [between(8, 75), between(45, 108), between(-900, 900)];
  return Array.from({ length: STEPS + 1 }, (_, step) => {
    const time = step / STEPS;
    const thrown = 1 - (1 - time) ** 4;
    const x = fromLeft ? reach * thrown : 100 - reach * thrown;
    const y = 102 - 1.15 * height * thrown + 95 * time ** 2;
    return {
      transform: `translate(${x}vw, ${y}vh) rotate(${spin * time}deg)`,
      opacity: Math.min(1, 5 * (1 - time)),
    };
  });
}

export async function celebrate() {
  // As a popover it joins the top layer, above the result's dialog.
  const sky = Object.assign(document.createElement("div"), {
    className: "confetti",
    popover: "manual",
  });
  document.body.append(sky);
  sky.showPopover();
  const flights = Array.from({ length: PIECES }, (_, n) => {
    const piece = sky.appendChild(document.createElement("i"));
    piece.style.backgroundColor = COLOURS[n % COLOURS.length];
    const timing = { duration: between(2200, 3400), delay: between(0, 700) };
    return piece.animate(flight(n % 2 === 0), timing).finished;
  });
  await Promise.all(flights);
  sky.remove();
}
