import { loadavg } from "node:os";
import { setTimeout } from "node:timers/promises";
import { pino } from "pino";
import { expect, it } from "vitest";
import { SECOND } from "../../physics/time.ts";
import { readCatalog } from "../../src/catalog/read.ts";
import { openDatabase } from "../../src/store/open.ts";
import { fleetOf, ONCALL, persistently, startWorld } from "../services/world.ts";
import { duration, percentile, report } from "./measure.ts";
import { CATALOG, START } from "./rivals.ts";

const row = report("Case", "Runs", "Median", "95th percentile", "Worst", "Load average");

function add(name: string, runs: number[]): void {
  const times = [0.5, 0.95, 1].map((share) => duration(percentile(runs, share)));
  row(name, `${runs.length}`, ...times, loadavg()[0].toFixed(1));
}

async function timed(call: () => Promise<unknown>): Promise<number> {
  const began = performance.now();
  await call();
  return performance.now() - began;
}

/** Resolves at the change in Slack that makes something true. */
const shows = ({ slack }, holds: () => unknown) =>
  new Promise((resolve) => {
    const look = () => holds() && resolve(stop());
    const stop = slack.onChange(look);
    look();
  });

/** A bot whose vehicles are objects of the catalogue, in orbits like the one in the messages. */
async function amongTheCatalogue(vehicles: number, sky = {}) {
  const fleet = await fleetOf(vehicles, { catalogs: [CATALOG], ...sky });
  const alike = (await readCatalog([CATALOG])).objects.filter(
    ({ revolutionsPerDay, eccentricity, epoch }) =>
      Math.abs(revolutionsPerDay - 15.1) < 0.2 &&
      eccentricity < 0.01 &&
      epoch > Date.parse(START) - 86_400_000,
  );
  for (const [index, vehicle] of fleet.vehicles.entries())
    vehicle.catalogId = alike[Math.floor((index * alike.length) / vehicles)].id;
  const world = await startWorld(fleet, Date.parse(START));
  const bot = await world.startBot({ store: { dir: world.dir }, paced: true, charts: true });
  await persistently(() => bot.output().includes("connected"));
  return world;
}

async function toCard(world, index: number) {
  let id: string;
  const ms = await timed(async () => {
    id = await world.warn(index, { otherId: 99_500 });
    await shows(world, () => world.card(id));
  });
  expect(JSON.stringify(world.card(id))).not.toContain("not re-screened");
  return { id, ms };
}

it("posts a card within 0.6 s of its CDM, planned and screened against the catalogue", async () => {
  const world = await amongTheCatalogue(21);
  const runs = [];
  for (let index = 0; index < 21; index++) {
    await world.settle();
    runs.push((await toCard(world, index)).ms);
  }
  add("CDM to card, the first after a start", runs.splice(0, 1));
  add("CDM to card", runs);
  expect(percentile(runs, 0.95)).toBeLessThan(0.6 * SECOND);
});

it("acknowledges a click within 200 ms, and posts a card within 1.5 s, while 100 vehicles are screened for 7 days", async () => {
  const world = await amongTheCatalogue(100, { screenEveryH: 24, screenDays: 7 });
  const screening = async () => (await world.ask("/test/work")).some(({ kind }) => kind === "screen");
  const { id } = await toCard(world, 0);
  const message = world.card(id);
  const [clicks, cards] = [[], []];
  while (clicks.length < 100 && (await screening())) {
    clicks.push(await timed(() => world.slack.clickStale({ userId: ONCALL, message, actionId: "reject" })));
    if (clicks.length % 20 === 1) cards.push((await toCard(world, clicks.length)).ms);
    await setTimeout(50);
  }
  add("Click acknowledged during a fleet screen", clicks);
  add("CDM to card during a fleet screen", cards);
  expect(clicks.length).toBeGreaterThan(10);
  expect(percentile(clicks, 0.95)).toBeLessThan(200);
  expect(percentile(cards, 0.95)).toBeLessThan(1.5 * SECOND);
});

/** Closed incidents with ten events each, spread over the logs. Only their bulk matters. */
async function addHistory(dir: string, incidents: number) {
  const database = await openDatabase({ dir, mode: "real", log: pino({ level: "silent" }) });
  await database.query(`
    insert into incidents (id, log_id, subject, open, state, version)
    select id || '-old-' || n, log_id, 'old-' || n, false, state, 0 from incidents, generate_series(1, ${incidents / 10}) n;
    insert into events select log_id, -10 * position - n, id, left(state, 1000), '' from incidents, generate_series(0, 9) n where not open;
    insert into posts (key, channel, ts) select incident_id || '/' || version, '', '1' from events where version < 0`);
  await database.close();
}

it("takes no longer over a click or a restart at ten times the history", async () => {
  const medians = [];
  for (const incidents of [1000, 10_000]) {
    const world = await startWorld(await fleetOf(10));
    const settings = { store: { dir: world.dir } };
    let bot = await world.startBot(settings);
    const ids = [];
    for (let index = 0; index < 10; index++) ids.push(await world.warn(index));
    await world.settle();
    const restarts = [];
    for (let run = 0; run < 3; run++) {
      await bot.stop();
      if (run === 0) await addHistory(world.dir, incidents);
      restarts.push(
        await timed(async () => {
          bot = await world.startBot(settings);
          await world.settle();
        }),
      );
    }
    await persistently(() => bot.output().includes("connected"));
    const clicks = [];
    for (const id of ids) {
      const message = world.card(id);
      clicks.push(
        await timed(async () => {
          await world.slack.clickStale({ userId: ONCALL, message, actionId: "approve" });
          await shows(world, () => world.said(id).includes("Authorised by"));
        }),
      );
      await world.settle();
    }
    add(`Click to confirmation, ${incidents.toLocaleString("en")} closed incidents`, clicks);
    add(`Restart, ${incidents.toLocaleString("en")} closed incidents`, restarts);
    medians.push([clicks, restarts].map((runs) => percentile(runs, 0.5)));
    await bot.stop();
  }
  const [few, many] = medians;
  for (const index of [0, 1]) expect(many[index] / few[index]).toBeLessThan(1.5);
});
