import { type AdviceEvent, evolveAdvice } from "../advice/advice.ts";
import { countPages } from "../paging/page-limit.ts";
import { evolveSequence, type SequenceEvent } from "../procedure/evolve.ts";
import type { Sequence } from "../procedure/sequence.ts";
import { evolveScreenings } from "../provider-screening/provider-screening.ts";
import { slotFrom } from "../schedule/contacts.ts";
import type { EventOf, IncidentEvent } from "./events.ts";
import {
  FIRST_STAGE,
  type Incident,
  type IncidentKinds,
  type KindName,
  type Lifecycle,
  type Offer,
  UNPAGED,
} from "./incident.ts";

/** The part of an `IncidentKind` that folds events into state. */
export interface KindState<Kind extends KindName = KindName> {
  /** What it keeps on an incident that has just opened. */
  initial: IncidentKinds[Kind]["state"];
  /** What an event changes besides the lifecycle. It is given every event, with the incident as it was before. */
  evolve(incident: Incident<Kind>, event: IncidentEvent): Partial<Incident<Kind>>;
  /** Whether its proposal is out of date. */
  needsPlanning(incident: Incident<Kind>): boolean;
  /** How bad it is, on the kind's own scale. Each page and each rejection keeps this, to tell later if it is worse. */
  severity?(incident: Incident<Kind>): number | undefined;
}

export function startIncident({ initial }: KindState, event: EventOf<"Opened">): Incident {
  const { incidentId: id, kind, vehicle, subject, at: openedAt } = event;
  const lifecycle = { announced: false, expiries: 0, turnedDown: false, paged: [] };
  return { id, kind, vehicle, subject, openedAt, ...lifecycle, ...initial } as Incident;
}

export function applyEvent<Kind extends KindName>(
  kind: KindState<Kind>,
  incident: Incident<Kind>,
  event: IncidentEvent,
): Incident<Kind> {
  const after = {
    ...incident,
    unanswered: countPages(incident.unanswered, event),
    ...changes(incident, event, kind.severity?.(incident)),
    ...kind.evolve(incident, event),
    paged: event.page ?? incident.paged,
  };
  return { ...after, planningDue: kind.needsPlanning(after) };
}

function changes(
  incident: Lifecycle,
  event: IncidentEvent,
  severity: number | undefined,
): Partial<Lifecycle> {
  const { offer, nonconformance, escalation, declined } = incident;
  switch (event.type) {
    case "Announced":
      return { announced: true };
    case "Closed":
      return { closedAt: event.at };
    case "NonconformanceDrafted":
      return { nonconformance: { draft: event.draft } };
    case "NonconformanceAccepted":
      return { nonconformance: nonconformance && { ...nonconformance, acceptedBy: event.by } };

    case "Judged":
      return judged(incident, event);
    case "Approved":
      return { offer: offer && { ...offer, approvedBy: [...offer.approvedBy, event.by] } };
    case "Authorised":
      return { ...decided(incident, "authorised"), sequence: authorised(incident, event) };
    case "Rejected":
    case "Resolved":
      return { ...decided(incident, "rejected"), ...turnedDown(event, severity) };
    case "Expired":
      return {
        ...FIRST_STAGE,
        offer: offer && { ...offer, status: "expired" },
        turnedDown: true,
        expiries: incident.expiries + 1,
      };
    case "LockChanged":
      return { locked: event.reason };

    case "CandidateUploadIntended":
    case "CandidateSubmitted":
    case "CandidateCdmReceived":
    case "ProviderScreeningCleared":
    case "ProviderScreeningWaived":
      return { providerScreenings: evolveScreenings(incident.providerScreenings, event) };

    case "Upheld":
    case "CommandMoved":
    case "CommandHeld":
    case "CommandFaulted":
    case "CommandDeferred":
    case "PassesChanged":
    case "CommandLoaded":
    case "CommandOverdue":
    case "BurnMismatched":
    case "AbortWindowClosed":
    case "CheckUnreadable":
    case "StepAnswered":
      return sequenced(incident, event);
    case "StepReached":
    case "Ended":
      // The pages for one question say nothing of what is needed next.
      return { ...sequenced(incident, event), ...UNPAGED };
    case "Restored":
      return { ...sequenced(incident, event), restoredAt: event.since };
    case "ClockCorrected":
      // Whoever was paged at the wrong time is paged again.
      return { ...sequenced(incident, event), ...UNPAGED, closedAt: undefined, expiries: 0 };
    case "Stopped":
      return {
        ...sequenced(incident, event),
        ...(event.cause === "aborted" && turnedDown(event, severity)),
        ...(event.cause === "failed" && { turnedDown: true }),
      };

    case "Escalated":
      return {
        escalation: { ...event.escalation, at: event.at, ...(!event.page && { wasSilent: true }) },
        chosenAt: undefined,
        owner: event.owner ?? incident.owner,
        onIt: undefined,
      };
    case "PageFailed":
      return { lastFailedPage: event.of };
    case "LastCallMade":
      return { declined: declined && { ...declined, lastCallMade: true } };
    case "HandedOver":
      // An incoming engineer who is left to sleep is asked in their turn.
      return {
        owner: event.to,
        escalation: escalation && !event.page ? { ...escalation, stage: "notice" } : escalation,
      };
    case "Acknowledged":
      return { onIt: { by: event.by, until: event.until } };
    default:
      return evolveAdvice(incident, event as AdviceEvent);
  }
}

const sequenced = ({ sequence }: Lifecycle, event: SequenceEvent): Partial<Lifecycle> => ({
  sequence: sequence && { ...sequence, ...evolveSequence(sequence, event) },
});

const decided = ({ offer }: Lifecycle, status: Offer["status"]): Partial<Lifecycle> => ({
  offer: offer && { ...offer, status },
  ...UNPAGED,
});

function turnedDown(
  event: EventOf<"Rejected" | "Resolved" | "Stopped">,
  severity: number | undefined,
): Partial<Lifecycle> {
  const { by, reason, at } = event;
  const resolved = event.type === "Resolved" || undefined;
  return { turnedDown: true, declined: { by, reason, at, severity, lastCallMade: false, resolved } };
}

function judged(
  { offer, askedAt, escalation }: Lifecycle,
  { number, proposal, verdict, at, by }: EventOf<"Judged">,
): Partial<Lifecycle> {
  const nowPossible = offer?.verdict.tier === "refused" && verdict.tier !== "refused" && proposal.plan;
  // An earlier deadline is no news to the person who chose it. The backup and everyone are still paged before it.
  const dueAt = by === undefined ? undefined : proposal.plan?.decideBy;
  const isSooner = escalation && dueAt !== undefined && dueAt < escalation.dueAt;
  return {
    ...(isSooner && {
      escalation: { ...escalation, stage: escalation.stage === "notice" ? "notice" : "due", dueAt },
    }),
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
    ...((nowPossible || !offer?.proposal.plan !== !proposal.plan) && FIRST_STAGE),
    ...(by !== undefined && { chosenAt: at }),
  };
}

function authorised({ offer }: Lifecycle, { manual, commands, at }: EventOf<"Authorised">): Sequence {
  if (!offer?.proposal.plan) throw new Error("Only an offer with a plan can be authorised");
  const { plan, remedy } = offer.proposal;
  const proposal = { ...offer.proposal, plan: { ...plan, slot: slotFrom(plan, remedy, at) } };
  return { proposal, approvedBy: offer.approvedBy, authorisedAt: at, manual, commands, ended: false };
}
