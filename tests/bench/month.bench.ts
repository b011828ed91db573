import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { DAY, HOUR, MINUTE, SECOND } from "../../physics/time.ts";
import { assetPath } from "../../src/assets.ts";
import { readFleet, withVersion } from "../../src/fleet/read.ts";
import { fleetOf, http, ONCALL, startWorld } from "../services/world.ts";
import { duration, report } from "./measure.ts";
import { listTraffic, START, TRUTH } from "./month/traffic.ts";

const DAYS = Number(process.env.GONOGO_BENCH_DAYS ?? 30);
const BACKUP = "U0BACKUP";

/** What comes in, and what is due, waits for the clock's next step. An incident with a card has its own steps too. */
const STEP = 30 * MINUTE;
const NEXT_DUE_FOR_A_CARD = `
  select min(due_at) as at from work where due_at > $1 and subject in (
    select unnest(array[id, log_id]) from incidents where open and id in (select key from posts))`;

const WHAT_CHANGED = /expired|nobody has answered|deadline has moved|now on call|grown|turned red/;

const row = report(
  "CDMs a day",
  "CDMs",
  "Posts",
  "Most on a quiet day",
  "Pages",
  "CPU",
  "Memory by week",
  "Peak",
  "Disk",
  "Growth for a CDM",
);
const greenRow = report("Green CDMs, 20 vehicles", "CPU for each");

const measureBytes = (dir: string): number =>
  readdirSync(dir, { recursive: true })
    .map((path) => statSync(join(dir, path), { throwIfNoEntry: false }))
    .reduce((sum, stat) => sum + (stat?.isFile() ? stat.size : 0), 0);

async function readUsage(world) {
  const { userCPUTime, systemCPUTime, maxRSS, ...memory } = await world.ask("/test/usage");
  return { ...memory, cpuMs: (userCPUTime + systemCPUTime) / 1000, peakMb: (maxRSS * 1024) / 1e6 };
}

async function startBot(world) {
  const bot = await world.startBot({ store: { dir: world.dir }, charts: true, pager: true });
  await world.settle();
  const query = (text, params = []) => http(bot.address, "/test/sql", JSON.stringify([text, params]));
  return { ...bot, query, post: (path, body) => http(bot.address, path, body) };
}

/** The sample fleet with the most that it can post by the calendar: three shifts a day, and the weekly report. */
async function readBusiestFleet() {
  const dated = Array.from({ length: 3 * (DAYS + 14) }, (_, index) => {
    const from = START - 7 * DAY + 6 * HOUR + index * 8 * HOUR;
    const [person, backup] = index % 2 ? [ONCALL, BACKUP] : [BACKUP, ONCALL];
    return { person, backup, from, to: from + 8 * HOUR };
  });
  const fleet = await readFleet(assetPath("fixtures/constellation"));
  return withVersion({ ...fleet, weeklyReport: true, rota: { weekly: [], dated } });
}

/** The engineer gives every go that a card asks for, except on one vehicle. */
async function answerCards(world, ignored: string) {
  for (const { ts, threadTs, text, blocks = [] } of world.slack.messages()) {
    const buttons = blocks.flatMap(({ type, elements }) => (type === "actions" ? elements : []));
    const go = buttons.find(({ action_id }) => ["approve", "go_on"].includes(action_id));
    if (threadTs || !go || text.includes(ignored)) continue;
    await world.slack.click({ userId: ONCALL, ts, actionId: go.action_id });
    await world.settle();
  }
}

/** Plays the month, and gives the bot's usage at the end of each day. */
async function play(world, bot, { requests, reds }) {
  const ignored = reds.find(({ isIgnored }) => isIgnored).vehicle.name;
  const usage = [];
  let sent = 0;
  for (let stepEnd = START + STEP; stepEnd <= START + DAYS * DAY; stepEnd += STEP) {
    while (world.now() < stepEnd) {
      const [{ at }] = await bot.query(NEXT_DUE_FOR_A_CARD, [world.now()]);
      world.setClock(Math.min(at ?? stepEnd, stepEnd));
      await world.settle();
    }
    await answerCards(world, ignored);
    for (; requests[sent]?.at <= stepEnd; sent++) await bot.post(requests[sent].path, requests[sent].write());
    await world.settle();
    if (stepEnd % DAY !== 0) continue;
    usage.push({ ...(await readUsage(world)), diskMb: measureBytes(world.dir) / 1e6 });
    const { cpuMs, rssMb, heapMb, diskMb } = usage.at(-1);
    const [rss, heap, disk] = [rssMb, heapMb, diskMb].map(Math.round);
    console.log(`Day ${usage.length}: CPU ${duration(cpuMs)}, ${rss} MB (heap ${heap}), disk ${disk} MB`);
  }
  return usage;
}

/** The days with nothing red, no fault and no planned burn. */
async function listQuietDays(bot, reds) {
  const faultsAndBurns = await bot.query(
    `select (state::json->>'openedAt')::float8 as from, (state::json->>'closedAt')::float8 as to
     from incidents where id in (select key from posts) and state::json->>'kind' <> 'conjunction'`,
  );
  const busy = [...reds, ...faultsAndBurns];
  return Array.from({ length: DAYS }, (_, day) => START + day * DAY).filter((day) =>
    busy.every(({ from, to }) => from >= day + DAY || (to ?? Infinity) < day),
  );
}

