/* exported layoutFaults */

/** What is wrong with the page's layout, as a list of sentences. */
function layoutFaults() {
  const faults = [];
  const root = [...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body;
  root.scrollTop = 0; // A dialog's text scrolls under its header.
  const width = document.documentElement.clientWidth;
  const named = (element) => `<${element.localName} ${element.id || element.className}>`;
  const ancestors = (element) =>
    element === root ? [root] : [element, ...ancestors(element.parentElement)];
  const isSeen = (element) =>
    element.checkVisibility({ visibilityProperty: true, opacityProperty: true }) &&
    ancestors(element).every((each) => getComputedStyle(each).clipPath === "none");
  const sticksOut = (inner, outer, sides) =>
    sides.some((side) => (inner[side] - outer[side]) * (/left|top/.test(side) ? -1 : 1) > 1);

  if (document.documentElement.scrollWidth > width) faults.push("The page scrolls sideways");
  for (const element of [root, ...root.querySelectorAll("*")].filter(isSeen)) {
    const scrolls = /auto|scroll/.test(getComputedStyle(element).overflowX);
    if (scrolls && element.scrollWidth > element.clientWidth + 1) {
      faults.push(`${named(element)} scrolls sideways`);
    }
    const box = element.getBoundingClientRect();
    if (element.matches("a, button, input") && (box.left < -1 || box.right > width + 1)) {
      faults.push(`${named(element)} is off the screen`);
    }
  }

  for (const control of root.querySelectorAll(".stage :is(a, button, input):not(#board *)")) {
    const { x, y, width, height } = control.getBoundingClientRect();
    const cover = document.elementFromPoint(x + width / 2, y + height * 0.75);
    const isFree = !cover || control.contains(cover) || cover.closest(".tap-cover");
    if (isSeen(control) && !isFree) faults.push(`${named(control)} is under ${named(cover)}`);
  }
  const tops = [...root.querySelectorAll(".site-header :is(a, button)")]
    .filter(isSeen)
    .map((link) => link.getBoundingClientRect());
  if (tops.some(({ top }) => top >= tops[0].bottom)) faults.push("The header wraps");
  const spaced = root.innerText.match(/.{1,20}[。！？] +[^\s]{1,20}/);
  if (spaced) faults.push(`"${spaced}" has a space between Japanese sentences`);

  const lines = [];
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const { parentElement: parent, data } = walker.currentNode;
    if (!data.trim() || parent.closest("svg") || !isSeen(parent)) continue;
    const block = ancestors(parent).find((each) => getComputedStyle(each).display !== "inline");
    if (getComputedStyle(block).textOverflow === "ellipsis") continue;
    const range = new Range();
    range.setStart(walker.currentNode, data.search(/\S/));
    range.setEnd(walker.currentNode, data.trimEnd().length);
    for (const { left, right, top, bottom, height } of range.getClientRects()) {
      // A line's box has air above and below its letters.
      const ink = { left, right, top: top + height * 0.22, bottom: bottom - height * 0.22 };
      if (right - left > 0.5) lines.push({ ...ink, block, text: `"${data.trim().slice(0, 30)}"` });
    }
  }

  for (const line of lines) {
    if (line.left < -1 || line.right > width + 1) faults.push(`${line.text} is off the screen`);
    for (const holder of ancestors(line.block)) {
      const { overflowY, borderTopWidth } = getComputedStyle(holder);
      const scrolls = holder === root;
      const isFramed = borderTopWidth !== "0px" || holder.matches(".arena-corner");
      if (overflowY === "visible" && !isFramed) continue;
      const sides = ["left", "right", ...(scrolls ? [] : ["top", "bottom"])];
      if (sticksOut(line, holder.getBoundingClientRect(), sides)) {
        faults.push(`${line.text} sticks out of ${named(holder)}`);
      }
    }
  }
  lines.forEach((one, n) => {
    for (const other of lines.slice(n + 1)) {
      const apart = one.block === other.block ? -1 : 2;
      const across = Math.max(one.left, other.left) - Math.min(one.right, other.right);
      const level = Math.max(one.top, other.top) < Math.min(one.bottom, other.bottom);
      if (level && across < apart) faults.push(`${one.text} runs into ${other.text}`);
    }
  });

  const board = root.querySelector("#board")?.getBoundingClientRect();
  for (const line of board ? lines.filter(({ block }) => !block.closest("#board")) : []) {
    const covers = line.bottom > board.top && line.top < board.bottom;
    if (covers && line.right > board.left && line.left < board.right) {
      faults.push(`${line.text} covers the board`);
    }
  }
  return [...new Set(faults)];
}
