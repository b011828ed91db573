import nock from "nock";
import { expect, it, vi } from "vitest";
import { DAY, HOUR } from "../../physics/time.ts";
import { SCENARIO_START } from "../cdm-builder.ts";
import { rig } from "./rig.ts";

const noaa = () => nock("https://services.swpc.noaa.gov").get("/products/noaa-planetary-k-index.json");

const OBJECTS = [
  { time_tag: "2027-01-11T21:00:00", Kp: 2, a_running: 7, station_count: 8 },
  { time_tag: "2027-01-12T00:00:00", Kp: 5.33, a_running: 56, station_count: 8 },
];
const ROWS = [
  ["time_tag", "Kp", "a_running", "station_count"],
  ["2027-01-11 21:00:00.000", "2.00", "7", "8"],
  ["2027-01-12 00:00:00.000", "5.33", "56", "8"],
];

it.each([
  ["objects", OBJECTS],
  ["rows under a header", ROWS],
  ["objects, newest first", OBJECTS.toReversed()],
  ["objects, before a blank", [...OBJECTS, { time_tag: "2027-01-12T03:00:00", Kp: null }]],
  ["objects, before one from the future", [...OBJECTS, { time_tag: "2027-01-13T00:00:00", Kp: 1 }]],
])("reads the newest Kp from %s", async (_, body) => {
  const { open, refreshAt } = rig({ noaaKp: true });
  noaa().reply(200, body);
  expect(await refreshAt(0)).toEqual({ nextAt: SCENARIO_START + HOUR, stale: [] });
  expect(open().kp()).toBe(5.33);
});

it.each([
  ["a web page", "<html>Maintenance</html>"],
  ["JSON cut short", JSON.stringify(OBJECTS).slice(0, -20)],
  ["an empty list", []],
  ["a Kp off the scale", [{ time_tag: "2027-01-12T03:00:00", Kp: 99 }]],
  ["an empty Kp", [ROWS[0], ["2027-01-12 03:00:00.000", "", "0", "0"]]],
  ["an impossible date", [{ time_tag: "2027-01-32T00:00:00", Kp: 1 }]],
])("keeps the last good Kp, quietly, after %s", async (_, body) => {
  const { open, refreshAt } = rig({ noaaKp: true });
  noaa().reply(200, OBJECTS);
  noaa().reply(200, body);
  await refreshAt(0);
  expect((await refreshAt(HOUR)).stale).toEqual([]);
  expect(open().kp()).toBe(5.33);
});

it("goes by the age of the reading, and reports it stale once and then daily", async () => {
  const { open, refreshAt } = rig({ noaaKp: true });
  noaa().times(4).reply(200, OBJECTS);
  expect(await refreshAt(8.5 * HOUR)).toEqual({ nextAt: SCENARIO_START + 9 * HOUR, stale: [] });
  expect((await refreshAt(9 * HOUR)).stale).toEqual([{ feed: "NOAA Kp", reason: "the data is 12 h old" }]);
  expect(open().kp()).toBeUndefined();
  expect((await refreshAt(10 * HOUR)).stale).toEqual([]);
  expect((await refreshAt(DAY + 8 * HOUR)).stale).toEqual([]);
  expect((await refreshAt(DAY + 9 * HOUR)).stale).toEqual([
    { feed: "NOAA Kp", reason: "the data is 36 h old" },
  ]);
});

it("reports a feed again as soon as it goes stale after a recovery", async () => {
  const { refreshAt } = rig({ noaaKp: true });
  noaa().reply(503);
  noaa().reply(200, OBJECTS);
  noaa().reply(503);
  const reports = [await refreshAt(0), await refreshAt(HOUR), await refreshAt(9 * HOUR)];
  expect(reports.map(({ stale }) => stale.length)).toEqual([1, 0, 1]);
});

it.each([
  ["answered 500", () => noaa().reply(500)],
  ["answered 302", () => noaa().reply(302, "", { location: "https://elsewhere.invalid/" })],
  ["more than 1 MB", () => noaa().reply(200, " ".repeat(1_000_001))],
  [
    "socket hang up",
    () => noaa().replyWithError(new TypeError("fetch failed", { cause: new Error("socket hang up") })),
  ],
])("gives the cause, %s, and does not ask again early", async (cause, mock) => {
  const { refreshAt } = rig({ noaaKp: true });
  mock();
  expect((await refreshAt(0)).stale).toEqual([{ feed: "NOAA Kp", reason: expect.stringContaining(cause) }]);
  expect(await refreshAt(HOUR - 1)).toEqual({ nextAt: SCENARIO_START + HOUR, stale: [] });
});

it("gives up on a server that does not answer", async () => {
  const { refreshAt } = rig({ noaaKp: true });
  const timer = new AbortController();
  vi.spyOn(AbortSignal, "timeout").mockReturnValue(timer.signal);
  noaa().reply(() => new Promise<never>(() => timer.abort()));
  expect((await refreshAt(0)).stale[0]?.reason).toContain("did not answer in time");
});

it("counts a request that a crash interrupted", async () => {
  const { refreshAt } = rig({ noaaKp: true });
  let afterRestart: Awaited<ReturnType<typeof refreshAt>> | undefined;
  noaa().reply(200, async () => {
    afterRestart = await refreshAt(1);
    return OBJECTS;
  });
  await refreshAt(0);
  expect(afterRestart?.nextAt).toBe(SCENARIO_START + HOUR);
  expect(afterRestart?.stale[0]?.reason).toContain("interrupted");
});
