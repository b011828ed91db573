import { applyBurns, type Burn, burnEnd, cutBurn } from "../../physics/avoidance/burn.ts";
import type { PossibleBurn } from "../../physics/avoidance/worst-case.ts";
import type { Conjunction } from "../../physics/probability/conjunction.ts";
import { type Instant, SECOND } from "../../physics/time.ts";
import { formatSpeed, formatUtc } from "../figures.ts";
import type { Activity } from "../fleet/schedule.ts";
import type { IncidentContext } from "../incident/context.ts";
import type { VehicleState } from "../incident/incident.ts";
import { type Ledger, type LedgerBurn, listBurns } from "../ledger/ledger.ts";
import { uncertainBurns } from "../procedure/sequence.ts";
import { scheduledBurns } from "../schedule/schedule.ts";
import type { ConjunctionEvent } from "./approach.ts";
import { type CdmAssessment, issuedAt, trackedFrom, type WarningDates } from "./assessment.ts";
import { listCommittedBurns } from "./under-way.ts";

// The burns of ours that come before a closest approach, and that a message about it may not allow for.

export interface EarlierBurn extends PossibleBurn {
  /** Such as "the burn of 0.02 m/s at …". It is the same for as long as the burn is, so it also identifies it. */
  name: string;
  /** The message is known to lack it and its direction is known, so it is added to the message's state. */
  isAdded: boolean;
  /** It is in the vehicle's schedule, and Gonogo does not command it. */
  isScheduled?: boolean;
  /** The incident that flew it. */
  incidentId?: string;
}

function ofAnyDirection(name: string, from: Instant, to: Instant, sizeMps: number): EarlierBurn {
  const burn = { startAt: from, durationS: (to - from) / SECOND, deltaVMps: { r: 0, t: sizeMps, n: 0 } };
  return { name, burn, anyDirection: true, isAdded: false };
}

function fromLedger({ endedAt, deltaVMps, flown }: LedgerBurn, warning: WarningDates): EarlierBurn {
  const what = flown?.burn.isDrag ? "spell of drag that ended" : `burn of ${formatSpeed(deltaVMps)}`;
  const name = `the ${what} at ${formatUtc(endedAt)}`;
  if (!flown) return ofAnyDirection(name, endedAt, endedAt, deltaVMps);
  const { burn, incidentId, authorisedAt, isPlanned } = flown;
  // Tracking shows a burn only once it is flown, but our own ephemeris can hold it as soon as it is decided.
  // A planned burn may have been in it since before Gonogo heard of it.
  const inEphemerisFrom = isPlanned ? -Infinity : authorisedAt;
  const isAdded = issuedAt(warning) <= (warning.ephemerides?.ours ? inEphemerisFrom : burn.startAt);
  return { name, burn, anyDirection: false, isAdded, incidentId };
}

function fromSchedule(
  { name, from, to, deltaVMps = 0, commanded }: Activity,
  warning: WarningDates,
): EarlierBurn {
  const size = `${formatSpeed(deltaVMps)} at ${formatUtc(from)}`;
  if (!commanded)
    return { ...ofAnyDirection(`the scheduled ${name} of ${size}`, from, to, deltaVMps), isScheduled: true };
  const { burn, incidentId, isInDoubt } = commanded;
  const isAdded = !isInDoubt && !warning.ephemerides?.ours && issuedAt(warning) <= from;
  return {
    name: `the ${isInDoubt ? "unconfirmed" : "planned"} burn of ${size}`,
    burn,
    anyDirection: false,
    isAdded,
    incidentId,
  };
}

/** The burns in the ledger that came after a message's tracking and before its closest approach. */
const listFlownBurns = (ledger: Ledger, warning: WarningDates): EarlierBurn[] =>
  listBurns(ledger)
    .filter(({ endedAt }) => endedAt > trackedFrom(warning))
    .map((one) => fromLedger(one, warning))
    .filter(({ burn }) => burn.startAt < warning.tca);

