import { execFile, execFileSync } from "node:child_process";
import { appendFileSync, cpSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { pino } from "pino";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { MINUTE } from "../../physics/time.ts";
import { assetPath } from "../../src/assets.ts";
import { readFleet } from "../../src/fleet/read.ts";
import { SAMPLE_FLEET } from "../../src/sandbox/scenario.ts";
import { openDatabase } from "../../src/store/open.ts";
import { launch, startPostgres, startRedis } from "./servers.ts";
import { http, ONCALL, persistently, startWorld, TOKEN, temporaryFolder } from "./world.ts";

// The commands as a user runs them, with no settings but those given here.

const MAIN = assetPath("dist/src/cli/main.js");

const [postgres, redis] = await Promise.all([startPostgres(), startRedis()]);
afterAll(() => Promise.all([postgres.stop(), redis.stop()]));

const gonogo = (cwd, env, ...args) =>
  promisify(execFile)(process.execPath, [MAIN, ...args], { cwd, env: { GONOGO_API_TOKEN: TOKEN, ...env } });

async function daemon(cwd, env, ...args) {
  const options = { cwd, env: { GONOGO_API_TOKEN: TOKEN, ...env } };
  const ready = /(?:warnings|is) at (http:\/\/[\d.:]+)/;
  const started = await launch(process.execPath, [MAIN, ...args, "--port", "0"], ready, options);
  onTestFinished(() => started.stop("SIGKILL"));
  return { ...started, address: ready.exec(started.output())[1] };
}

async function servedWorld() {
  const world = await startWorld(await readFleet(SAMPLE_FLEET));
  world.setClock(Date.now(), { running: true });
  cpSync(SAMPLE_FLEET, join(world.dir, "fleet"), { recursive: true });
  appendFileSync(join(world.dir, "fleet/fleet.yaml"), "waive: { pager: a test, heartbeat: a test }\n");
  const slack = {
    SLACK_BOT_TOKEN: world.slack.tokens.bot,
    SLACK_APP_TOKEN: world.slack.tokens.app,
    SLACK_API_URL: `${world.server.listeningOrigin}/slack/api/`,
  };
  return { world, serve: (env) => daemon(world.dir, { ...slack, ...env }, "serve") };
}

/** Presses a button as soon as it shows, on the card or in a private message. */
const tap = ({ slack }, actionId) =>
  persistently(async () => {
    const message = slack
      .messages()
      .findLast(({ blocks }) => JSON.stringify(blocks).includes(`"action_id":"${actionId}"`));
    return (await slack.clickStale({ userId: ONCALL, message, actionId })).acked;
  });

/** The sample's heater needs 43.4 min, so with closest approach this near its preheat is due at once. */
async function preheatByHand(world, { address }) {
  const { incidentIds } = await http(address, "/v1/cdms", world.cdm(0, { tca: world.now() + 94 * MINUTE }));
  const [id] = incidentIds;
  await tap(world, "approve");
  await expect.poll(() => JSON.stringify(world.card(id).blocks), { timeout: 60_000 }).toContain('"claim"');
  await tap(world, "claim");
  await expect.poll(() => JSON.stringify(world.slack.messages())).toContain("CATBED_HEATER_ON");
  await tap(world, "sent");
  const statuses = async (at) =>
    (await http(at, `/v1/incidents/${id}`)).events.flatMap(({ status }) => status ?? []);
  await expect.poll(() => statuses(address)).toEqual(["offered", "intended", "sent"]);
  return { id, statuses };
}

async function locksIn(store) {
  const database = await openDatabase({ ...store, mode: "real", log: pino({ level: "silent" }) });
  return database.query("select cause from commanding_locks").finally(() => database.close());
}

test("serve takes a burn by hand on the embedded store, is backed up as it runs, and moves to PostgreSQL", async () => {
  const { world, serve } = await servedWorld();
  const embedded = await serve();
  const { id, statuses } = await preheatByHand(world, embedded);
  const before = (await http(embedded.address, `/v1/incidents/${id}`)).events;
  await expect(
    gonogo(world.dir, { GONOGO_API_TOKEN: "not-the-token-at-all" }, "backup", "a.gz"),
  ).rejects.toThrow("401");
  await gonogo(world.dir, {}, "backup", "a.gz");
  expect(statSync(join(world.dir, "a.gz")).mode & 0o077).toBe(0);
  expect(await embedded.stop()).toBe(0);

  const env = { DATABASE_URL: await postgres.database() };
  await expect(serve(env)).rejects.toThrow("Move it with gonogo backup and gonogo restore");
  await gonogo(world.dir, env, "restore", "a.gz");
  expect(await locksIn({ url: env.DATABASE_URL })).toEqual([{ cause: "restored" }]);
  const moved = await serve(env);
  expect(await statuses(moved.address)).toEqual(["offered", "intended", "sent"]);
  expect((await http(moved.address, `/v1/incidents/${id}`)).events.slice(0, before.length)).toEqual(before);
  await expect(gonogo(world.dir, env, "restore", "a.gz")).rejects.toThrow("nothing was restored");
  expect(await moved.stop()).toBe(0);
  const keys = world.slack.messages().flatMap(({ metadata }) => metadata?.event_payload.key ?? []);
  expect(keys).toEqual([...new Set(keys)]);
}, 300_000);

test("serve takes a burn by hand on PostgreSQL with Redis, and a dump of that store comes back locked", async () => {
  const { world, serve } = await servedWorld();
  const url = await postgres.database();
  const served = await serve({ DATABASE_URL: url, REDIS_URL: redis.url });
  await preheatByHand(world, served);
  expect(await served.stop()).toBe(0);
  expect(await locksIn({ url })).toEqual([]);

  const copy = await postgres.database();
  const input = execFileSync(postgres.program("pg_dump"), [url], { maxBuffer: 1e8 });
  execFileSync(postgres.program("psql"), ["-q", copy], { input });
  expect(await locksIn({ url: copy })).toEqual([{ cause: "restored" }]);

  await gonogo(world.dir, { DATABASE_URL: url }, "backup", "b.gz");
  writeFileSync(join(world.dir, "cut.gz"), readFileSync(join(world.dir, "b.gz")).subarray(0, -9));
  await expect(gonogo(world.dir, {}, "restore", "cut.gz")).rejects.toThrow("not a whole Gonogo backup");
  await gonogo(world.dir, {}, "restore", "b.gz");
  await gonogo(world.dir, { DATABASE_URL: url }, "restore", "--in-place");
  expect(await locksIn({ url })).toEqual([{ cause: "restored" }]);
}, 300_000);

test("a sandbox with a data folder keeps its run across a kill", async () => {
  const dir = temporaryFolder();
  const post = (address, action, body) =>
    fetch(`${address}/sandbox/${action}`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify(body),
    }).then(({ status }) => expect(status).toBe(200));
  const messages = () => JSON.parse(readFileSync(join(dir, "run/slack.json"), "utf8")).value.messages;

  const first = await daemon(dir, {}, "sandbox", "--data", "run");
  await post(first.address, "scenario", { name: "conjunction" });
  await post(first.address, "advance", { minutes: 40 });
  const { incidents } = await http(first.address, "/v1/incidents");
  expect(incidents).toMatchObject([{ status: "under_way" }]);
  await first.stop("SIGKILL");

  const second = await daemon(dir, {}, "sandbox", "--data", "run");
  await post(second.address, "advance", { minutes: 40 });
  await expect
    .poll(() =>
      messages()
        .map(({ text }) => text)
        .join(),
    )
    .toContain("Miss distance checked");
  const { uplinked } = JSON.parse(readFileSync(join(dir, "run/progress.json"), "utf8")).value;
  expect(uplinked.map(({ step }) => step)).toEqual(["preheat", "burn"]);
  expect(messages().filter(({ metadata }) => metadata?.event_payload.key === incidents[0].id)).toHaveLength(
    1,
  );
}, 300_000);
