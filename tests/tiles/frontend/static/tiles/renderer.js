import { find } from "../shell/page.js";

export function create(root, host) {
  const row = find(".tiles", root);
  row.addEventListener("click", ({ target }) => {
    if (host.interactive && target.value) host.whenReady(() => host.move(target.value));
  });
  return {
    draw({ tiles }) {
      const button = (tile, n) =>
        Object.assign(document.createElement("button"), {
          className: tile === "1" ? "button primary" : "button",
          value: `flip-${n}`,
          textContent: tile,
        });
      row.replaceChildren(...[...tiles].map(button));
    },
    play: (events, pace) => pace.wait(100),
    queuesInput: () => true,
    describe: (events, { tiles }) => tiles,
    name: (move) => move,
    showHint: (move) => find(`[value="${move}"]`, row)?.focus(),
  };
}
