import { burnEnd } from "../../physics/avoidance/burn.ts";
import { magnitude } from "../../physics/orbit/vector.ts";
import { evolveAdvice } from "../advice/advice.ts";
import { evolveAnomaly } from "../anomaly/evolve.ts";
import { applyGoverningMessage, evolveConjunction } from "../conjunction/evolve.ts";
import { evolveSequence, type SequenceEvent } from "../procedure/evolve.ts";
import type { Sequence } from "../procedure/sequence.ts";
import { slotFrom } from "../schedule/contacts.ts";
import { updateForecast } from "../schedule/outages.ts";
import { recordScheduleChange } from "../schedule/rescheduling.ts";
import type { EventOf, IncidentEvent, VehicleEvent } from "./events.ts";
import { addBurn, removeBurn } from "./evolve/burns.ts";
import {
  governingAssessment,
  type Incident,
  type Ledger,
  type Offer,
  UNPAGED,
  type VehicleState,
} from "./incident.ts";

/** The state after one more event. */
export function evolve(state: VehicleState, event: VehicleEvent): VehicleState {
  if (event.type === "BurnRecorded")
    return {
      ...state,
      ledger: addBurn(state.ledger, { endedAt: event.endedAt, deltaVMps: event.deltaVMps }),
    };
  if (event.type === "BurnWithdrawn") return { ...state, ledger: removeBurn(state.ledger, event.number) };
  if (event.type === "OutagesPredicted")
    return {
      ...state,
      ledger: { ...state.ledger, outlook: updateForecast(state.ledger.outlook, event.outages, event.at) },
    };
  const incidents =
    event.type === "Opened"
      ? [...state.incidents, openIncident(event)]
      : state.incidents.map((one) => (one.id === event.incidentId ? evolveIncident(one, event) : one));
  return { ...state, ledger: evolveLedger(state, event), incidents };
}

function evolveLedger({ ledger, incidents }: VehicleState, event: IncidentEvent): Ledger {
  if (event.type === "Ended")
    return recordScheduleChange(
      ledger,
      incidents.find(({ id }) => id === event.incidentId)?.sequence,
      event.at,
    );
  if (event.type === "BurnMismatched" && event.endedAt !== undefined)
    return addBurn(ledger, { endedAt: event.endedAt, deltaVMps: event.reported.deltaVMps });
  if (event.type === "Opened") return { ...ledger, opened: ledger.opened + 1 };
  if (event.type !== "BurnFlown") return ledger;
  const { burn, incidentId } = event;
  const authorisedAt = incidents.find(({ id }) => id === incidentId)?.sequence?.authorisedAt ?? burn.startAt;
  const flown = { burn, incidentId, authorisedAt };
  return addBurn(ledger, { endedAt: burnEnd(burn), deltaVMps: magnitude(burn.deltaVMps), flown });
}

export function openIncident({ incidentId: id, vehicle, subject, at }: EventOf<"Opened">): Incident {
  return { id, vehicle, subject, openedAt: at, announced: false, expiries: 0, turnedDown: false, paged: [] };
}

export function evolveIncident(incident: Incident, event: IncidentEvent): Incident {
  return { ...incident, ...changes(incident, event), paged: event.page ?? incident.paged };
}

