import { setTimeout } from "node:timers/promises";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { DAY, HOUR, MINUTE, SECOND } from "../../physics/time.ts";
import { checkTelemetry } from "../../src/telemetry/check.ts";
import { telemetryOf, vehicleWith } from "../telemetry/vehicle.ts";
import { startExporter, startPrometheus } from "./telemetry-servers.ts";

const END = Math.floor(Date.now() / MINUTE) * MINUTE - DAY + 17_250;
const every = (step, from, to, value) =>
  Array.from({ length: (to - from) / step + 1 }, (_, index) => ({
    at: from + index * step,
    value: value(index),
  }));

const week = every(MINUTE, END - 7 * DAY, END, (index) => 3000 + (index % 97));
/** Scraped every 15 s for three hours. The vehicle was last heard an hour before the end, when the value became 1. */
const scrapes = (value) => every(15 * SECOND, END - 3 * HOUR, END, value);
const HEARD = 480;
const TARGET = 'job="mcs",instance="mcs:9100"';

let [prometheus, exporter, env] = [];
beforeAll(async () => {
  exporter = await startExporter("heater_on 0\n");
  prometheus = await startPrometheus({
    exporters: [exporter],
    history: {
      'wheel_rpm{sat="EP-3"}': week,
      'wheel_rpm{sat="EP-4"}': [{ at: END, value: 1 }],
      'bus_volts{sat="EP-3"}': every(MINUTE, END - 3 * MINUTE, END, (index) => [28, 28, 28, "NaN"][index]),
      'bus_amps{sat="EP-3",instance="old"}': [{ at: END - HOUR, value: 1 }],
      'bus_amps{sat="EP-3",instance="new"}': [{ at: END - MINUTE, value: 2 }],
      last_burn_seconds: [{ at: END, value: 1_799_723_700 }],
      [`up{${TARGET}}`]: scrapes(() => 1),
      [`safe_mode{${TARGET}}`]: scrapes((index) => Number(index >= HEARD)),
      [`payload_on{${TARGET}}`]: scrapes(() => 1),
      [`packet_seconds{${TARGET}}`]: scrapes(
        (index) => (END - 3 * HOUR) / SECOND + 15 * Math.min(index, HEARD) - 4,
      ),
      "sat:safe_mode:max": scrapes(() => 1),
    },
  });
  env = { PROMETHEUS_URL: `${prometheus.url}/` };
});
afterAll(() => Promise.all([prometheus?.stop(), exporter?.stop()]));

const open = (sources, now, more) =>
  telemetryOf(vehicleWith({ kind: "prometheus", ...more }, sources), env, () => now);
const WHEEL = 'wheel_rpm{sat="{vehicle}"}';

describe("samples that have their own time", () => {
  test("a week comes back whole, each sample once and at that time", async () => {
    expect(await open({ x: WHEEL }, END + 20 * SECOND).history("x", END - 7 * DAY)).toEqual(week);
  });

  test("the newest keeps its time past Prometheus's five minutes, until it is stale", async () => {
    const sample = { generatedAt: END, values: { x: week.at(-1).value } };
    expect(await open({ x: WHEEL }, END + 4 * MINUTE).latest("x")).toEqual(sample);
    expect(await open({ x: WHEEL }, END + 29 * MINUTE).latest("x")).toEqual(sample);
    expect(await open({ x: WHEEL }, END + 31 * MINUTE).latest("x")).toBeUndefined();
  });

  test("an expression is as old as the oldest sample in it, and may end in a comment", async () => {
    const source = open({ x: "max(bus_volts) * max(bus_amps) # watts" }, END - SECOND);
    expect(await source.latest("x")).toEqual({ generatedAt: END - MINUTE, values: { x: 56 } });
  });

  test("NaN is no reading, a channel's name is its default metric, and a restarted exporter is one series", async () => {
    const source = open({}, END + SECOND);
    expect(await source.latest("bus_volts")).toEqual({
      generatedAt: END - MINUTE,
      values: { bus_volts: 28 },
    });
    expect((await source.history("bus_amps", END - DAY)).map(({ value }) => value)).toEqual([1, 2]);
    expect(await source.history("bus_volts-bus_amps", END - DAY)).toEqual([]);
  });

  test("a time in seconds is read as one in milliseconds", async () => {
    const burn = { command: "BURN", undo: { command: "DELETE" } };
    const actions = { collision_avoidance_burn: { steps: { burn } } };
    const vehicle = vehicleWith({ kind: "prometheus" }, { lastBurnAt: "last_burn_seconds" }, { actions });
    const { values } = await telemetryOf(vehicle, env, () => END).latest("lastBurnAt");
    expect(values.lastBurnAt).toBe(Date.parse("2027-01-12T03:15:00Z"));
  });

  test("two vehicles' series are never mixed", async () => {
    await expect(open({ x: "wheel_rpm" }, END).latest("x")).rejects.toThrow(
      "several series, which differ in sat",
    );
  });
});