/** What a message's tracking cannot show of some burns. Only a spell of drag lasts long enough to be tracked in part. */
export const listUntracked = (burns: Burn[], warning: WarningDates): Burn[] =>
  burns
    .filter((burn) => trackedFrom(warning) < burnEnd(burn))
    .flatMap((burn) =>
      burn.isDrag ? (cutBurn(burn, { from: trackedFrom(warning), to: Infinity }) ?? []) : burn,
    );

/**
 * The burns that were decided without a new message, and go ahead whatever it says. A red one takes all that it may
 * lack, to see if it stays red. Any other takes only those that it is known to lack.
 */
export function listBurnsToAdd(
  { ledger, incidents }: VehicleState,
  warning: WarningDates,
  isRed: boolean,
): Burn[] {
  const flown = listFlownBurns(ledger, warning).filter(
    ({ isAdded, anyDirection }) => isAdded || (isRed && !anyDirection),
  );
  const committed = incidents
    .flatMap((incident) => listCommittedBurns(incident, warning.receivedAt))
    .filter(({ startAt }) => isRed || (!warning.ephemerides?.ours && issuedAt(warning) <= startAt));
  return listUntracked([...flown.map(({ burn }) => burn), ...committed], warning)
    .filter(({ startAt }) => startAt < warning.tca)
    .sort((a, b) => a.startAt - b.startAt);
}

export const addKnownBurns = (conjunction: Conjunction, burns: EarlierBurn[]): Conjunction =>
  burns.reduce((sofar, { burn, isAdded }) => (isAdded ? applyBurns(sofar, [burn]) : sofar), conjunction);

/** Those flown, those that may have been, and those scheduled. */
export function listEarlierBurns(
  { state, incident, vehicle, now }: IncidentContext,
  warning: CdmAssessment,
): EarlierBurn[] {
  const unseen = { from: trackedFrom(warning), to: warning.tca };
  const unconfirmed = state.incidents.flatMap(({ id, sequence }): EarlierBurn[] => {
    // A planned burn is in the schedule until it is confirmed.
    const burns = id === incident.id || sequence?.proposal.burns ? [] : uncertainBurns(sequence, now);
    return burns
      .filter((burn) => burnEnd(burn) > unseen.from)
      .map((burn) => {
        const name = `the unconfirmed burn of ${id}${burns.length > 1 ? ` at ${formatUtc(burn.startAt)}` : ""}`;
        return { name, burn, anyDirection: false, isAdded: false };
      });
  });
  const scheduled = (vehicle ? scheduledBurns(vehicle, unseen) : []).map((one) => fromSchedule(one, warning));
  return [...listFlownBurns(state.ledger, warning), ...unconfirmed, ...scheduled].filter(
    ({ burn }) => burn.startAt < warning.tca,
  );
}

/** "the burn of 0.02 m/s at … and 2 more" */
export const burnsPhrase = ([first, ...more]: EarlierBurn[]): string =>
  `${first?.name}${more.length > 0 ? ` and ${more.length} more` : ""}`;

/**
 * Whether another burn is wanted before any new message comes. That is so if the approach's own burns are predicted
 * to leave it red, or to leave it over the target after a manoeuvre of several burns, whole or broken off.
 */
export function fellShort({ fleet, incident, now }: IncidentContext, { flown }: ConjunctionEvent): boolean {
  if (!flown) return false;
  const { sequence } = incident;
  const commanded = sequence?.proposal.option?.burns ?? [];
  const brokenOff = !!sequence?.stopped && (flown.burns.length < commanded.length || !!flown.burns[0].isDrag);
  // A top-up is sized from what flew, so none is offered while that is in doubt.
  const mayTopUp = (brokenOff || flown.burns.length > 1) && uncertainBurns(sequence, now).length === 0;
  if (!flown.predicted) return brokenOff && mayTopUp;
  const { pc } = flown.predicted;
  return pc >= fleet.risk.red || (mayTopUp && pc > fleet.risk.targetPc);
}
