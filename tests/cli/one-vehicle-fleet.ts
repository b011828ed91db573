import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import type { Burn } from "../../physics/avoidance/burn.ts";

/** A folder, for this test only, with a fleet of one vehicle of 100 kg that has these keys. */
export function writeFleet(vehicle: object): string {
  const folder = mkdtempSync(join(tmpdir(), "gonogo-fleet-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  mkdirSync(join(folder, "vehicles"));
  const people = [{ id: "U0ONCALL", name: "On-call engineer", approver: true }];
  writeFileSync(join(folder, "fleet.yaml"), JSON.stringify({ channel: "C0FLIGHTOPS", people }));
  const defaults = { name: "EP-1", catalogId: 99001, massKg: 100, uplinkMin: 1 };
  writeFileSync(join(folder, "vehicles", "ep-1.yaml"), JSON.stringify({ ...defaults, ...vehicle }));
  return folder;
}

/** The burns of something that `gonogo plan --json` printed. */
export const burnsOf = ({ burns }): Burn[] =>
  burns.map((burn) => ({ ...burn, startAt: Date.parse(burn.startAt) }));
