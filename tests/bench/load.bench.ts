import { loadavg } from "node:os";
import { setTimeout } from "node:timers/promises";
import pLimit from "p-limit";
import { afterAll, describe, expect, it } from "vitest";
import { DAY, HOUR, MINUTE, SECOND } from "../../physics/time.ts";
import { startPostgres, startRedis } from "../services/servers.ts";
import { fleetOf, http, openWorld, persistently } from "../services/world.ts";
import { duration, report } from "./measure.ts";

const VEHICLES = 100;
/** Slack's "short bursts". */
const BURST = 8;

const row = report(
  "Case",
  "Store",
  "Taken in",
  "All shown",
  "Red card",
  "CPU time",
  "Posts",
  "Memory halfway, peak",
  "Load average",
);

const [postgres, redis] = await Promise.all([startPostgres(), startRedis()]);
afterAll(() => Promise.all([postgres.stop(), redis.stop()]));

/** The most calls by which any stretch of time exceeded one call in `everyMs`. */
function worstBurst(times: number[], everyMs: number): number {
  const ahead = times.map((time, index) => index - time / everyMs);
  return Math.max(0, ...ahead.map((one, index) => 1 + one - Math.min(...ahead.slice(0, index + 1))));
}

describe.each([
  { store: "embedded", mostMb: 1200 },
  { store: "PostgreSQL", mostMb: 400 },
])("$store", ({ store, mostMb }) => {
  /** Sends `count` things, and a red warning once half are in. */
  async function flood(name: string, { count, atOnce, eventType }, send) {
    const world = await openWorld(await fleetOf(VEHICLES + 1));
    const calls = { "chat.postMessage": [], "chat.update": [] };
    world.server.addHook(
      "onRequest",
      async ({ params }) => void calls[params.method]?.push(performance.now()),
    );
    await world.server.listen({ host: "127.0.0.1", port: 0 });
    world.setClock(world.now(), { running: true });
    const where =
      store === "embedded"
        ? { store: { dir: world.dir } }
        : { store: { url: await postgres.database() }, queueing: { redisUrl: redis.url } };
    const { address } = await world.startBot({ ...where, paced: true, charts: true });
    await world.settle();

    async function overtake() {
      const sentAt = performance.now();
      const id = await world.warn(VEHICLES);
      await persistently(() =>
        world.slack.messages().some(({ metadata }) => metadata?.event_payload.key === id),
      );
      return { ms: performance.now() - sentAt, halfwayMb: (await world.ask("/test/usage")).rssMb };
    }

    const began = performance.now();
    const incidentIds = new Set();
    let [accepted, overtaking] = [0, undefined];
    const inTurn = pLimit(atOnce);
    async function deliver(index: number) {
      incidentIds.add((await http(address, ...send(world, index))).incidentIds[0]);
      if (++accepted === count / 2) overtaking = overtake();
    }
    await Promise.all(Array.from({ length: count }, (_, index) => inTurn(deliver, index)));
    const takenMs = performance.now() - began;
    const red = await overtaking;
    const { incidents } = await everyIncident(world);
    const wanted = incidents.filter(({ conjunction }) => conjunction?.level !== "green").map(({ id }) => id);
    await persistently(async () => {
      await setTimeout(SECOND);
      const shown = new Set(JSON.stringify(world.slack.messages()).match(/SAT-?\d+-\d+/g));
      return wanted.every((id) => shown.has(id));
    });
    const shownMs = performance.now() - began;
    const { maxRSS, userCPUTime, systemCPUTime } = await world.ask("/test/usage");
    const [peakMb, cpuMs] = [maxRSS / 1000, (userCPUTime + systemCPUTime) / 1000];

    const posts = calls["chat.postMessage"];
    const memory = `${red.halfwayMb.toFixed(0)}, ${peakMb.toFixed(0)} MB`;
    row(
      name,
      store,
      ...[takenMs, shownMs, red.ms, cpuMs].map(duration),
      `${posts.length}`,
      memory,
      loadavg()[0].toFixed(1),
    );
    const stored = count + (eventType === "CdmReceived" ? 1 : 0);
    expect(await world.ask(`/test/count/${eventType}`)).toEqual([{ count: stored }]);
    expect(incidents).toHaveLength(incidentIds.size + 1);
    expect(world.slack.refusals).toEqual([]);
    // One call more is allowed for the time that each spends on its way.
    expect(worstBurst(posts, SECOND)).toBeLessThan(BURST + 1);
    expect(worstBurst(calls["chat.update"], MINUTE / 50)).toBeLessThan(BURST + 1);
    expect.soft(red.ms).toBeLessThan(5 * SECOND);
    expect.soft(peakMb).toBeLessThan(mostMb);
  }

  it.each([VEHICLES, 1])("takes 1,000 alerts at once, for %i vehicles", (vehicles) =>
    flood(
      `1,000 alerts, ${vehicles === 1 ? "one vehicle" : `${vehicles} vehicles`}`,
      { count: 1000, atOnce: 1000, eventType: "AlertReceived" },
      (_, index) => [
        "/v1/alerts",
        { id: `${index}`, vehicle: `SAT-${index % vehicles}`, summary: `Limit ${index} crossed` },
      ],
    ),
  );

  // Each vehicle has ten approaches, one of them yellow, and each approach has ten messages.
  it("takes 10,000 CDMs for 100 vehicles", { timeout: 1_800_000 }, () => {
    let start: number;
    return flood(
      "10,000 CDMs, 100 vehicles",
      { count: 10_000, atOnce: 16, eventType: "CdmReceived" },
      (world, index) => {
        start ??= world.now();
        const [approach, update] = [Math.floor(index / VEHICLES) % 10, Math.floor(index / 1000)];
        const cdm = world.cdm(index % VEHICLES, {
          messageId: `CDM-${index}`,
          otherId: 50_000 + approach,
          createdAt: start - (10 - update) * HOUR,
          tca: start + 2 * DAY + approach * HOUR,
          missM: (approach === 0 ? 400 : 700) + update,
        });
        return ["/v1/cdms", cdm];
      },
    );
  });
});

async function everyIncident(world, before = "") {
  const { incidents, next } = await world.ask(`/v1/incidents?limit=200${before}`);
  return {
    incidents: [...incidents, ...(next ? (await everyIncident(world, `&before=${next}`)).incidents : [])],
  };
}
