import type { Burn, BurnOutcome } from "../../physics/avoidance/burn.ts";
import type { Instant } from "../../physics/time.ts";
import type { Advice } from "../advice/advice.ts";
import type { Finding, NonconformanceDraft } from "../anomaly/finding.ts";
import type { Verdict } from "../authority/judge.ts";
import type { Proposal } from "../authority/proposal.ts";
import type { CdmAssessment } from "../conjunction/assessment.ts";
import type { Sequence } from "../procedure/sequence.ts";
import type { ScheduleChange } from "../schedule/changes.ts";
import type { OutageForecast } from "../schedule/outages.ts";

/** The proposal on the card. Its number changes whenever its commands do, which is how a stale click is told. */
export interface Offer {
  number: number;
  proposal: Proposal;
  verdict: Verdict;
  status: "open" | "authorised" | "rejected" | "expired";
  approvedBy: string[];
  since: Instant;
}

/** What the planner found, for one state of knowledge. */
export interface Planning {
  request: number;
  at: Instant;
  basis: string;
  proposals: Proposal[];
  /** Burns that the re-screen ruled out. */
  dropped: Proposal[];
  /** The risk once the burns that the message lacks are added to it. */
  withBurns?: BurnOutcome;
  cover?: { incidentId: string; warningId: string; outcome: BurnOutcome };
  /** Why there are none. */
  obstacle?: string;
  /** How many times in a row the planner has failed. Any proposals are then those of its last success. */
  failures?: number;
  commitAt: Instant;
  /** Somebody has opened the options, so the thread has their chart. */
  viewed?: boolean;
}

export type OperatorReply = "we_move" | "they_move" | "no_reply";

/** One close approach, over all its messages. */
export interface ConjunctionEvent {
  warnings: CdmAssessment[];
  governingId?: string;
  /** The last message of each series that went silent or was set aside. */
  retiredIds?: string[];
  /** No message yet reflects the vehicle's last avoidance burn. */
  predatesBurn: boolean;
  /** Goes up whenever the options must be worked out again. */
  planRequest: number;
  planning?: Planning;
  /** The commit point is ahead. */
  watching: boolean;
  operatorReply?: OperatorReply;
  /** The last burn, the message it was flown against, and what that predicts. */
  flown?: { burn: Burn; warningId?: string; predicted?: BurnOutcome };
}

export interface Alert {
  id: string;
  summary: string;
  severity?: string;
  at: Instant;
  /** The same each time that a monitor raises this alert. Without one, nothing will say that it is over. */
  series?: string;
}

/** Something wrong on board, reported by alerts or found by a detector. */
export interface Anomaly {
  /** The runbook that knows it, if one does. */
  name?: string;
  /** The first, and the latest few. */
  alerts: Alert[];
  /** The newest alert of each series that has not been resolved, and why its monitor lost sight of it. */
  firing?: (Pick<Alert, "id" | "series"> & { lost?: string })[];
  /** The last alert that came long after the others and paged afresh, and when it arrived. */
  renewed?: { alert: Alert; at: Instant };
  /** Since when none has been firing. */
  quietSince?: Instant;
  /** The rank of its most severe alert. */
  worstSeverity?: number;
  /** Records that may bear on an alert. */
  related: string[];
  finding?: Finding;
  /** When its finding became urgent, having been slow or absent. */
  urgentSince?: Instant;
  /** Since when its detector no longer finds it. */
  clearSince?: Instant;
  /** Its finding has cleared and come back. */
  flapped?: boolean;
  /** How often it has been raised again after a no. */
  reminders?: number;
  /** Its reading has been past its limit. */
  passedLimit?: boolean;
  /** Why its detector cannot see. */
  blind?: string;
  awaitsExamination: boolean;
}

export const ESCALATION_STAGES = ["notice", "due", "backup", "everyone"] as const;

/** The last page about a decision, and how bad things were then. */
export interface Escalation {
  rung: (typeof ESCALATION_STAGES)[number];
  dueAt: Instant;
  red: boolean;
  pc: number;
}

