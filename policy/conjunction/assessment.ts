import type { CdmObject } from "../../physics/formats/cdm/cdm.ts";
import type { State } from "../../physics/orbit/frames.ts";
import type { Level, Risk } from "../../physics/probability/risk.ts";
import { DAY, type Instant, MINUTE } from "../../physics/time.ts";
import type { EphemerisComparison } from "../fleet/ephemeris.ts";

/** One message about an approach, assessed. The message itself is stored under the same id. */
export interface CdmAssessment {
  id: string;
  messageId: string;
  originator: string;
  createdAt: Instant;
  receivedAt: Instant;
  tca: Instant;
  /** Which of the message's objects is ours. */
  ourIndex: 0 | 1;
  other: Pick<CdmObject, "id" | "name" | "type" | "manoeuvrable" | "operator"> & {
    operational?: boolean;
    isOurs?: boolean;
  };
  /** The other object at closest approach, which identifies it when its id changes. */
  otherState?: State;
  /** The other object is a vehicle of ours too, and only the one that `moves` has the card. */
  ownPair?: { partner: string; moves: boolean; why?: string };
  /** Which trajectories are an operator's ephemeris. The others come from the catalogue. */
  ephemerides?: { ours?: boolean; theirs?: boolean };
  /** It screens a trajectory that we, or else the other operator, are only considering. */
  whatIf?: { ours: boolean; name: string };
  /** Its position of our vehicle against our own ephemeris, as that was when the message came. */
  comparison?: EphemerisComparison;
  hbrM: number;
  hbrSource: string;
  /** `assumed` marks a figure from element sets, whose covariance is our assumption. */
  risk: Risk & { assumed?: boolean };
  /** Its assumed covariance is that of quiet space weather, for want of a Kp. */
  kpUnknown?: boolean;
  level: Level;
  originatorPc?: number;
  /** The originator's own Pc is red, and ours is not. */
  originatorSaysRed?: boolean;
  /** It is red once our burns that it may lack are added: those flown, and those too far along to check again. */
  isRedWithBurns?: boolean;
  /** It deserves a card. */
  notable: boolean;
  /** Our vehicle was last tracked no earlier than this. */
  lastObservedFrom?: Instant;
  /** Why it counts for less than an authenticated message with a real covariance. */
  distrust?: string;
}

/** Clocks differ. A message dated further ahead than this is not believed about its date. */
export const CLOCK_SKEW = 5 * MINUTE;

/** Updates move closest approach by seconds, while the same pair cannot meet again within half an orbit. */
export const SAME_APPROACH = 15 * MINUTE;

export const sameApproach = (a: CdmAssessment, b: CdmAssessment): boolean =>
  Math.abs(a.tca - b.tca) <= SAME_APPROACH;

/** What places a message in time, against the burns of our vehicle. */
export type WarningDates = Pick<
  CdmAssessment,
  "createdAt" | "receivedAt" | "lastObservedFrom" | "tca" | "ephemerides"
>;

export const issuedAt = ({ createdAt, receivedAt }: WarningDates): Instant =>
  createdAt > receivedAt + CLOCK_SKEW ? receivedAt : createdAt;

/** Our vehicle was last tracked no earlier than this. A message that does not say is taken to rest on the day before it. */
export const trackedFrom = (warning: WarningDates): Instant =>
  Math.min(warning.lastObservedFrom ?? issuedAt(warning) - DAY, issuedAt(warning));

/** Whether a message rests on tracking from after a burn. Being written later is not enough, since the tracking may be older. */
export const reflectsBurn = (warning: CdmAssessment, burnEndAt: Instant): boolean =>
  trackedFrom(warning) >= burnEndAt;

/** It is authenticated, has a real covariance and is not dated in the future. */
export const mayLowerRisk = (warning: CdmAssessment): boolean =>
  !warning.distrust && warning.createdAt === issuedAt(warning);

/** Neither red nor unknown. */
export const isCalm = ({ level }: CdmAssessment): boolean => level === "green" || level === "yellow";

const SEVERITY: Level[] = ["green", "yellow", "unknown", "red"];

/** Worst first. The id settles ties, so that the order of arrival never matters. */
const byRisk = (a: CdmAssessment, b: CdmAssessment): number =>
  SEVERITY.indexOf(b.level) - SEVERITY.indexOf(a.level) ||
  Number(b.notable) - Number(a.notable) ||
  b.risk.pc - a.risk.pc ||
  a.id.localeCompare(b.id);

/** Catalogue numbers that are lent to an object until it is identified, and then used again. */
const PROVISIONAL_IDS = [
  { from: 70_000, to: 99_999 },
  { from: 270_000, to: 339_999 },
  { from: 700_000_000, to: 999_999_999 },
];

/** The other object is not yet in the catalogue under its final number. */
export const isProvisional = ({ other: { id, name } }: CdmAssessment): boolean =>
  typeof id !== "number" ||
  /^unknown\b/i.test(name) ||
  PROVISIONAL_IDS.some(({ from, to }) => from <= id && id <= to);

/** They come from one originator, for one pairing of trajectories. */
export const sameSeries = (a: CdmAssessment, b: CdmAssessment): boolean =>
  a.originator.toLowerCase() === b.originator.toLowerCase() &&
  !a.ephemerides?.ours === !b.ephemerides?.ours &&
  !a.ephemerides?.theirs === !b.ephemerides?.theirs &&
  a.whatIf?.name === b.whatIf?.name;

/**
 * A newer message replaces an older one of its own series, unless a doubt hangs on the newer alone or it is about a
 * provisional track of a catalogued object. Any trusted message replaces what was only assumed from element sets.
 */
export function supersedes(newer: CdmAssessment, older: CdmAssessment): boolean {
  if (newer.createdAt !== issuedAt(newer)) return false;
  if (older.risk.assumed && !newer.distrust && !newer.whatIf) return true;
  return (
    issuedAt(newer) > issuedAt(older) &&
    sameSeries(newer, older) &&
    (newer.other.id === older.other.id || !isProvisional(newer)) &&
    (!newer.distrust || newer.distrust === older.distrust)
  );
}

/** The messages that no other replaces, worst first. */
export const newestAmong = (warnings: CdmAssessment[]): CdmAssessment[] =>
  warnings.filter((warning) => !warnings.some((other) => supersedes(other, warning))).sort(byRisk);

export const chooseGoverning = (warnings: CdmAssessment[]): CdmAssessment | undefined =>
  newestAmong(warnings)[0];

type ObjectType = CdmObject["type"];

function typeFromName(name: string): ObjectType {
  const words = name.toUpperCase().split(/[\s_()]/);
  if (words.includes("DEB") || words.includes("DEBRIS")) return "debris";
  return words.includes("R/B") ? "rocket body" : "unknown";
}

/** The message's word, then the satellite catalogue's. A name comes last: a payload can have "DEBRIS" in it. */
export const objectType = (
  { type, name }: Pick<CdmObject, "type" | "name">,
  catalogued: ObjectType | undefined,
): ObjectType => (type === "unknown" ? (catalogued ?? typeFromName(name)) : type);
