import { existsSync } from "node:fs";
import { readdir, readFile } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { z } from "zod";
import { readCdms } from "../../physics/formats/cdm/cdm.ts";
import type { Instant, Span } from "../../physics/time.ts";
import { instant, line, positive } from "../../policy/fleet/fields.ts";
import { approvers, type Fleet } from "../../policy/fleet/fleet.ts";
import { templatesIn } from "../../policy/fleet/link.ts";
import { activityFields } from "../../policy/fleet/schedule.ts";
import type { Vehicle } from "../../policy/fleet/vehicle.ts";
import { readBurnRequests } from "../../policy/planned-burn/read-requests.ts";
import { assetPath } from "../assets.ts";
import { readFleet, withVersion } from "../fleet/read.ts";
import { readYaml } from "../fleet/yaml-file.ts";
import { addCalendar } from "../rota/calendar.ts";
import { type ContactList, listBookings, scenarioContacts } from "./scenario-contacts.ts";
import { atMinute, type Departures, departures, inOrder, minutes, OUT_OF_ORDER } from "./vehicle/truth.ts";

export const SAMPLE_FLEET = assetPath("fixtures/fleet");
const SCENARIOS = assetPath("fixtures/scenarios");

const minute = z.number().min(0);

const alert = z.strictObject({ id: line, vehicle: line, summary: line, fault: line.optional() });

const scenarioFile = z.strictObject({
  title: line,
  summary: line,
  startsAt: instant,
  untilMin: positive.max(20_160).default(1440),
  fleet: z.string().optional(),
  catalogs: z.array(z.string()).optional(),
  shifts: z.array(z.strictObject(minutes).refine(inOrder, OUT_OF_ORDER)).optional(),
  schedule: z
    .array(
      z
        .strictObject({ ...activityFields, ...minutes, vehicle: line.optional() })
        .refine(inOrder, OUT_OF_ORDER),
    )
    .default([]),
  contacts: scenarioContacts,
  cdms: z.array(z.strictObject({ atMin: minute, file: z.string() })).default([]),
  burns: z.array(z.strictObject({ atMin: minute, file: z.string() })).default([]),
  alerts: z.array(alert.extend({ atMin: minute })).default([]),
  truth: departures.prefault({}),
});

type ScenarioFile = z.infer<typeof scenarioFile>;

/** Something that comes in from outside at a time. */
export type Cue = { at: Instant } & (
  | { cdm: string }
  | { burns: string }
  | { alert: z.infer<typeof alert> }
  | { booking: ContactList }
);

/** A world for the bot to run in. */
export interface Scenario {
  title: string;
  summary: string;
  startsAt: Instant;
  endsAt: Instant;
  fleet: Fleet;
  /** Why no gap in the fleet's calendar counts, if none does. */
  rotaDoubt?: string;
  /** In order. */
  cues: Cue[];
  departures: Departures;
  /** The space weather throughout. Unknown if absent. */
  kp?: number;
}

export async function scenarioNames(): Promise<string[]> {
  return (await readdir(SCENARIOS)).sort();
}

const spanOf = (file: ScenarioFile, { fromMin, toMin }: { fromMin: number; toMin: number }): Span => ({
  from: atMinute(file, fromMin),
  to: atMinute(file, toMin),
});

/** The scenario's shifts take the place of the rota. The first approver is on call, and the second is the backup. */
function rotaOf(file: ScenarioFile, fleet: Fleet): Fleet["rota"] {
  const [person = "", backup] = approvers(fleet);
  const dated = file.shifts?.map((shift) => ({ person, backup, ...spanOf(file, shift) }));
  return dated ? { dated, weekly: [] } : fleet.rota;
}

function refuseStrangers(
  path: string,
  { schedule, contacts, truth }: ScenarioFile,
  { vehicles }: Fleet,
): void {
  const named = {
    schedule: schedule.map(({ vehicle }) => vehicle),
    contacts: contacts.map(({ vehicle }) => vehicle),
    "truth.vehicles": truth.vehicles ?? [],
  };
  for (const [key, names] of Object.entries(named)) {
    const stranger = names.find((name) => name && !vehicles.some((one) => one.name === name));
    if (stranger) throw new Error(`${path}: ${key}: no vehicle is named "${stranger}"`);
  }
}

