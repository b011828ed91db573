import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import { z } from "zod";
import { expectation } from "../../agent/grading.ts";
import { line, positive } from "../../policy/fleet/fields.ts";
import { vehicleNamed } from "../../policy/fleet/fleet.ts";
import { assetPath } from "../assets.ts";
import { withVersion } from "../fleet/read.ts";
import { readYaml } from "../fleet/yaml-file.ts";
import { type Cue, readScenario, type Scenario } from "../sandbox/scenario.ts";
import { atMinute, minutes } from "../sandbox/vehicle/truth.ts";
import { WHAT_IF_NAMES, type WhatIf, withChanges } from "../sandbox/what-if.ts";

const FOLDER = assetPath("fixtures/eval");

/** When a case's message or alert comes in. */
const CUE_MIN = 2;

const oneCase = z.strictObject({
  name: line,
  heldOut: z.boolean().default(false),
  /** Where a figure of the case comes from. */
  source: z.string().optional(),
  scenario: line.default("conjunction"),
  /** The vehicle that its alert, notes and propulsion are of. By default, the fleet's first. */
  vehicle: line.optional(),
  /** When it is graded. */
  atMin: z.number().min(CUE_MIN).max(1440).default(CUE_MIN),
  set: z.partialRecord(z.enum(WHAT_IF_NAMES), z.number()).default({}),
  /** One of the messages that ship with the cases, or an alert, in place of what the scenario brings. */
  cdm: z.enum(["yellow", "green", "active"]).optional(),
  alert: line.optional(),
  notes: z.array(z.strictObject({ ...minutes, text: z.string() })).default([]),
  propulsion: z
    .strictObject({ status: z.enum(["failed", "unknown"]), budgetMps: positive })
    .partial()
    .optional(),
  kp: z.number().min(0).max(9).optional(),
  /** The incident to grade, if the scenario opens several. */
  subject: line.optional(),
  expect: expectation,
});

export type Case = z.infer<typeof oneCase>;

const cases = z
  .array(oneCase)
  .min(1)
  .refine((all) => new Set(all.map(({ name }) => name)).size === all.length, "two cases have one name");

export const readCases = (path = resolve(FOLDER, "cases.yaml")): Promise<Case[]> => readYaml(path, cases);

async function cuesOf({ cdm, alert, name }: Case, base: Scenario, vehicle: string): Promise<Cue[]> {
  const at = atMinute(base, CUE_MIN);
  if (cdm) return [{ at, cdm: await readFile(resolve(FOLDER, `${cdm}.cdm`), "utf8") }];
  return alert ? [{ at, alert: { id: name, vehicle, summary: alert } }] : base.cues;
}

/** The world of a case. */
export async function scenarioOf(one: Case): Promise<Scenario> {
  const base = withChanges(await readScenario(one.scenario), Object.entries(one.set) as WhatIf[]);
  const { vehicles } = base.fleet;
  const chosen = one.vehicle ? vehicleNamed(base.fleet, one.vehicle) : vehicles[0];
  if (!chosen) throw new Error(`${one.name}: its scenario has no vehicle ${one.vehicle ?? ""}`.trim());
  const changed = { ...chosen, propulsion: chosen.propulsion && { ...chosen.propulsion, ...one.propulsion } };
  const notes = one.notes.map(({ fromMin, toMin, text }) => ({
    vehicle: chosen.name,
    from: atMinute(base, fromMin),
    to: atMinute(base, toMin),
    text,
  }));
  const fleet = withVersion({
    ...base.fleet,
    vehicles: vehicles.map((vehicle) => (vehicle === chosen ? changed : vehicle)),
    notes: [...base.fleet.notes, ...notes],
  });
  return { ...base, title: one.name, fleet, kp: one.kp, cues: await cuesOf(one, base, chosen.name) };
}
