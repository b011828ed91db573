import { EventEmitter, once } from "node:events";
import { setTimeout } from "node:timers/promises";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { MINUTE } from "../../physics/time.ts";
import { startPostgres, startRedis } from "./servers.ts";
import { fleetOf, http, startWorld } from "./world.ts";

const LEASE_MS = 2000;

const [postgres, redis] = await Promise.all([startPostgres(), startRedis()]);
afterAll(() => Promise.all([postgres.stop(), redis.stop()]));

async function installation(count, redisUrl) {
  const world = await startWorld(await fleetOf(1));
  const settings = { store: { url: await postgres.database() }, queueing: { redisUrl, leaseMs: LEASE_MS } };
  await Promise.all(Array.from({ length: count }, () => world.startBot(settings)));
  return { world, settings };
}

/** Approves a burn, and moves the clock to its preheat, which the ground system holds until it is let go. */
async function heldPreheat(world) {
  const id = await world.warn(0);
  await world.approve(id);
  const ground = new EventEmitter();
  world.onSend = async ({ take, sender }) => {
    ground.emit("holding", sender);
    await once(ground, "go");
    return take();
  };
  const holding = once(ground, "holding");
  world.setClock(world.now() + 25 * MINUTE);
  await world.settle();
  world.setClock(world.now() + 2 * MINUTE);
  const [sender] = await holding;
  const statuses = async () =>
    (await world.ask(`/v1/incidents/${id}`)).events.flatMap(
      ({ commandId, status }) => (commandId && status) || [],
    );
  return { sender, statuses, letGo: () => ground.emit("go") };
}

test("a slow send is not taken for dead, though it outlasts its lease and PostgreSQL restarts", async () => {
  const { world } = await installation(2, redis.url);
  const { statuses, letGo } = await heldPreheat(world);
  world.setClock(world.now() + 2 * MINUTE);
  await postgres.restart(() => setTimeout(1.5 * LEASE_MS));
  await setTimeout(2 * LEASE_MS);
  expect(await statuses()).toEqual(["intended"]);
  letGo();
  await expect.poll(statuses).toEqual(["intended", "sent"]);
  expect(world.handed).toHaveLength(1);
});

test("a frozen process loses its job to the other, which waits for the command in transit", async () => {
  const { world } = await installation(2);
  const { sender, statuses, letGo } = await heldPreheat(world);
  sender.child.kill("SIGSTOP");
  const other = world.bots.find((bot) => bot !== sender);
  await http(other.address, "/test/settle");
  letGo();
  world.setClock(world.now() + 2 * MINUTE);
  await http(other.address, "/test/settle");
  expect(await http(other.address, "/v1/incidents")).toMatchObject({ incidents: [{ status: "under_way" }] });
  sender.child.kill("SIGCONT");
  await world.settle();
  expect(await statuses()).toEqual(["intended", "sent"]);
  expect(world.handed).toHaveLength(1);
});

test("on SIGTERM a process finishes its send, and ends with status 0", async () => {
  const { world, settings } = await installation(1, redis.url);
  const { sender, statuses, letGo } = await heldPreheat(world);
  const ended = sender.stop();
  await expect.poll(() => http(sender.address, "/healthz").catch(() => "closed")).toBe("closed");
  letGo();
  expect(await ended).toBe(0);
  await world.startBot(settings);
  expect(await statuses()).toEqual(["intended", "sent"]);
});

test("while Redis is away the bot starts, posts its cards and stops", async () => {
  await redis.restart(async () => {
    const { world } = await installation(1, redis.url);
    const id = await world.warn(0);
    await expect.poll(() => world.card(id)).toBeDefined();
    expect(await world.bots[0].stop()).toBe(0);
  });
});

test("cards are posted while Redis refuses writes, and after PostgreSQL restarts meanwhile", async () => {
  const { world } = await installation(1, redis.url);
  await redis.call("config", "set", "min-replicas-to-write", "1");
  onTestFinished(() => redis.restart());
  const id = await world.warn(0);
  await expect.poll(() => world.card(id)).toBeDefined();
  await postgres.restart();
  const alert = { id: "after", vehicle: "SAT-0", summary: "Limit crossed" };
  const { incidentIds } = await world.ask("/v1/alerts", alert);
  await expect.poll(() => world.card(incidentIds[0])).toBeDefined();
});

test("jobs travel through Redis again once it is back, and a takeover reaches the other process", async () => {
  const { world } = await installation(2, redis.url);
  await redis.restart();
  await expect
    .poll(async () => {
      await world.ask("/v1/alerts", { id: `${Date.now()}`, vehicle: "SAT-0", summary: "Limit crossed" });
      return redis.call("keys", "gonogo:*:id");
    })
    .not.toEqual([]);

  await expect.poll(() => world.bots.every((bot) => bot.output().includes("connected"))).toBe(true);
  await world.slack.command({ userId: "U0BACKUP", text: "oncall take 4h" });
  for (const { address } of world.bots) {
    await expect.poll(() => http(address, "/test/rota")).toMatchObject({ dated: [{ person: "U0BACKUP" }] });
  }
});

test("a bot that was killed and is back after the last time to send sends nothing, and says so", async () => {
  const { world, settings } = await installation(1, redis.url);
  const id = await world.warn(0);
  await world.approve(id);
  await world.bots[0].stop("SIGKILL");
  world.setClock(world.now() + 50 * MINUTE);
  await world.startBot(settings);
  await expect.poll(() => world.said(id)).toContain("the preheat is held, because it was not sent by");
  expect(world.handed).toEqual([]);
});