/** The steps that Gonogo names itself. Those of a manoeuvre of several burns are numbered. */
const BUILT_IN_STEP = /^((preheat|heater_off|burn|cancel_burn)(_[1-9]\d*)?|high|low|nominal|end_drag)$/;

/** A misspelt name would fail nothing, and the drill would pass without the fault that it is meant to try. */
function refuseUnknownFailures(path: string, { truth }: ScenarioFile, { vehicles }: Fleet): void {
  const known = new Set(
    vehicles
      .filter(({ name }) => truth.vehicles?.includes(name) ?? true)
      .flatMap(({ actions, runbooks }) => templatesIn(actions, runbooks))
      .flatMap(({ command, name }) => (name ? [command, name] : command)),
  );
  const unknown = truth.failing.find((name) => !known.has(name) && !BUILT_IN_STEP.test(name));
  if (unknown)
    throw new Error(
      `${path}: truth.failing: no command or step is named "${unknown}". There are: ${[...known].join(", ")}`,
    );
}

/** Adds the scenario's activities to the vehicles' schedules. One that names no vehicle is the first vehicle's. */
function vehiclesOf(file: ScenarioFile, { vehicles }: Fleet): Vehicle[] {
  const added = file.schedule.map(({ vehicle = vehicles[0]?.name, fromMin, toMin, ...activity }) => ({
    vehicle,
    activity: { ...activity, ...spanOf(file, { fromMin, toMin }) },
  }));
  return vehicles.map((one) => ({
    ...one,
    schedule: [
      ...one.schedule,
      ...added.filter(({ vehicle }) => vehicle === one.name).map(({ activity }) => activity),
    ],
  }));
}

/** A scenario that ships with Gonogo by its name, or anyone's by its path. */
export async function readScenario(nameOrPath: string): Promise<Scenario> {
  const names = await scenarioNames();
  const path = names.includes(nameOrPath) ? resolve(SCENARIOS, nameOrPath, "scenario.yaml") : nameOrPath;
  if (!existsSync(path))
    throw new Error(`"${nameOrPath}" is neither a file nor a scenario: ${names.join(", ")}`);
  const file = await readYaml(path, scenarioFile);
  const beside = (name: string): string => resolve(dirname(path), name);

  const written = await readFleet(file.fleet ? beside(file.fleet) : SAMPLE_FLEET);
  const run = { from: file.startsAt, to: atMinute(file, file.untilMin) };
  const { fleet, doubt } =
    written.rota?.calendar && !file.shifts ? await addCalendar(written, run) : { fleet: written };
  refuseStrangers(path, file, fleet);
  refuseUnknownFailures(path, file, fleet);
  const bookings = listBookings(file, fleet.vehicles);
  const withContacts = (vehicle: Vehicle): Vehicle => {
    const first = bookings.find(({ booking }) => booking.vehicle === vehicle.name)?.booking;
    return first ? { ...vehicle, contacts: first.contacts } : vehicle;
  };
  const sky = { ...fleet.sky, catalogs: file.catalogs?.map(beside) ?? fleet.sky.catalogs };
  const cdms = await Promise.all(
    file.cdms.map(async (one) => ({
      at: atMinute(file, one.atMin),
      cdm: await readChecked(beside(one.file), readCdms),
    })),
  );
  const burns = await Promise.all(
    file.burns.map(async (one) => ({
      at: atMinute(file, one.atMin),
      burns: await readChecked(beside(one.file), (text) => readBurnRequests(fleet, text)),
    })),
  );
  const alerts = file.alerts.map(({ atMin, ...alert }) => ({ at: atMinute(file, atMin), alert }));
  return {
    title: file.title,
    summary: file.summary,
    startsAt: file.startsAt,
    endsAt: run.to,
    rotaDoubt: doubt,
    fleet: withVersion({
      ...fleet,
      sky,
      rota: rotaOf(file, fleet),
      vehicles: vehiclesOf(file, fleet).map(withContacts),
    }),
    cues: [...cdms, ...burns, ...alerts, ...bookings.filter(({ at }) => at > file.startsAt)].sort(
      (a, b) => a.at - b.at,
    ),
    departures: file.truth,
  };
}

async function readChecked(path: string, check: (text: string) => unknown): Promise<string> {
  const text = await readFile(path, "utf8");
  try {
    check(text);
  } catch (error) {
    throw new Error(`${path}: ${(error as Error).message}`);
  }
  return text;
}