const during = (day, all) => all.filter(({ at }) => day <= at && at < day + DAY);
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

test.each([200, 2000])("a month of %i CDMs a day", { timeout: 3 * HOUR }, async (cdmsPerDay) => {
  const fleet = await readBusiestFleet();
  const world = await startWorld(fleet, START, TRUTH);
  const bot = await startBot(world);
  const hasBurned = (name, from, to) =>
    world.uplinked.some(({ vehicle, burn }) => vehicle === name && from < burn?.startAt && burn.startAt < to);
  const traffic = listTraffic(fleet, { days: DAYS, cdmsPerDay }, hasBurned);
  const readStoreBytes = async () =>
    (await bot.query("select pg_database_size(current_database())::float8 as bytes"))[0].bytes;
  const emptyBytes = await readStoreBytes();

  const usage = await play(world, bot, traffic);

  const cdms = traffic.requests.filter(({ path }) => path === "/v1/cdms").length;
  const growthKb = ((await readStoreBytes()) - emptyBytes) / cdms / 1000;
  const posts = world.slack
    .messages()
    .filter(({ threadTs, broadcast, onlyFor }) => (!threadTs || broadcast) && !onlyFor)
    .map(({ ts, text }) => ({ at: Number(ts) * SECOND, text }));
  const quietDays = await listQuietDays(bot, traffic.reds);
  const mostPosts = Math.max(0, ...quietDays.map((day) => during(day, posts).length));
  const weeksMb = Array.from({ length: Math.max(1, Math.floor(DAYS / 7)) }, (_, week) =>
    mean(usage.slice(7 * week, 7 * week + 7).map(({ rssMb }) => rssMb)),
  );
  const { cpuMs, peakMb, diskMb } = usage.at(-1);
  row(
    ...[cdmsPerDay, cdms, posts.length, `${mostPosts}, in ${quietDays.length} days`, world.pages.length].map(
      String,
    ),
    duration(cpuMs),
    `${weeksMb.map(Math.round).join(", ")} MB`,
    ...[peakMb, diskMb].map((mb) => `${Math.round(mb)} MB`),
    `${growthKb.toFixed(1)} kB`,
  );

  expect(world.slack.refusals).toEqual([]);
  expect(await bot.post("/test/count/CdmReceived")).toEqual([{ count: cdms }]);
  expect.soft(quietDays.length).toBeGreaterThanOrEqual(Math.floor(DAYS / 4));
  for (const day of quietDays) {
    expect.soft(during(day, posts).length, JSON.stringify(during(day, posts))).toBeLessThanOrEqual(2);
    expect.soft(during(day, world.pages)).toEqual([]);
  }

  const unanswered = traffic.reds.find(({ isIgnored }) => isIgnored);
  for (const person of [ONCALL, BACKUP]) {
    const said = world.pages
      .filter(({ source, people }) => source === unanswered.vehicle.name && people.includes(person))
      .map(({ details }) => details.page);
    expect.soft([1, 2, 3]).toContain(said.length);
    expect.soft(new Set(said).size).toBe(said.length);
    for (const page of said.slice(1)) expect.soft(page).toMatch(WHAT_CHANGED);
  }

  expect.soft(growthKb).toBeLessThanOrEqual(8);
  expect.soft(Math.max(...usage.map(({ rssMb }) => rssMb))).toBeLessThanOrEqual(600);
  // The first week warms the caches.
  expect.soft(weeksMb.at(-1) / (weeksMb[1] ?? weeksMb[0])).toBeLessThan(1.1);
});

test("a green CDM, with 20 vehicles", async () => {
  const [VEHICLES, APPROACHES, UPDATES] = [20, 100, 8];
  const world = await startWorld(await fleetOf(VEHICLES));
  const bot = await startBot(world);
  const sendUpdate = async (update) => {
    for (let index = 0; index < APPROACHES; index++) {
      const cdm = world.cdm(index % VEHICLES, {
        messageId: `CDM-${index}-${update}`,
        otherId: 50_000 + index,
        createdAt: world.now() - (UPDATES - update) * HOUR,
        tca: world.now() + 2 * DAY + index * 10 * MINUTE,
        missM: 2000 + 10 * index + update,
      });
      await bot.post("/v1/cdms", cdm);
    }
    await world.settle();
  };

  // Each vehicle also has a yellow, whose plan a green might disturb.
  for (let index = 0; index < VEHICLES; index++)
    await bot.post("/v1/cdms", world.cdm(index, { missM: 400, tca: world.now() + 3 * DAY }));
  // The first two rounds compile the code.
  for (const update of [0, 1]) await sendUpdate(update);
  const before = await readUsage(world);
  for (let update = 2; update < UPDATES; update++) await sendUpdate(update);
  const count = APPROACHES * (UPDATES - 2);
  const eachMs = ((await readUsage(world)).cpuMs - before.cpuMs) / count;
  greenRow(`${count}`, `${eachMs.toFixed(1)} ms`);
  expect(eachMs).toBeLessThanOrEqual(15);
});
