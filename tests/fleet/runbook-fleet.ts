import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";

export const WHEELS = `title: Wheel overspeed
vehicles: [electric]
link: https://wiki.example.org/wheels
when:
  alerts: [WheelOverspeed]
  telemetry: { field: wheelRpm, atLeast: 5500, forMin: 2 }
urgency: now
blocksBurns: true
steps:
  - { name: in_safe_mode, if: { field: safeMode, equals: 1 }, then: call_lead }
  - name: desaturate
    command: MTQ_DESAT
    arguments: { WHEEL: 2 }
    takesS: 600
    doneWhen: { field: wheelRpm, atMost: 3000, says: wheel under 3,000 rpm }
    undo: { name: stop, command: MTQ_OFF, doneWhen: { field: torquersOn, equals: 0, says: torquers off } }
    onFailure: safe_mode
    then: end
  - { name: safe_mode, go: true, command: MODE_SAFE, doneWhen: { field: safeMode, equals: 1, says: in safe mode }, then: end }
  - { name: call_lead, ask: Call the attitude lead before sending anything. }
`;

const FILES = {
  "fleet.yaml": `channel: C0FLIGHTOPS
people:
  - { id: U0ONCALL, name: On-call engineer, approver: true }
  - { id: U0BACKUP, name: Backup engineer, approver: true }
  - { id: U0PAYLOAD, name: Payload scientist }
`,
  "classes/electric.yaml": `massKg: 100
uplinkMin: 1
channels:
  wheelRpm: { says: wheel speed, unit: rpm }
  safeMode: { flag: true }
  torquersOn: { flag: true }
`,
  "vehicles/ep-1.yaml": "name: EP-1\ncatalogId: 99001\nclass: electric\n",
  "vehicles/cube.yaml":
    "name: CUBE\ncatalogId: 99002\nmassKg: 4\nuplinkMin: 1\nchannels: { safeMode: { flag: true } }\n",
  "runbooks/wheel-overspeed.yaml": WHEELS,
};

/** A folder, for this test only, with two vehicles and the wheel runbook. `files` add to those or replace them. */
export function writeRunbookFleet(files: Record<string, string> = {}): string {
  const folder = mkdtempSync(join(tmpdir(), "gonogo-fleet-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, text] of Object.entries({ ...FILES, ...files })) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}
