// The bot as a process to kill: node bot-process.mjs SETTINGS. Its clock, its Slack and its ground system are the test's.
import { readFileSync } from "node:fs";
import { startBot } from "../../dist/src/bot.js";
import { stopSignal } from "../../dist/src/cli/arguments.js";
import { keepHeapSmall } from "../../dist/src/heap.js";
import { createLog } from "../../dist/src/log.js";
import { createServer } from "../../dist/src/server.js";
import { openDatabase } from "../../dist/src/store/open.js";
import { startWorkers } from "../../dist/src/workers/pool.js";

const { origin, clockFile, fleetFile, token, slack, store, queueing, paced, charts, pager } = JSON.parse(
  process.argv[2],
);
const read = (path) => JSON.parse(readFileSync(path, "utf8"));

function now() {
  const { at, runningSince } = read(clockFile);
  return runningSince ? at + Date.now() - runningSince : at;
}

const ground =
  (method) =>
  async (...args) => {
    const response = await fetch(`${origin}/ground/${method}`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify({ pid: process.pid, args }),
    });
    return (await response.json()).answer;
  };
const link = Object.fromEntries(["send", "lookUp", "latest", "history"].map((name) => [name, ground(name)]));

keepHeapSmall();
const stopped = stopSignal();
const log = createLog("warn");
const workers = startWorkers();
const physics = charts ? workers : { ...workers, chart: async () => Buffer.from("a chart") };
const database = await openDatabase({ ...store, mode: "real", log });
const bot = await startBot({
  database,
  slack,
  fleet: read(fleetFile),
  linkTo: () => link,
  telemetryOf: () => link,
  pager: pager && { page: ground("page"), mark: async () => {} },
  physics,
  log,
  now,
  paced,
  queueing,
});
const server = createServer(log, token, () => bot.services);
server.get("/test/settle", () => bot.settle().then(() => ({})));
server.get("/test/usage", async () => ({
  rssMb: process.memoryUsage.rss() / 1e6,
  heapMb: process.memoryUsage().heapUsed / 1e6,
  ...process.resourceUsage(),
}));
server.get("/test/work", () => database.query("select kind, subject from work where due_at <= $1", [now()]));
server.post("/test/sql", ({ body }) => database.query(...JSON.parse(body)));
server.get("/test/rota", async () => bot.services.fleet.rota);
server.get("/test/count/:type", async ({ params }) =>
  database.query("select count(*)::integer from events where body like $1", [`%"type":"${params.type}"%`]),
);
const address = await server.listen({ host: "127.0.0.1", port: 0 });
console.log(`listening at ${address}`);
bot.connected.then(() => console.log("connected"));

process.once("disconnect", () => process.exit(1));
process.channel.unref();
await stopped;
await server.close();
await bot.stop();
await workers.close();
await database.close();
