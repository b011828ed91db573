import { join } from "node:path";
import { expect, test } from "vitest";
import { readScenario } from "../../src/sandbox/scenario.ts";
import { writeRunbookFleet } from "../fleet/runbook-fleet.ts";
import { controlRoom } from "./control-room.ts";

const room = controlRoom();
const ID = "EP-1-0001";
const ALARM = {
  id: "1",
  series: "Rpm",
  vehicle: "EP-1",
  fault: "Rpm",
  summary: "Too fast",
  severity: "critical",
};

/** A runbook whose own trigger sees nothing wrong has been run for an alarm. Gives what the ground system lists. */
async function runForAlarm() {
  const folder = writeRunbookFleet({
    "runbooks/wheel-overspeed.yaml": JSON.stringify({
      title: "Wheels",
      when: { alerts: ["Rpm"], telemetry: { field: "wheelRpm", atLeast: 5500 } },
      steps: [{ name: "desaturate", command: "DESAT", doneWhen: { field: "wheelRpm", atMost: 5000 } }],
    }),
    "drills/wheels.yaml": JSON.stringify({
      title: "Wheels",
      summary: "An alarm.",
      startsAt: "2027-01-12 03:00",
      untilMin: 90,
      fleet: "..",
      shifts: [{ fromMin: 0, toMin: 600 }],
      truth: { channels: { wheelRpm: [{ atMin: 0, value: 4000 }] } },
    }),
  });
  const ground = { read: async () => [ALARM] };
  const scenario = await readScenario(join(folder, "drills/wheels.yaml"));
  await room.sandbox.start(scenario, (link) => ({ ...link, alarms: () => ground.read() }));
  await room.at(1);
  await room.tap("approve");
  await room.at(12);
  expect(room.sent()).toEqual(["desaturate"]);
  return ground;
}

const status = async () => (await room.incident(ID)).status;

test("a finished runbook stays open while its alarm stands, is acknowledged or cannot be read", async () => {
  const ground = await runForAlarm();
  expect(await status()).not.toBe("closed");
  ground.read = async () => [{ ...ALARM, isSilenced: true }];
  await room.at(14);
  ground.read = () => Promise.reject(new Error("no answer"));
  await room.at(16);
  expect(await status()).not.toBe("closed");
  ground.read = async () => [];
  await room.at(18);
  expect(await status()).toBe("closed");
});

test("an alarm that was over is news when it comes back under the same id", async () => {
  const ground = await runForAlarm();
  ground.read = async () => [{ ...ALARM, isOver: true }];
  await room.at(14);
  expect([await status(), room.cards().length]).toEqual(["closed", 1]);
  ground.read = async () => [ALARM];
  await room.at(16);
  expect(room.cards()).toHaveLength(2);
  expect((await room.incident("EP-1-0002")).events.flatMap(({ alert }) => alert ?? [])).toHaveLength(1);
});
