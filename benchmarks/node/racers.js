// Plays a race with the requests and sockets of real pages, whose static files are cached.
// It reads a plan from benchmarks/races.py, prints a line once all are in the lobby, and then what
// it has timed, in milliseconds.

import { once } from "node:events";
import { Agent, request } from "node:http";
import { json, text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { createGunzip } from "node:zlib";
import WebSocket from "ws";

/** As in pages/leaderboards/competition.js. */
const MS_PER_RACER = 35;
/** Before the end, so that no move is refused. */
const LAST_MOVE_MS = 1000;
const TOKEN = "a".repeat(32);
const plan = await json(process.stdin);
setTimeout(() => process.exit(1), 120_000).unref();
const times = { playable: [], move: [], news: [], next: [], podium: [] };
/** By a racer's name: the number of moves that no rival has heard of yet, and since when. */
const unheard = new Map();

async function ask(racer, path, method = "GET") {
  const cookie = `${racer.cookie}; csrftoken=${TOKEN}`;
  const headers = { cookie, accept: "text/html", "x-csrftoken": TOKEN, "content-length": 0 };
  headers["accept-encoding"] = "gzip";
  racer.agent ??= new Agent({ keepAlive: true });
  const sent = request(plan.url + path, { method, headers, agent: racer.agent }).end();
  const [answer] = await once(sent, "response");
  if (answer.statusCode >= 400) throw new Error(`${path}: ${answer.statusCode}`);
  return text(answer.headers["content-encoding"] ? answer.pipe(createGunzip()) : answer);
}

function open(racer, path, onFrame) {
  const headers = { cookie: racer.cookie };
  const socket = new WebSocket(plan.url.replace("http", "ws") + path, { headers });
  if (onFrame) socket.on("message", (data) => onFrame(JSON.parse(data)));
  return socket;
}

async function frameOf(socket, isWanted) {
  for (;;) {
    const frame = JSON.parse((await once(socket, "message"))[0]);
    if (isWanted(frame)) return frame;
  }
}

function hear(racer, { top = [], near = [] }) {
  for (const { name, moves } of [...top, ...near]) {
    const news = unheard.get(name);
    if (name === racer.name || !news || moves < news.moves) continue;
    times.news.push(Date.now() - news.at);
    unheard.delete(name);
  }
}

async function race(racer, lobby) {
  const { round, starts_ms, ends_ms, entrants } = await frameOf(lobby, (frame) => frame.round);
  const left = Math.max(0, starts_ms - Date.now());
  await sleep(left - Math.min(left, entrants * MS_PER_RACER) * Math.random());
  const page = await ask(racer, `/rounds/${round}/`);
  lobby.close();
  const track = open(racer, `/ws/competitions/${plan.key}/track/`, (frame) => hear(racer, frame));
  const board = open(racer, `/ws/rounds/${round}/`);
  const opening = await frameOf(board, ({ state }) => state);
  times.playable.push(Date.now() - starts_ms);
  const final = frameOf(track, ({ phase }) => phase === "final");
  await play(racer, board, opening, ends_ms - LAST_MOVE_MS);

  await sleep(ends_ms - Date.now());
  if (plan.solutions) await ask(racer, page.match(/data-next="(.+?)"/)[1], "POST");
  else await ask(racer, `/rounds/${round}/result/`);
  await final;
  times.podium.push(Date.now() - ends_ms);
}

async function play(racer, board, frame, until) {
  for (let solved = 0; !frame.state.over;) {
    const pause = 2 * plan.pace_ms * Math.random();
    if (Date.now() + pause > until) return;
    await sleep(pause);
    const { version, state } = frame;
    const legal = state.legal.filter((move) => !move.includes("rainbow"));
    const move =
      plan.solutions?.[solved][version] ?? legal[Math.floor(Math.random() * legal.length)];
    const [at, sent] = [Date.now(), performance.now()];
    board.send(JSON.stringify({ type: "move", version, move }));
    if (!plan.solutions) unheard.set(racer.name, { moves: version + 1, at });
    frame = await frameOf(board, ({ type }) => type === "turn");
    times.move.push(performance.now() - sent);
    if (!plan.solutions || !frame.state.over) continue;

    unheard.set(racer.name, { moves: ++solved, at });
    const asked = performance.now();
    board.send(JSON.stringify({ type: "next" }));
    frame = await frameOf(board, ({ type }) => type === "next");
    times.next.push(performance.now() - asked);
  }
}

const lobbies = [];
for (const racer of plan.racers) {
  lobbies.push(open(racer, `/ws/competitions/${plan.key}/`));
  await once(lobbies.at(-1), "message");
}
const racing = plan.racers.map((racer, n) => race(racer, lobbies[n]));
console.log("In the lobby");
await Promise.all(racing);
process.stdout.write(JSON.stringify(times), () => process.exit());