function changes(incident: Incident, event: IncidentEvent): Partial<Incident> {
  const { approach, offer, nonconformance, escalation, declined } = incident;
  switch (event.type) {
    case "Opened":
      return {};
    case "Announced":
      return { announced: true };
    case "Closed":
      return { closedAt: event.at };
    case "NonconformanceDrafted":
      return { nonconformance: { draft: event.draft } };
    case "NonconformanceAccepted":
      return { nonconformance: nonconformance && { ...nonconformance, acceptedBy: event.by } };

    case "AlertReceived":
    case "AlertResolved":
    case "AlertLost":
    case "Diagnosed":
    case "FindingCleared":
      return evolveAnomaly(incident, event);
    case "WarningReceived":
    case "GoverningChanged":
      return applyGoverningMessage(incident, event);
    case "BasisChanged":
      return outdated(incident);
    case "Planned":
    case "SeriesRetired":
    case "OptionsViewed":
    case "CommitPointReached":
    case "OperatorReplied":
    case "MissPredicted":
    case "BurnFlown":
      return { approach: approach && { ...approach, ...evolveConjunction(incident, event) } };

    case "Judged":
      return judged(incident, event);
    case "Approved":
      return { offer: offer && { ...offer, approvedBy: [...offer.approvedBy, event.by] } };
    case "Authorised":
      return { ...decided(incident, "authorised"), sequence: authorised(incident, event) };
    case "Rejected":
      return { ...decided(incident, "rejected"), ...turnedDown(incident, event) };
    case "Expired":
      return {
        ...decided(incident, "expired"),
        ...outdated(incident),
        turnedDown: true,
        expiries: incident.expiries + 1,
      };
    case "LockChanged":
      return { locked: event.reason };

    case "Upheld":
    case "CommandMoved":
    case "CommandHeld":
    case "CommandFaulted":
    case "CommandLoaded":
    case "CommandOverdue":
    case "BurnMismatched":
    case "AbortWindowClosed":
      return sequenced(incident, event);
    case "Restored":
      return { ...sequenced(incident, event), restoredAt: event.since };
    case "ClockCorrected":
      return rewound(incident, event);
    case "Stopped":
      return {
        ...sequenced(incident, event),
        ...(event.cause === "aborted" && turnedDown(incident, event)),
        ...(event.cause === "failed" && { turnedDown: true }),
      };
    case "Ended": {
      const unsettled = incident.sequence?.stopped || approach?.predatesBurn === false;
      return { ...sequenced(incident, event), ...(unsettled && outdated(incident)) };
    }

    case "Escalated":
      return {
        escalation: { ...event.escalation, at: event.at },
        owner: event.owner ?? incident.owner,
        onIt: undefined,
      };
    case "PageFailed":
      return { lastFailedPage: event.of };
    case "LastCall":
      return { declined: declined && { ...declined, lastCallMade: true } };
    case "HandedOver":
      // An incoming engineer who is left to sleep is asked in their turn.
      return {
        owner: event.to,
        escalation: escalation && !event.page ? { ...escalation, rung: "notice" } : escalation,
      };
    case "Acknowledged":
      return { onIt: { by: event.by, until: event.until } };
    default:
      return evolveAdvice(incident, event);
  }
}

const sequenced = ({ sequence }: Incident, event: SequenceEvent): Partial<Incident> => ({
  sequence: sequence && { ...sequence, ...evolveSequence(sequence, event) },
});

/** What can be done must be worked out again. */
const outdated = ({ fault, approach }: Incident): Partial<Incident> =>
  fault
    ? { fault: { ...fault, awaitsExamination: true } }
    : { approach: approach && { ...approach, planRequest: approach.planRequest + 1 } };

/** Nothing happened later than now, and what was worked out or paged at the wrong time is done again. */
function rewound(incident: Incident, event: EventOf<"ClockCorrected">): Partial<Incident> {
  const { approach, ...rest } = { ...incident, ...outdated(incident) };
  const planning = approach?.planning && {
    ...approach.planning,
    at: Math.min(approach.planning.at, event.at),
  };
  return {
    ...rest,
    ...sequenced(incident, event),
    ...UNPAGED,
    approach: approach && { ...approach, planning },
    closedAt: undefined,
    expiries: 0,
  };
}

const decided = ({ offer }: Incident, status: Offer["status"]): Partial<Incident> => ({
  offer: offer && { ...offer, status },
  ...UNPAGED,
});

function turnedDown(incident: Incident, event: EventOf<"Rejected" | "Stopped">): Partial<Incident> {
  const { by, reason, at } = event;
  const warning = governingAssessment(incident);
  const risk = { red: warning?.level === "red", pc: warning?.risk.pc ?? 0 };
  const resolved = event.type === "Rejected" ? event.resolved : undefined;
  return { turnedDown: true, declined: { by, reason, at, ...risk, lastCallMade: false, resolved } };
}

function judged(
  { offer, askedAt }: Incident,
  { number, proposal, verdict, at }: EventOf<"Judged">,
): Partial<Incident> {
  const nowPossible = offer?.verdict.tier === "refused" && verdict.tier !== "refused" && proposal.plan;
  return {
    offer: {
      number,
      proposal,
      verdict,
      status: "open",
      ...(offer?.number === number
        ? { approvedBy: offer.approvedBy, since: offer.since }
        : { approvedBy: [], since: at }),
    },
    askedAt: askedAt ?? (proposal.plan && verdict.tier === "gated" ? at : undefined),
    declined: undefined,
    // A page about one proposal says nothing of another kind of need.
    ...((nowPossible || !offer?.proposal.plan !== !proposal.plan) && UNPAGED),
  };
}

function authorised({ offer }: Incident, { manual, commands, at }: EventOf<"Authorised">): Sequence {
  if (!offer?.proposal.plan) throw new Error("Only an offer with a plan can be authorised");
  const { plan, remedy } = offer.proposal;
  const proposal = { ...offer.proposal, plan: { ...plan, slot: slotFrom(plan, remedy, at) } };
  return { proposal, approvedBy: offer.approvedBy, authorisedAt: at, manual, commands, ended: false };
}
