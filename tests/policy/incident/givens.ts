import type { ScreenedOption } from "../../../physics/avoidance/side-effects.ts";
import { type Instant, MINUTE, type Span } from "../../../physics/time.ts";
import type { Finding } from "../../../policy/anomaly/finding.ts";
import type { Remedy } from "../../../policy/authority/proposal.ts";
import type { CdmAssessment } from "../../../policy/conjunction/assessment.ts";
import type { Fleet } from "../../../policy/fleet/fleet.ts";
import type { Vehicle } from "../../../policy/fleet/vehicle.ts";
import { readFleet } from "../../../src/fleet/read.ts";
import { SAMPLE_FLEET } from "../../../src/sandbox/scenario.ts";

// What the policy is given, made up. No physics stands behind any of it.

const START = Date.parse("2027-01-12T03:00:00Z");

/** Minutes from a Tuesday at 03:00 UTC. Everybody's working day is T+360 to T+840. */
export const T = (minutes: number): Instant => START + Math.round(minutes * MINUTE);

/** A time as minutes, to a tenth. */
export const minute = (at: Instant): number => Math.round(((at - START) / MINUTE) * 10) / 10;

export const span = (from: number, to: number): Span => ({ from: T(from), to: T(to) });

export const [ONCALL, BACKUP, THIRD, SCIENTIST] = ["U0ONCALL", "U0BACKUP", "U0THIRD", "U0PAYLOAD"];
export const EVERYONE = [ONCALL, BACKUP, THIRD];

const sample = await readFleet(SAMPLE_FLEET);

export type Edit = (fleet: Fleet, vehicle: Vehicle) => unknown;

/**
 * The sample fleet with a third approver and one long shift. KESTREL-1's preheat takes 43.4 min and its uplink
 * 1 min, so a burn at T+75 must be decided by T+30.6.
 */
export function fleetWith(...edits: Edit[]): Fleet {
  const fleet = structuredClone(sample);
  fleet.people.push({ ...fleet.people[0], id: THIRD, name: "Third engineer" });
  fleet.rota = { weekly: [], dated: [{ person: ONCALL, backup: BACKUP, ...span(-1000, 100_000) }] };
  for (const edit of edits) edit(fleet, fleet.vehicles[0]);
  return fleet;
}

export const shifts =
  (...dated: (Span & { person: string; backup?: string })[]): Edit =>
  (fleet) =>
    Object.assign(fleet, { rota: { weekly: [], dated } });

export const nobodyThere = shifts({ person: ONCALL, ...span(5000, 6000) });

export const withStation: Edit = (_, vehicle) =>
  vehicle.stations.push({
    name: "Polar",
    latitudeDeg: 78,
    longitudeDeg: 15,
    altitudeM: 0,
    minElevationDeg: 5,
  });

/** Ten minutes in view in every 95, from `first` on. */
export const passesFrom = (first: number, count = 40): Span[] =>
  Array.from({ length: count }, (_, orbit) => span(first + 95 * orbit, first + 95 * orbit + 10));

const PC = { red: 2e-4, yellow: 2e-6, green: 1e-9, unknown: 1e-9 };

export type WarningGiven = Partial<CdmAssessment> & { pc?: number; diluted?: boolean; assumed?: boolean };

/** An authenticated red message about debris at T+120, unless it is given otherwise. */
export function warning(
  id: string,
  now: Instant,
  { pc, diluted = false, assumed, ...given }: WarningGiven = {},
): CdmAssessment {
  const { level = "red" } = given;
  const figure = pc ?? PC[level];
  const doubt = level === "unknown" ? "The covariance is a placeholder." : undefined;
  return {
    id,
    messageId: `CDM-${id}`,
    originator: "CSPOC",
    createdAt: now,
    receivedAt: now,
    tca: T(120),
    ourIndex: 0,
    other: { id: 58321, name: "DEBRIS", type: "debris", manoeuvrable: "no" },
    hbrM: 6,
    hbrSource: "assumed",
    risk: {
      missM: 180,
      relativeSpeedMps: 9000,
      pc: figure,
      pc2d: figure,
      maxPc: figure,
      pcMethod: "3D",
      diluted,
      assumed,
      doubt,
    },
    level,
    notable: level !== "green" || diluted,
    distrust: assumed ? "it rests on element sets" : doubt && "its Pc is in doubt",
    ...given,
  };
}

/** A five-second burn that reaches the target and meets nothing else. */
export function option(
  kind: ScreenedOption["kind"],
  startAt: Instant,
  deltaVMps = 0.16,
  more: Partial<ScreenedOption> = {},
): ScreenedOption {
  return {
    kind,
    burns: [{ startAt, durationS: 5, deltaVMps: { r: 0, t: deltaVMps, n: 0 } }],
    outcome: { missM: 1200, pc: 3e-7, pc2d: 3e-7 },
    reachesTarget: true,
    rescreen: { status: "screened", approaches: [] },
    knockOns: [],
    ...more,
  };
}

const found = (subject: string, remedy: Remedy, more: Partial<Finding>): Finding => ({
  fault: subject,
  subject,
  title: "something is wrong",
  lines: ["Telemetry shows it."],
  records: [],
  propulsion: false,
  urgent: true,
  remedy,
  ...more,
});

/** A load to shed before it starts. KESTREL-1 has standing authority for that. */
export function heavyLoad(startAt: Instant, more: Partial<Finding> = {}): Finding {
  const values = { startAt: new Date(startAt).toISOString() };
  const remedy = { summary: "shedding the downlink", values, deadline: startAt, asap: false };
  return found("weak-cells", { ...remedy, action: "payload_load_shed" }, more);
}

/** A leak, to be isolated in two steps as soon as somebody approves. */
export function leak(deadline: Instant, more: Partial<Finding> = {}): Finding {
  const remedy = { summary: "isolating the fill line", values: {}, deadline, asap: true };
  return found("slow-leak", { ...remedy, action: "propulsion_procedure" }, { propulsion: true, ...more });
}