export interface Incident {
  id: string;
  vehicle: string;
  /** What it is about, so that later messages find it. */
  subject: string;
  openedAt: Instant;
  /** An incident is about an approach or a fault. */
  approach?: ConjunctionEvent;
  fault?: Anomaly;
  nonconformance?: { draft: NonconformanceDraft; acceptedBy?: string };
  counsel?: Advice;
  /** It has a card. */
  announced: boolean;
  offer?: Offer;
  sequence?: Sequence;
  /** When a person was first asked for a go. */
  askedAt?: Instant;
  expiries: number;
  turnedDown: boolean;
  /** Somebody said no. Nothing more is proposed unless the risk grows well past `pc`. */
  declined?: {
    by?: string;
    reason: string;
    at: Instant;
    red: boolean;
    pc: number;
    lastCallMade: boolean;
    resolved?: boolean;
  };
  escalation?: Escalation & { at: Instant };
  /** The engineer on call who last had it. */
  owner?: string;
  /** Whom the last page went to. */
  paged: string[];
  /** The version of the last page that could not be delivered. */
  lastFailedPage?: number;
  onIt?: { by: string; until: Instant };
  /** Why commanding is locked. */
  locked?: string;
  /** The store was restored while it was open, so it may have lost part of its story. */
  restoredAt?: Instant;
  closedAt?: Instant;
}

/** What outlives a vehicle's incidents. */
export interface Ledger {
  opened: number;
  spentMps: number;
  lastBurnEndAt?: Instant;
  /** The latest burns, in the order in which they were recorded. Read them with `listBurns`. */
  burns?: LedgerBurn[];
  lastBurnNumber?: number;
  /** Kept here so that no plan has to wait for telemetry. */
  outlook?: OutageForecast;
  scheduleChanges?: ScheduleChange[];
  /** The burns that 0.1.0 moved. Nothing is added to it. */
  retimed?: { wasAt: Instant; endsAt: Instant }[];
}

export interface LedgerBurn {
  /** How an approver names it. No number is used twice. */
  number: number;
  endedAt: Instant;
  deltaVMps: number;
  /** Present if it was an avoidance burn. Of any other, only the size is known. */
  flown?: { burn: Burn; incidentId: string; authorisedAt: Instant };
}

/** A ledger of 0.1.0 has only a total, which stands as one burn at the time of its last. */
export const listBurns = ({ burns, lastBurnEndAt, spentMps }: Ledger): LedgerBurn[] =>
  burns ?? (lastBurnEndAt === undefined ? [] : [{ number: 1, endedAt: lastBurnEndAt, deltaVMps: spentMps }]);

/** One vehicle's log, folded: its ledger, its open incidents and any closed one that an input names. */
export interface VehicleState {
  id: string;
  ledger: Ledger;
  incidents: Incident[];
  /** A restored store numbers incidents and offers from here on, clear of any that its lost history used. */
  skipped?: number;
}

export const emptyState = (id: string): VehicleState => ({
  id,
  ledger: { opened: 0, spentMps: 0 },
  incidents: [],
});

/** The change that makes escalation start afresh. */
export const UNPAGED: Partial<Incident> = { escalation: undefined, onIt: undefined };

export const governingAssessment = ({ approach }: Incident): CdmAssessment | undefined =>
  approach?.warnings.find(({ id }) => id === approach.governingId);

/** The options are out of date. Until they are worked out again nothing is approved, sent or paged. */
export function awaitsPlanning(incident: Incident): boolean {
  const { approach, fault, announced, closedAt } = incident;
  if (fault) return fault.awaitsExamination && closedAt === undefined;
  if (!approach || approach.planning?.request === approach.planRequest) return false;
  return announced ? closedAt === undefined : !!governingAssessment(incident)?.notable;
}

export const liveSequence = ({ sequence }: Incident): Sequence | undefined =>
  sequence && !sequence.ended ? sequence : undefined;

export const openOffer = ({ offer, closedAt }: Incident): Offer | undefined =>
  offer?.status === "open" && closedAt === undefined ? offer : undefined;
