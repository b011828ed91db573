import { totalDeltaVMps } from "../../physics/avoidance/burn.ts";
import { overlaps } from "../../physics/time.ts";
import type { Proposal } from "../authority/proposal.ts";
import { burnsOf } from "../authority/proposal.ts";
import { listLoadedSpans } from "../authority/room-on-board.ts";
import type { RuleInputs } from "../authority/rule-inputs.ts";
import {
  activeCommands,
  completedBurns,
  heldBurns,
  isInFlight,
  openVisit,
  type Sequence,
} from "../procedure/sequence.ts";
import { firstSendAt } from "../procedure/steps.ts";
import { findScreeningDoubt } from "../provider-screening/gate.ts";
import { availabilityDuring } from "../rota/cover.ts";
import { findRunbook } from "../runbooks/runbook.ts";
import { listWorkingSpans } from "../schedule/burn-spans.ts";
import { changeMadeBy } from "../schedule/changes.ts";
import { outagesAt } from "../schedule/outages.ts";
import { type IncidentContext, kindOf } from "./context.ts";
import { type Incident, liveSequence, type VehicleState } from "./incident.ts";

const commandedAmong = new WeakMap<Incident[], Incident[]>();

/** The few incidents that have had an action authorised. Without the cache a flood of alerts would cost its square. */
export function listCommanded({ incidents }: VehicleState): Incident[] {
  const found = commandedAmong.get(incidents) ?? incidents.filter(({ sequence }) => sequence);
  commandedAmong.set(incidents, found);
  return found;
}

const othersOf = (state: VehicleState, incident: Incident): Incident[] =>
  listCommanded(state).filter(({ id }) => id !== incident.id);

/** Delta-v that one incident cannot use: flown already, or held by the others. A manoeuvre under way is costed whole. */
export function spentMps(state: VehicleState, incident: Incident): number {
  const held = othersOf(state, incident).flatMap(({ sequence }) => heldBurns(sequence));
  return state.ledger.spentMps + totalDeltaVMps(held) - totalDeltaVMps(completedBurns(incident.sequence));
}

/**
 * A runbook that waits for an answer keeps nothing else waiting. Between any two commands, it gives way to what is
 * already authorised. Its next command is checked when it comes.
 */
function givesWay(sequence: Sequence, { incident, vehicle }: IncidentContext): boolean {
  if (openVisit(sequence)?.asked) return true;
  const isBetweenCommands = !sequence.stopped && !activeCommands(sequence).some(isInFlight);
  return isBetweenCommands && !!findRunbook(vehicle, sequence.proposal.action) && !!liveSequence(incident);
}

function busyWith(other: Incident, context: IncidentContext, proposal: Proposal): RuleInputs["busy"] {
  const { incident, now, kinds } = context;
  const sequence = liveSequence(other);
  if (!sequence || givesWay(sequence, context)) return [];
  const { slot, steps } = sequence.proposal.plan;
  // What is stuck past its slot holds the vehicle for as long as that lasts. It may yet clear before the time
  // comes to send an action that is already authorised.
  const stuck =
    sequence.stopped || sequence.commands.some(({ chased, status }) => chased || status === "unknown");
  const canWait = liveSequence(incident)?.commands.every(({ sendAt }) => now < sendAt);
  const to = now >= slot.to && stuck && !canWait ? Number.MAX_SAFE_INTEGER : Math.max(slot.to, now + 1);
  const span = { from: slot.from, to };
  const burns = to === slot.to && burnsOf(sequence.proposal);
  const isPlanned = proposal.burns ?? sequence.proposal.burns;
  return [
    {
      incidentId: other.id,
      span,
      working: isPlanned && (burns ? listWorkingSpans(burns, sequence.proposal.plan, now) : [span]),
      loaded: listLoadedSpans(sequence.commands.filter(({ status }) => status !== "done")),
      sendAt: firstSendAt(steps),
      tca: kindOf(kinds, other).threatAt?.(other),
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

export function gatherRuleInputs(context: IncidentContext, proposal: Proposal): RuleInputs {
  const { incident, state, vehicle, fleet, now, manualLink, kinds } = context;
  const { plan, remedy } = proposal;
  const authorised = liveSequence(incident) !== undefined;
  // Counted from the first asking, or a page that nobody answered would ripen into "nobody can answer".
  const chance = { from: incident.askedAt ?? now, to: plan?.decideBy ?? now };
  const inputs: RuleInputs = {
    now,
    fleetVersion: fleet.version,
    // The values that the rules use carry their record ids, so the record itself need not go into every decision.
    // Nor need the runbooks that are not proposed.
    vehicle: vehicle && {
      ...vehicle,
      record: undefined,
      runbooks: vehicle.runbooks?.filter(({ name }) => name === proposal.action),
    },
    manualLink,
    // What is already under way is held by a lock, not called off.
    locked: !authorised && (!!context.locks?.length || !!incident.locked),
    restored: !authorised && incident.restoredAt !== undefined,
    authorised,
    spentMps: spentMps(state, incident),
    busy: othersOf(state, incident).flatMap((other) => busyWith(other, context, proposal)),
    scheduleChange: changeMadeBy(remedy),
    outages: outagesAt(state.ledger.outageForecast, now),
    answer: availabilityDuring(fleet, chance),
    screeningDoubt: findScreeningDoubt(context, proposal),
    turnedDown: incident.turnedDown,
    missionNote: missionNotesOver(context, plan)[0],
    ...kindOf(kinds, incident).ruleInputs(context, proposal),
  };
  const fromKinds = Object.values(kinds).map((kind) => kind.vehicleRuleInputs?.(context, proposal));
  return Object.assign(inputs, ...fromKinds);
}
