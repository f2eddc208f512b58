// boardgame.io on PostgreSQL, with a trivial game whose state is the size of ours.
// Usage: node peer.js DATABASE_URL PORT
import { createRequire } from "node:module";

const require = createRequire(import.meta.url);
const { Server } = require("boardgame.io/server");
const { PostgresStore } = require("bgio-postgres");

const [url, port] = process.argv.slice(2);
const game = {
  name: "trivial",
  disableUndo: true, // Its undo stack would make the state grow with every move.
  setup: () => ({ board: "x".repeat(600), last: "", moves: 0 }),
  moves: {
    play: ({ G }, move) => {
      G.last = move;
      G.moves += 1;
    },
  },
};
const db = new PostgresStore(url, { logging: false });
const server = Server({ games: [game], db, origins: [] });
await db.connect();
// Its own `run` would listen on every interface.
server.app.listen(Number(port), "127.0.0.1");
