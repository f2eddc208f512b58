/**
 * The contract between the shell, which knows no game, and a game's renderer, which knows no
 * socket, clock or undo. `<game>/renderer.js` exports `create`, of type `Create`.
 */

/**
 * What a player may see: these keys, and the game's own (docs/protocol.md).
 * @typedef {{
 *   score: number, moves: number, undos: number, hints: number, undo_depth: number,
 *   redo_depth: number, active_ms: number, over: boolean, legal: string[]
 * } & Record<string, any>} State
 */

/** @typedef {{kind: string} & Record<string, any>} GameEvent */

/**
 * @typedef {object} Turn
 * @property {number} version
 * @property {string} [move]
 * @property {GameEvent[]} events
 * @property {State} state After the events.
 */

/** @typedef {"click" | "slide" | "land" | "pop" | "refuse" | "win"} Cue */

/**
 * The time of one turn. A renderer that waits and animates only through it follows the chosen speed
 * and reduced motion, and can be skipped to the end. Durations are those of normal speed.
 * @typedef {object} Pace
 * @property {boolean} skipped All waits now end at once, so effects are not worth making.
 * @property {(ms: number) => Promise<void>} wait
 * @property {(element: Element, frames: Keyframe[], ms: number,
 *   options?: KeyframeAnimationOptions) => Promise<void>} animate Leaves no style behind.
 * @property {(cue: Cue, step?: number) => void} cue Sound and vibration. Pops rise with `step`.
 * @property {(gains: Record<string, number>) => void} count Raises counters, as in `{score: 10}`.
 */

/**
 * What the shell offers a renderer.
 * @typedef {object} Host
 * @property {boolean} interactive False for watchers and replays: take no moves.
 * @property {(action: () => void) => void} whenReady Every input goes through here. The action
 *   runs once earlier turns are on show. If one of them is an undo or does not queue input, the
 *   player is told instead.
 * @property {() => void} missed Says that an input was aimed at a board that has changed since.
 * @property {(move: string, setOff?: (pace: Pace) => unknown) => void} move Call it within an
 *   action. A `play` or a `draw` follows. `setOff` shows a legal move's first motion at once, and
 *   ends before either. That `play` may be of another device's move, or of no events if refused.
 * @property {(message: string) => void} refuse Shows, says and sounds why an input did nothing.
 * @property {(text: string) => void} note Shows and says a line under the board, or clears it.
 * @property {(text: string) => void} say To screen readers alone.
 * @property {(cue: Cue) => void} cue
 */

/**
 * @typedef {object} Renderer
 * @property {(state: State) => void} draw Shows any state at once. It also follows every `play`.
 * @property {(events: GameEvent[], pace: Pace, state: State) => Promise<void>} play Animates a
 *   turn, from the state last drawn towards `state`. It may pass over any kind, such as "ended".
 * @property {(events: GameEvent[]) => boolean} queuesInput Whether input during these events is
 *   kept for afterwards. If not, input waits: it is ignored until the turn has been shown.
 * @property {() => void} [dropInput] The actions that were waiting will never run.
 * @property {(events: GameEvent[], state: State) => string} describe The turn in words. The shell
 *   words "undone", "ended" and "resumed" itself, and adds the score and the end of the round.
 * @property {(state: State) => string} [warning] Why anyone can see that the state is lost, if so.
 * @property {(move: string) => string} name A move in short, such as "b2-right".
 * @property {(move: string | null) => void} showHint Points out a move, or no longer.
 * @property {(cells: string[]) => void} [showMarks] Marks the cells of a hint's idea, or none.
 */

/**
 * `root` holds the game's templates board.html and counters.html, and controls.html if interactive.
 * @typedef {(root: HTMLElement, host: Host) => Renderer} Create
 */

export {};
