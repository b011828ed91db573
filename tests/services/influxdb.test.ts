import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { DAY, HOUR, MINUTE, SECOND } from "../../physics/time.ts";
import { checkTelemetry } from "../../src/telemetry/check.ts";
import { openTelemetry } from "../../src/telemetry/sources.ts";
import { controlRoom, ONCALL, T } from "../end-to-end/control-room.ts";
import { telemetryOf, vehicleWith } from "../telemetry/vehicle.ts";
import { startInfluxDb } from "./telemetry-servers.ts";

const END = Date.parse("2027-01-12T03:00:17.250Z");
const week = Array.from({ length: 7 * 1440 + 1 }, (_, index) => ({
  at: END - 7 * DAY + index * MINUTE,
  value: 3000 + (index % 97),
}));

const influx = await startInfluxDb({ maxRows: 1000 });
beforeAll(async () => {
  await influx.write([
    ...week.map(({ at, value }) => `adcs,sat=EP-3 wheel_rpm=${value} ${at}`),
    `adcs,sat=EP-4 wheel_rpm=1 ${END}`,
    ...Array.from({ length: 3600 }, (_, index) => `eps,sat=EP-3 volts=${index}i ${END - index * SECOND}`),
    `obc,sat=EP-3 safe=true,mode="SAFE",moved="2027-01-12T04:15:00Z" ${END}`,
    `odd\\ "one",sat=it's a'b=7 ${END}`,
  ]);
});
afterAll(() => influx.stop());

const CHOICE = { kind: "influxdb", database: "fleet", tags: { sat: "{vehicle}" } };
const open = (sources, { now = END + SECOND, env, ...more } = {}) =>
  telemetryOf(vehicleWith({ ...CHOICE, ...more }, sources), { ...influx.env, ...env }, () => now);

test("a week comes back whole and at its own times, past the server's row limit", async () => {
  expect(await open({ x: "adcs.wheel_rpm" }).history("x", END - 7 * DAY)).toEqual(week);
});

test("of a point a second, the last of each minute is kept", async () => {
  const history = await open({}, { measurement: "eps" }).history("volts", END - HOUR);
  expect(history).toHaveLength(61);
  expect(history.slice(-2)).toEqual([
    { at: END - 18 * SECOND, value: 18 },
    { at: END, value: 0 },
  ]);
});

test("a boolean and a time are readings, a word is not, and none is once it is stale", async () => {
  const names = ["safe", "mode", "moved"];
  expect(await open({}, { measurement: "obc" }).latest(...names)).toEqual({
    generatedAt: END,
    values: { safe: 1, moved: Date.parse("2027-01-12T04:15:00Z") },
  });
  expect(await open({}, { measurement: "obc", now: END + 31 * MINUTE }).latest(...names)).toBeUndefined();
});

test("a team's own SELECT keeps each point's time", async () => {
  const source = open({ x: `select wheel_rpm * 2 from "adcs" where sat = '{vehicle}';` });
  const doubled = week.slice(-2881).map(({ at, value }) => ({ at, value: 2 * value }));
  expect(await source.history("x", END - 2 * DAY)).toEqual(doubled);
});

test("quotes in a name stay part of the name", async () => {
  const odd = open({ x: "a'b" }, { measurement: 'odd "one"', tags: { sat: "it's" } });
  expect((await odd.latest("x")).values).toEqual({ x: 7 });
  expect(
    await open({ x: "adcs.wheel_rpm" }, { tags: { sat: "x' OR sat = 'EP-4" } }).latest("x"),
  ).toBeUndefined();
});

test("two vehicles' series are never mixed", async () => {
  await expect(open({ x: "adcs.wheel_rpm" }, { tags: {} }).latest("x")).rejects.toThrow("differ in sat");
  await expect(open({ x: "SELECT wheel_rpm FROM adcs" }).latest("x")).rejects.toThrow("several series");
});

test("doctor reads each channel, and shows no password when one is refused", async () => {
  const sources = { wheel: "adcs.wheel_rpm", typo: "adcs.whel", wide: "SELECT safe, mode FROM obc" };
  const check = async (env, more) =>
    (await checkTelemetry({ vehicles: [vehicleWith({ ...CHOICE, ...more }, sources)] }, env, END)).map(
      ({ ok, detail }) => `${ok}: ${detail}`,
    );
  expect(await check(influx.env)).toEqual([
    "true: InfluxDB answers queries",
    `true: ${week.at(-1).value} at 03:00 UTC`,
    "false: it has had no numeric sample in the last day",
    "false: the query must give one column, not mode, safe",
  ]);
  expect(await check({ ...influx.env, INFLUXDB_PASSWORD: "wrong-password" })).toEqual([
    "false: InfluxDB answered 401: authorization failed",
  ]);
  expect(await check(influx.env, { database: "flet" })).toEqual([expect.stringMatching(/^false: .*flet/)]);
});

describe("the whole bot, on the manual link", () => {
  const room = controlRoom();

  test("confirms a preheat from a point that was generated after it, and not from an older one", async () => {
    const vehicle = vehicleWith({ ...CHOICE, measurement: "prop" }, {}, { name: "KESTREL-1" });
    const linking = () =>
      openTelemetry(
        influx.env,
        () => undefined,
        () => room.sandbox.now,
      )(vehicle);
    await influx.write([
      `prop,sat=KESTREL-1 bedTempC=330 ${T(38)}`,
      `prop,sat=KESTREL-1 bedTempC=316 ${T(69)}`,
    ]);
    await room.begin({ linking });
    await room.warn();
    await room.tap("approve");
    await room.at(39);
    await room.tap("claim");
    await room.tap("sent", { on: room.privateTo(ONCALL).at(-1) });
    await room.at(68);
    expect(room.said()).not.toContain("Bed at 315 °C at");
    await room.at(70);
    expect(room.said()).toMatch(/Bed at 315 °C at 04:(09|10).*somebody must send burn by hand/s);
  });
});
