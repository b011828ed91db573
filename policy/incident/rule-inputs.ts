import { burnEnd } from "../../physics/avoidance/burn.ts";
import { magnitude } from "../../physics/orbit/vector.ts";
import { type Instant, overlaps } from "../../physics/time.ts";
import { faultsAgainstBurn } from "../anomaly/open-faults.ts";
import type { Proposal } from "../authority/proposal.ts";
import type { RuleInputs } from "../authority/rule-inputs.ts";
import type { CdmAssessment } from "../conjunction/assessment.ts";
import { findDoubt, listUncheckedBurns } from "../conjunction/doubts.ts";
import { listEarlierBurns } from "../conjunction/earlier-burns.ts";
import { BURN } from "../fleet/actions.ts";
import { heldBurn, uncertainBurn } from "../procedure/sequence.ts";
import { availabilityDuring } from "../rota/cover.ts";
import { changeMadeBy } from "../schedule/changes.ts";
import { outagesAt } from "../schedule/outages.ts";
import type { IncidentContext } from "./context.ts";
import {
  governingAssessment,
  type Incident,
  listBurns,
  liveSequence,
  type VehicleState,
} from "./incident.ts";

const weightyAmong = new WeakMap<Incident[], Incident[]>();

/** The few incidents that can bear on the others. A flood of alerts would otherwise cost its square. */
function weighty(incidents: Incident[]): Incident[] {
  const found = weightyAmong.get(incidents) ?? incidents.filter((one) => one.sequence || one.fault?.finding);
  weightyAmong.set(incidents, found);
  return found;
}

const othersOf = (state: VehicleState, incident: Incident): Incident[] =>
  weighty(state.incidents).filter(({ id }) => id !== incident.id);

/** Delta-v that one incident cannot use: flown already, or held by the others. */
export function spentMps(state: VehicleState, incident: Incident): number {
  const held = othersOf(state, incident).flatMap(({ sequence }) => heldBurn(sequence) ?? []);
  return held.reduce((sum, burn) => sum + magnitude(burn.deltaVMps), state.ledger.spentMps);
}

/** The end of the vehicle's latest avoidance burn, flown or uncertain. */
export function lastAvoidanceEndAt({ ledger, incidents }: VehicleState, now: Instant): Instant | undefined {
  const burns = [
    ...listBurns(ledger).map(({ flown }) => flown?.burn),
    ...weighty(incidents).flatMap(({ sequence, approach }) => [
      approach?.flown?.burn,
      uncertainBurn(sequence, now),
    ]),
  ].filter((burn) => burn !== undefined);
  return burns.length > 0 ? Math.max(...burns.map(burnEnd)) : undefined;
}

export const mayMove = ({ manoeuvrable, type, operational }: CdmAssessment["other"]): boolean =>
  manoeuvrable === "yes" || (manoeuvrable === "unknown" && type === "payload" && operational !== false);

function faultDistrust({ fault }: Incident): string | undefined {
  if (!fault?.finding) return "it rests on an alert's text alone";
  if (fault.clearSince !== undefined) return "the detector no longer finds the fault";
  return fault.blind ?? fault.finding.distrust;
}

function busyWith(other: Incident, incident: Incident, now: Instant): RuleInputs["busy"] {
  const sequence = liveSequence(other);
  if (!sequence) return [];
  const { slot, steps } = sequence.proposal.plan;
  // What is stuck past its slot holds the vehicle for as long as that lasts. It may yet clear before the time
  // comes to send an action that is already authorised.
  const stuck =
    sequence.stopped || sequence.commands.some(({ chased, status }) => chased || status === "unknown");
  const canWait = liveSequence(incident)?.commands.every(({ sendAt }) => now < sendAt);
  const to = now >= slot.to && stuck && !canWait ? Number.MAX_SAFE_INTEGER : Math.max(slot.to, now + 1);
  return [
    {
      incidentId: other.id,
      span: { from: slot.from, to },
      sendAt: steps[0]?.sendAt,
      tca: governingAssessment(other)?.tca,
    },
  ];
}

/** The vehicle's mission notes that are in force at some time between now and the end of a plan. */
export function missionNotesOver({ fleet, vehicle, now }: IncidentContext, plan: Proposal["plan"]): string[] {
  const during = { from: now, to: Math.max(now + 1, plan?.slot.to ?? 0) };
  return fleet.notes.flatMap((note) =>
    note.vehicle === vehicle?.name && overlaps(note, during) ? note.text : [],
  );
}

export function gatherRuleInputs(
  context: IncidentContext,
  { action, plan, remedy, option }: Proposal,
): RuleInputs {
  const { incident, state, vehicle, fleet, now, manualLink } = context;
  const { approach } = incident;
  const authorised = liveSequence(incident) !== undefined;
  const warning = governingAssessment(incident);
  // Counted from the first asking, or a page that nobody answered would ripen into "nobody can answer".
  const chance = { from: incident.askedAt ?? now, to: plan?.decideBy ?? now };
  return {
    now,
    fleetVersion: fleet.version,
    // The values that the rules use carry their record ids, so the record itself need not go into every decision.
    vehicle: vehicle && { ...vehicle, record: undefined },
    manualLink,
    // What is already under way is held by a lock, not called off.
    locked: !authorised && (!!context.locks?.length || !!incident.locked),
    restored: !authorised && incident.restoredAt !== undefined,
    authorised,
    spentMps: spentMps(state, incident),
    busy: othersOf(state, incident).flatMap((other) => busyWith(other, incident, now)),
    scheduleChange: changeMadeBy(remedy),
    outages: outagesAt(state.ledger.outlook, now),
    distrust: warning ? warning.distrust : faultDistrust(incident),
    propulsionIncidentId: othersOf(state, incident).find(
      (other) => other.closedAt === undefined && other.fault?.finding?.propulsion,
    )?.id,
    faultIncidentId: action === BURN ? faultsAgainstBurn(context)[0]?.id : undefined,
    answer: availabilityDuring(fleet, chance),
    turnedDown: incident.turnedDown,
    missionNote: missionNotesOver(context, plan)[0],
    conjunction: approach &&
      warning && {
        tca: warning.tca,
        level: warning.level,
        pc: warning.risk.pc,
        redPc: fleet.risk.red,
        diluted: warning.risk.diluted && warning.notable,
        assumed: warning.risk.assumed === true,
        coveredBy: approach.planning?.cover?.incidentId,
        commitAt: approach.planning?.commitAt ?? now,
        otherMayMove: warning.notable && mayMove(warning.other),
        predatesBurn:
          approach.predatesBurn &&
          !!option &&
          listUncheckedBurns(listEarlierBurns(context, warning), option).length > 0,
        doubt: option && findDoubt(context, warning, option),
        burnedBefore: approach.flown !== undefined,
      },
  };
}
