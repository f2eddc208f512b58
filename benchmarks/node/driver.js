// Plays a plan from standard input and prints what it measured. benchmarks/load.py describes both.
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { open } from "./lines.js";

const plan = await json(process.stdin);
const trips = [];
let playing = true;
setTimeout(() => process.exit(1), 300_000).unref();

async function seat(client) {
  for (const round of client.rounds) {
    round.line = await open(round.url, client.cookie);
    round.second = round.second_url && (await open(round.second_url, client.cookie));
  }
}

/** With a second device, a move is done when both have it. */
async function timeMove({ line, second }, move) {
  const followed = second && second.next(line.version + 1);
  const started = performance.now();
  await line.move(move);
  await followed;
  trips.push(performance.now() - started);
}

async function play(client, index) {
  const started = performance.now() + (plan.pace_ms * index) / plan.clients.length;
  let played = 0;
  for (const round of client.rounds) {
    for (const move of round.moves) {
      if (plan.pace_ms) {
        // A page pings every 4 s, so at least once between two such moves.
        const due = started + plan.pace_ms * played++;
        await sleep(Math.max(0, due - plan.pace_ms / 2 - performance.now()));
        if (played > 1) round.line.ping();
        await sleep(Math.max(0, due - performance.now()));
      }
      await timeMove(round, move);
    }
  }
}

/** Leaves the coach's line after every hint, so that each one is a fresh search. */
async function keepAsking(client) {
  const [{ line }] = client.rounds;
  let hints = 0;
  while (playing) {
    await line.ask({ type: "hint" });
    const { legal } = line.state;
    await line.move(legal[(++hints * 7919) % legal.length]);
    if (line.state.over) await line.move("undo");
  }
  return hints;
}

async function reconnect(client) {
  const [round] = client.rounds;
  round.line = await open(round.url, client.cookie);
  await round.line.move("undo");
}

async function seconds(work) {
  const started = performance.now();
  await Promise.all(work());
  return (performance.now() - started) / 1000;
}

await Promise.all([...plan.clients, ...plan.askers].map(seat));
await sleep(300); // The peer is still saving who has connected.
const asking = Promise.all(plan.askers.map(keepAsking));
const report = { seconds: await seconds(() => plan.clients.map(play)), trips_ms: trips };
playing = false;
report.hints = (await asking).reduce((sum, hints) => sum + hints, 0);
if (plan.reconnect) {
  for (const client of plan.clients) client.rounds[0].line.cut();
  report.reconnect_seconds = await seconds(() => plan.clients.map(reconnect));
}
process.stdout.write(JSON.stringify(report), () => process.exit(0));
