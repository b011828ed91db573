import { describe, expect, test } from "vitest";
import { z } from "zod";
import { channelsOf, findChannel } from "../../policy/fleet/channels.ts";
import { NO_RECORD } from "../../policy/fleet/record/tables.ts";
import { vehicleSchema } from "../../policy/fleet/vehicle.ts";
import { assetPath } from "../../src/assets.ts";
import { readFleet } from "../../src/fleet/read.ts";

const measured = (id, requirement, value) => ({ id, requirement, measured: value, article: "flight" });
const record = {
  ...NO_RECORD,
  parts: [
    { id: "RW-2", name: "Reaction wheel 2" },
    { id: "PCU", name: "Power unit" },
  ],
  requirements: [
    { id: "REQ-SPEED", part: "RW-2", min: 6000, unit: "rpm" },
    { id: "REQ-COLD", part: "RW-2", min: -30, max: 60, unit: "°C" },
    { id: "REQ-TRIP", part: "PCU", nominal: 2500, unit: "mA" },
  ],
  measurements: [
    measured("M-1", "REQ-SPEED", 5900),
    measured("M-2", "REQ-SPEED", 5400),
    measured("M-3", "REQ-COLD", -28),
    measured("M-4", "REQ-COLD", -22),
  ],
};

const parse = (more) =>
  vehicleSchema(record).safeParse({ name: "EP-3", catalogId: 3, massKg: 20, uplinkMin: 1, ...more });
const channel = (written) => findChannel(parse({ channels: { x: written } }).data, "x");
const complaint = (more) => z.prettifyError(parse(more).error);

describe("a limit that is a requirement", () => {
  test("is the tightest value as built, with the drawing's, the record, the unit and the part", () => {
    expect(channel({ max: "req-speed" })).toMatchObject({
      max: 5400,
      unit: "rpm",
      part: "RW-2",
      limits: { max: { drawing: 6000, record: "M-2" } },
    });
    expect(channel({ min: "REQ-COLD" })).toMatchObject({ min: -22, limits: { min: { drawing: -30 } } });
  });

  test("is the drawing's if it was never measured, in the channel's own unit", () => {
    expect(channel({ unit: "A", max: "REQ-TRIP" }).max).toBe(2.5);
  });

  test.each([
    [{ max: "REQ-9" }, 'the build record has no "REQ-9"'],
    [{ max: "REQ-TRIP", unit: "V" }, "cannot be converted to V"],
    [{ max: "REQ-SPEED", min: 5500 }, "is 5400, which is not above the min of 5500"],
    [{ part: "RW-9" }, 'no part "RW-9"'],
  ])("%j is refused", (x, says) => expect(complaint({ channels: { x } })).toContain(says));
});

test("every key of a channel is optional, a limit may be zero or in quotes, and a part may be named", () => {
  expect(channel(null)).toMatchObject({ says: "x", unit: "", flag: false });
  expect(channel({ min: 0, max: "10", part: "power unit" })).toMatchObject({ min: 0, max: 10, part: "PCU" });
});

test("a vehicle's channels include those of its models, its actions and its flight rules, once each", async () => {
  const [kestrel] = (await readFleet(assetPath("fixtures/fleet"))).vehicles;
  const vehicle = { ...kestrel, channels: { batterySocPct: { source: "soc" }, wheelRpm: {} } };
  const names = channelsOf(vehicle).map(({ name }) => name);
  expect(names).toEqual(expect.arrayContaining(["bedTempC", "leakIsolated", "computerTempC", "wheelRpm"]));
  expect(names).not.toContain("battery_soc");
  expect(findChannel(vehicle, "battery_soc")).toMatchObject({
    name: "batterySocPct",
    min: 15,
    source: "soc",
  });
  expect(findChannel(vehicle, "lastShedAt").time).toBe(true);
  expect(findChannel(vehicle, "constructor")).toBeUndefined();
});

test("a source must be a name that the link knows, unless the telemetry is in a database", () => {
  const doneWhen = { field: "safe", equals: 1, says: "safe" };
  const actions = { enter_safe_mode: { steps: [{ name: "safe", command: "SAFE", doneWhen }] } };
  const channels = { safe: { source: 'safe{sat="3"}' } };
  const yamcs = { kind: "yamcs", instance: "sat", spaceSystem: "/SAT" };
  const cosmos = { kind: "COSMOS", target: "EP3" };
  expect(complaint({ actions, channels, link: yamcs })).toContain("expected a Yamcs name");
  expect(complaint({ actions, channels, link: cosmos })).toContain("expected a COSMOS packet and item");
  expect(complaint({ actions, link: cosmos })).toContain("needs a source for safe");
  expect(parse({ actions, link: yamcs, channels: { safe: { source: "Safe" } } }).success).toBe(true);
  expect(parse({ actions, channels, link: yamcs, telemetry: { kind: "Prometheus" } }).success).toBe(true);
});
