import { z } from "zod";
import { DEFAULT_TARGET_PC } from "../../physics/avoidance/planner.ts";
import { DEFAULT_THRESHOLDS } from "../../physics/probability/risk.ts";
import type { KeptRecording } from "../flight-rules/simulation.ts";
import { type Rota, weeklyHours } from "../rota/rota.ts";
import { areDistinct, ENDS_BEFORE_START, flag, instant, line, positive, timeZone } from "./fields.ts";
import { MAX_MISSION_NOTE, type MissionNote } from "./mission-notes.ts";
import { logIdOf, type Vehicle } from "./vehicle.ts";

/** Where knowledge of other objects comes from, and how it is used. Each feed is off until it is turned on. */
export const sky = z.strictObject({
  /** Element set files, relative to the fleet folder. */
  catalogs: z.array(z.string().min(1)).default([]),
  /** Element sets older than this are too coarse to clear a burn with. */
  freshDays: positive.default(3),
  /** How often to screen the whole fleet. Without it, only burns are screened. */
  screenEveryH: positive.min(1).optional(),
  screenDays: positive.max(7).default(3),
  celestrak: flag.default(false),
  noaaKp: flag.default(false),
  spaceTrack: flag.default(false),
  tracss: flag.optional(),
});

const names = (...usual: string[]) => z.union([line.transform((one) => [one]), z.array(line)]).default(usual);

/** The labels, and for the summary the annotations, in which a monitor's alerts say each thing. The first present counts. */
const alertNames = z.strictObject({
  vehicle: names("vehicle", "satellite", "spacecraft"),
  fault: names("fault", "alertname"),
  severity: names("severity"),
  channel: names("channel", "parameter"),
  summary: names("summary", "description"),
});

export const person = z.strictObject({
  id: z.string().regex(/^[UW][A-Z0-9]{2,20}$/, "expected a Slack member ID such as U012AB3CD"),
  name: line,
  approver: flag.default(false),
  /** How a calendar and the pager know them. */
  email: z.email().optional(),
  pagerDutyId: z
    .string()
    .regex(/^[A-Z0-9]{5,20}$/, "expected a PagerDuty user ID such as PAB12CD")
    .optional(),
  timeZone: timeZone.default("UTC"),
  atWork: weeklyHours.prefault({ days: ["mon", "tue", "wed", "thu", "fri"], from: "09:00", to: "17:00" }),
});

export type Person = z.infer<typeof person>;

const pc = positive.max(1);

const risk = z
  .strictObject({
    red: pc.default(DEFAULT_THRESHOLDS.red),
    yellow: pc.default(DEFAULT_THRESHOLDS.yellow),
    targetPc: pc.default(DEFAULT_TARGET_PC),
    /** The radius of an object for which nobody gives one. */
    assumedRadiusM: positive.default(5),
  })
  .refine(
    ({ red, yellow, targetPc }) => yellow < red && targetPc < red,
    "yellow and targetPc must be below red",
  );

const paging = z.strictObject({
  answerMin: positive.default(5),
  backupMin: positive.default(20),
  everyoneMin: positive.default(10),
  onItMin: positive.default(15),
});

/** `fleet.yaml`: the team, and the settings that all its vehicles share. */
export const teamSchema = z.strictObject({
  channel: z
    .string()
    .regex(/^[CG][A-Z0-9]{2,20}$/, "expected a Slack channel ID such as C012AB3CD, not its name"),
  people: z
    .array(person)
    .refine((people) => people.some((one) => one.approver), "needs at least one approver")
    .refine((people) => areDistinct(people.map(({ id }) => id)), "two people have one id")
    .refine(
      (people) => areDistinct(people.map(({ name }) => name.toLowerCase())),
      "two people have one name, so the rota cannot tell them apart",
    ),
  /** Its members are approvers too. */
  approverGroup: z
    .string()
    .regex(/^S[A-Z0-9]{2,20}$/, "expected a Slack user group ID such as S012AB3CD, not its handle")
    .optional(),
  /** Why the team runs without what `serve` would otherwise insist on. */
  waive: z.strictObject({ pager: line.optional(), heartbeat: line.optional() }).nullish(),
  alerts: alertNames.prefault({}),
  risk: risk.prefault({}),
  paging: paging.prefault({}),
  sky: sky.prefault({}),
  /** Post the report on the week before, each Monday at 08:00 UTC. */
  weeklyReport: flag.default(false),
});

/** `notes.yaml`: what operators know and no schema holds. */
export const notesSchema = z.array(
  z
    .strictObject({
      vehicle: line,
      from: instant,
      to: instant,
      text: z.string().trim().min(1).max(MAX_MISSION_NOTE),
    })
    .refine(({ from, to }) => from < to, ENDS_BEFORE_START),
);

export interface Fleet extends z.infer<typeof teamSchema> {
  /** A digest of the rest, stored with each decision. */
  version: string;
  vehicles: Vehicle[];
  /** Absent when the team keeps none. */
  rota?: Rota;
  notes: MissionNote[];
  /** Telemetry that flight rules are tried on. */
  recordings?: KeptRecording[];
}

/** The vehicle that has this name, or once had it. */
export const vehicleNamed = (fleet: Fleet, name: string): Vehicle | undefined =>
  fleet.vehicles.find((vehicle) => vehicle.name === name || vehicle.names?.includes(name));

/** The fleet's notes and those added in Slack, which follow a vehicle through a change of name. */
export const withAddedNotes = (fleet: Fleet, added: MissionNote[]): MissionNote[] => [
  ...fleet.notes,
  ...added.map((note) => ({ ...note, vehicle: vehicleNamed(fleet, note.vehicle)?.name ?? note.vehicle })),
];

/** The id of the log that goes with a name. A name that is not in the fleet is its own id. */
export function logIdFor(fleet: Fleet, name: string): string {
  const vehicle = vehicleNamed(fleet, name);
  return vehicle ? logIdOf(vehicle) : name;
}

export const nameOf = (fleet: Fleet, userId: string): string =>
  fleet.people.find(({ id }) => id === userId)?.name ?? userId;

export const approvers = (fleet: Fleet): string[] =>
  fleet.people.filter((one) => one.approver).map((one) => one.id);

export const isListed = ({ people }: Fleet, userId: string): boolean =>
  people.some(({ id }) => id === userId);

export const isApprover = (fleet: Fleet, userId: string): boolean => approvers(fleet).includes(userId);
