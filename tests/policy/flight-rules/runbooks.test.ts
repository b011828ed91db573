import { readFile } from "node:fs/promises";
import { describe, expect, test } from "vitest";
import { MINUTE } from "../../../physics/time.ts";
import { basisOf, findLoadProblem, runChecks } from "../../../policy/flight-rules/checks.ts";
import { listViableActions } from "../../../policy/flight-rules/effects.ts";
import { checkSchema } from "../../../policy/flight-rules/rule.ts";
import { assetPath } from "../../../src/assets.ts";
import { readFleet } from "../../../src/fleet/read.ts";
import { fleet as kestrelFleet, lowBattery } from "./kestrel.ts";

const fleet = await readFleet(assetPath("fixtures/constellation"));
const sample = JSON.parse(await readFile(assetPath("fixtures/rules/wheel-speed.json"), "utf8"));

// The wheel gains 30 rpm a minute from 4,000, so it passes its limit of 6,500 at minute 83.3.
function build(edit = (_world) => {}) {
  const copy = structuredClone(fleet);
  const vehicle = copy.vehicles.find(({ name }) => name === "EP-1");
  const { steps } = vehicle.runbooks.find(({ name }) => name === "wheel-overspeed");
  const anomaly = copy.recordings.find(({ healthy }) => !healthy);
  const world = { fleet: copy, vehicle, steps, anomaly, series: anomaly.series };
  edit(world);
  return world;
}

function simulated({ value = 5000, action = sample.action }, edit?) {
  const { fleet, vehicle, anomaly } = build(edit);
  const draft = { ...sample, action, condition: { ...sample.condition, value } };
  return runChecks(fleet, vehicle, draft, anomaly).find(({ type }) => type === "RuleSimulated").simulation;
}

const setFrom = (series, minute, value) => {
  for (const sample of series) if (sample.at >= minute * MINUTE) sample.value = value;
};

describe("a rule on wheel speed, with a runbook as its action", () => {
  test("passes, and says what was modelled", () => {
    const { passed, reason, allowedMin, method } = simulated({});
    // One minute to notice, five to answer, one to uplink and ten to unload the wheel.
    expect([passed, reason]).toEqual([
      true,
      "It fires at minute 35 and takes effect at minute 52: wheel speed rises to 5560 rpm with it and 7000 rpm without; the limit is 6500 rpm.",
    ]);
    expect(allowedMin).toBeCloseTo(2500 / 30 - 10 - 35, 1);
    expect(method).toMatch(/^Modelled: wheel speed, .*step desaturate.*Only replayed: every other channel/);
  });

  test.each([
    [{ value: 7500 }, "never_fires"],
    [{ value: 3000 }, "fires_when_healthy"],
    [{ value: 5900 }, undefined],
    [{ value: 6000 }, "too_late"],
    [{ action: "lost-gnss" }, "not_modelled"],
    [{ action: "notify_operator" }, "changes_nothing"],
  ])("with %j has the failure %s", (changes, cause) => {
    expect(simulated(changes).cause).toBe(cause);
  });

  test.each([
    ["evidence above the limit", "not_enough", ({ steps }) => (steps[1].doneWhen.atMost = 6800)],
    [
      "evidence that the wheel spins at all",
      "not_modelled",
      ({ steps }) => (steps[1].doneWhen = { field: "wheelRpm", atLeast: 100 }),
    ],
    ["a slow command", "too_late", ({ steps }) => (steps[1].takesS = 3600)],
    ["a check that leads past the command", "not_modelled", ({ series }) => setFrom(series.safeMode, 0, 1)],
    ["safe mode only after the go", undefined, ({ series }) => setFrom(series.safeMode, 85, 1)],
    ["another limit that breaks", "not_modelled", ({ series }) => setFrom(series.busVoltageV, 90, 13)],
    [
      "a limit that holds",
      "changes_nothing",
      ({ vehicle }) => (vehicle.channels.wheelRpm.max.drawing = 8000),
    ],
    ["a worse wheel as built", "too_late", ({ vehicle }) => (vehicle.channels.wheelRpm.max.measured = 5500)],
  ])("with %s has the failure %s", (_, cause, edit) => {
    expect(simulated({}, edit).cause).toBe(cause);
  });

  test("allows for the answer at a hold point", () => {
    expect(simulated({}, ({ steps }) => (steps[1].go = true)).replay.actsAt).toBe(57 * MINUTE);
  });

  test("names each check and limit that the recording cannot speak for", () => {
    const { passed, method } = simulated({}, ({ series }) =>
      Object.assign(series, { safeMode: [], busVoltageV: [] }),
    );
    expect(passed).toBe(true);
    expect(method).toMatch(/check in_safe_mode .* not recorded.*not checked: bus voltage/);
  });

  test("must be simulated again when its runbook or a limit changes", () => {
    const basis = (edit?) => basisOf(fleet, build(edit).vehicle, sample.action);
    expect(basis(({ steps }) => (steps[1].takesS = 900))).not.toBe(basis());
    expect(basis(({ vehicle }) => (vehicle.channels.wheelRpm.max.drawing = 6000))).not.toBe(basis());
    expect(basis(({ vehicle }) => (vehicle.massKg = 30))).toBe(basis());
  });
});

test("only the actions that bear on a limit are on offer", () => {
  expect(listViableActions(build().vehicle)).toEqual(["wheel-overspeed"]);
  expect(listViableActions(kestrelFleet.vehicles[0])).toEqual(["enter_safe_mode", "disable_payload"]);
});

test("a channel or a runbook may be spelled another way", () => {
  expect(checkSchema(build().vehicle, { ...sample, action: "Wheel_overspeed" }).rule).toEqual(sample);
  const { rule } = checkSchema(kestrelFleet.vehicles[0], lowBattery({}, { field: "batterySocPct" }));
  expect(rule.condition.field).toBe("battery_soc");
});

test.each([
  [{ shedBy: ["safe-mode"], onWhile: "gnssPowered" }, undefined],
  [{ shedBy: ["safe"] }, expect.stringContaining("shed by safe, which is none of")],
  [{ shedBy: ["safe-mode"], onWhile: "wheelRpm" }, expect.stringContaining("a flag")],
])("a load with %j has the problem %s", (load, problem) => {
  const flightRules = { fields: {}, loads: [{ name: "receiver", powerW: 2, ...load }] };
  expect(findLoadProblem({ ...build().vehicle, flightRules })).toEqual(problem);
});
