import type { Instant } from "../../physics/time.ts";
import type { Advice } from "../advice/advice.ts";
import type { Verdict } from "../authority/judge.ts";
import type { Proposal } from "../authority/proposal.ts";
import type { NonconformanceDraft } from "../fleet/record/nonconformance.ts";
import type { Ledger } from "../ledger/ledger.ts";
import type { Sequence } from "../procedure/sequence.ts";
import type { ProviderScreening } from "../provider-screening/provider-screening.ts";

/** The proposal on the card. Its number changes whenever its commands do, which is how a stale click is told. */
export interface Offer {
  number: number;
  proposal: Proposal;
  verdict: Verdict;
  status: "open" | "authorised" | "rejected" | "expired";
  approvedBy: string[];
  since: Instant;
}

export const ESCALATION_STAGES = ["notice", "due", "backup", "everyone"] as const;

/** The last page about a decision, and how bad things were then. */
export interface Escalation {
  stage: (typeof ESCALATION_STAGES)[number];
  dueAt: Instant;
  severity?: number;
}

/** The pages since somebody last answered. They are counted across the offers that expire meanwhile. */
export interface Unanswered {
  /** How many each person has had. */
  pages: Record<string, number>;
  /** The last stage that reached anybody. */
  last?: Escalation;
  /** That stage was for the last chance. */
  wasLastChance?: boolean;
}

/**
 * Each kind of incident adds a member to this, from its own folder: the `state` that it keeps on an incident, and
 * its own `event` and `input` types. That is how the unions are built without importing any kind.
 */
// biome-ignore lint/suspicious/noEmptyInterface: the kinds fill it in.
export interface IncidentKinds {}

export type KindName = keyof IncidentKinds;

/** An incident of the given kind, or of any. */
export type Incident<Kind extends KindName = KindName> = {
  [Name in Kind]: Lifecycle & { kind: Name } & IncidentKinds[Name]["state"];
}[Kind];

/** What every incident has, as it is opened, proposed, approved, commanded, verified and closed. */
export interface Lifecycle {
  id: string;
  vehicle: string;
  /** What it is about, so that later messages find it. */
  subject: string;
  openedAt: Instant;
  /** What its kind said after the last event. Read it with `awaitsPlanning`. */
  planningDue?: boolean;
  nonconformance?: { draft: NonconformanceDraft; acceptedBy?: string };
  advice?: Advice;
  /** It has a card. */
  announced: boolean;
  offer?: Offer;
  sequence?: Sequence;
  providerScreenings?: ProviderScreening[];
  /** When a person was first asked for a go. */
  askedAt?: Instant;
  expiries: number;
  turnedDown: boolean;
  /** Somebody said no. Nothing more is proposed unless the risk grows well past `severity`. */
  declined?: {
    by?: string;
    reason: string;
    at: Instant;
    severity?: number;
    lastCallMade: boolean;
    resolved?: boolean;
  };
  /** A stage is silent if everybody in it had been paged enough. */
  escalation?: Escalation & { at: Instant; wasSilent?: boolean };
  unanswered?: Unanswered;
  /** When a person chose the offer, if nobody has been paged since. */
  chosenAt?: Instant;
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

/** The change that sends escalation back to its first stage. */
export const FIRST_STAGE: Partial<Lifecycle> = {
  escalation: undefined,
  onIt: undefined,
  chosenAt: undefined,
};

/** The change that makes escalation start afresh, as if nobody had been paged. */
export const UNPAGED: Partial<Lifecycle> = { ...FIRST_STAGE, unanswered: undefined };

/** The proposal is out of date. Until it is worked out again nothing is approved, sent or paged. */
export const awaitsPlanning = ({ planningDue }: Lifecycle): boolean => planningDue === true;

export const liveSequence = ({ sequence }: Lifecycle): Sequence | undefined =>
  sequence && !sequence.ended ? sequence : undefined;

export const openOffer = ({ offer, closedAt }: Lifecycle): Offer | undefined =>
  offer?.status === "open" && closedAt === undefined ? offer : undefined;
