import { expect, test } from "vitest";
import { examineVehicle } from "../../handlers/jobs/monitoring/detectors.ts";
import { MINUTE } from "../../physics/time.ts";
import { createLog } from "../../src/log.ts";
import { readScenario } from "../../src/sandbox/scenario.ts";
import * as tasks from "../../src/workers/tasks.ts";

const { fleet, startsAt } = await readScenario("slow-leak");

/** The minutes at which the passes are predicted, when the detectors look every ten for three hours. */
async function predictions(passes) {
  const vehicle = { ...fleet.vehicles[0], stations: [{ name: "Station" }] };
  const minutes = [];
  for (let minute = 0; minute <= 180; minute += 10) {
    const services = {
      fleet,
      now: () => startsAt + minute * MINUTE,
      linkTo: () => undefined,
      telemetryOf: () => undefined,
      log: createLog("silent"),
      logs: { state: async () => ({ ledger: { spentMps: 0 } }) },
      ephemerides: { find: async () => ({}) },
      physics: { passes: async () => minutes.push(minute) && passes },
    };
    expect((await examineVehicle(services, vehicle)).passes).toEqual(passes);
  }
  return minutes;
}

test("a vehicle's passes are predicted every two hours, and not at every look", async () => {
  expect(await predictions([{ from: startsAt, to: startsAt + MINUTE }])).toEqual([0, 120]);
});

test("passes that cannot be predicted are asked for again at the next look", async () => {
  expect(await predictions(undefined)).toHaveLength(19);
});

test("a catalogue that cannot be read leaves the passes unknown, and so stops no detector", async () => {
  const orbit = { catalogs: ["no-such-catalogue.tle"], catalogId: 1, notBefore: startsAt };
  expect(await tasks.passes({ stations: [], span: { from: 0, to: 1 }, orbit })).toBeUndefined();
});
