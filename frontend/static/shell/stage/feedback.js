/** Sound, made with Web Audio, and vibration. */

/** @import { Cue } from "./types.js" */
import { preference } from "../preferences.js";

/** @type {AudioContext | undefined} */
let audio;

// Browsers let sound start only within a gesture, and a drag never ends in a click.
for (const gesture of ["pointerup", "touchend", "keydown", "change"]) {
  addEventListener(gesture, () => {
    if (preference("sound") !== "true") return;
    audio ??= new AudioContext();
    if (audio.state !== "running") audio.resume();
  });
}

/**
 * A struck note that dies away.
 * @param {number} pitch In hertz.
 * @param {number} seconds
 * @param {number} volume
 * @param {{delay?: number, bend?: number}} [shape] `bend` multiplies the pitch by the end.
 */
function strike(pitch, seconds, volume, { delay = 0, bend = 1 } = {}) {
  // Notes given to a suspended context would all sound together when it starts.
  if (audio?.state !== "running") return;
  const start = audio.currentTime + delay;
  const tone = new OscillatorNode(audio, { frequency: pitch });
  const level = new GainNode(audio, { gain: 0 });
  tone.frequency.setValueAtTime(pitch, start);
  tone.frequency.exponentialRampToValueAtTime(pitch * bend, start + seconds);
  level.gain.setValueAtTime(0, start);
  level.gain.linearRampToValueAtTime(volume, start + 0.004);
  level.gain.exponentialRampToValueAtTime(0.0001, start + seconds);
  tone.connect(level).connect(audio.destination);
  tone.start(start);
  tone.stop(start + seconds);
}

/**
 * A glassy note of the pentatonic scale, in which any run of notes sounds well.
 * @param {number} step
 * @param {number} [delay]
 */
function chime(step, delay = 0) {
  const semitones = 12 * Math.floor(step / 5) + [0, 2, 4, 7, 9][step % 5];
  const pitch = 392 * 2 ** (semitones / 12);
  strike(pitch, 0.55, 0.16, { delay });
  strike(pitch * 2.76, 0.16, 0.04, { delay });
}

/** @type {Record<Cue, (step: number) => void>} */
const SOUNDS = {
  click: () => strike(1500, 0.04, 0.06),
  slide: () => strike(260, 0.1, 0.09, { bend: 1.4 }),
  land() {
    strike(2300, 0.035, 0.07);
    strike(420, 0.07, 0.12, { bend: 0.6 });
  },
  pop: (step) => chime(Math.min(step, 15)),
  refuse: () => [0, 0.09].forEach((delay) => strike(170, 0.11, 0.16, { delay, bend: 0.8 })),
  win: () => [2, 3, 5, 7, 8, 10, 12, 13].forEach((step, n) => chime(step, n * 0.085)),
};

/** @type {Partial<Record<Cue, number[]>>} */
const VIBRATIONS = { land: [6], pop: [12], refuse: [15, 50, 15], win: [20, 60, 20, 60, 50] };

/**
 * @param {Cue} name
 * @param {number} [step]
 */
export function cue(name, step = 0) {
  if (document.hidden) return;
  if (preference("sound") === "true") SOUNDS[name](step);
  const pattern = VIBRATIONS[name];
  if (pattern && preference("haptics") === "true" && navigator.userActivation?.hasBeenActive) {
    navigator.vibrate?.(pattern);
  }
}