describe("a gauge that is scraped between passes", () => {
  const sources = { safe: "safe_mode", payload: "payload_on * 1", recorded: "sat:safe_mode:max" };

  test("is dated by the first scrape that showed its value", async () => {
    expect(await open(sources, END).latest("safe", "payload", "recorded")).toBeUndefined();
    const soonAfter = await open(sources, END - 50 * MINUTE).latest("safe", "payload");
    expect(soonAfter).toEqual({ generatedAt: END - HOUR, values: { safe: 1 } });
  });

  test("with telemetry.generatedAt is dated by its packet, whether or not it changed", async () => {
    const more = { generatedAt: "packet_seconds" };
    const lastPacketAt = END - HOUR - 4 * SECOND;
    expect(await open(sources, END, more).latest("safe", "payload")).toBeUndefined();
    expect(await open(sources, END - 50 * MINUTE, more).latest("safe", "payload")).toEqual({
      generatedAt: lastPacketAt,
      values: { safe: 1, payload: 1 },
    });
    const history = await open(sources, END, more).history("payload", END - 2 * HOUR);
    expect([history.length, history.at(-1).at]).toEqual([60, lastPacketAt]);
  });

  test("does not grow newer while a live Prometheus scrapes it, and does when it changes", async () => {
    const source = telemetryOf(vehicleWith({ kind: "prometheus" }, { x: "heater_on" }), env);
    await expect.poll(() => source.latest("x"), { interval: 500 }).toBeDefined();
    await setTimeout(9 * SECOND);
    expect((await source.latest("x")).generatedAt).toBeLessThan(Date.now() - 4 * SECOND);
    const changedAt = Date.now();
    exporter.text = "heater_on 1\n";
    await expect.poll(async () => (await source.latest("x")).values.x, { interval: 500 }).toBe(1);
    expect((await source.latest("x")).generatedAt).toBeGreaterThan(changedAt - SECOND);
  });
});

test("doctor reads each channel, and says what is wrong with it", async () => {
  const sources = {
    wheel: WHEEL,
    both: "wheel_rpm",
    typo: "whel_rpm",
    safe: "safe_mode",
    wrong: "rate(bus_volts)",
  };
  const vehicles = [vehicleWith({ kind: "prometheus" }, sources)];
  const checks = await checkTelemetry({ vehicles }, env, END);
  expect(checks.map(({ name, ok, detail }) => `${ok} ${name.split(": ")[1]}: ${detail}`)).toEqual([
    "true connection: Prometheus answers queries",
    expect.stringMatching(`^true wheel: ${week.at(-1).value} at `),
    "false both: the query matches several series, which differ in sat",
    "false typo: it has had no numeric sample in the last day",
    expect.stringMatching(/^false safe: it is scraped .* Set telemetry.generatedAt/),
    expect.stringMatching(/^false wrong: Prometheus answered 400: .*expected type range vector/),
  ]);
});
