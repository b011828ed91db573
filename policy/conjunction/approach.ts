import type { BurnOutcome, Manoeuvre } from "../../physics/avoidance/burn.ts";
import { type Instant, SECOND, type Span } from "../../physics/time.ts";
import type { Proposal } from "../authority/proposal.ts";
import type { Incident } from "../incident/incident.ts";
import type { CdmAssessment } from "./assessment.ts";

/** A check of the burns that a manoeuvre has still to fly. */
export interface RestOfManoeuvre {
  burnsDone: number;
  /** The share of their delta-v that those delivered, up to 1. The rest are taken to do the same. */
  thrustShare: number;
  ifStopped: BurnOutcome;
  ifContinued: BurnOutcome;
  fallsShort: boolean;
  /** Burns that would reach the target, after the rest or in its place. They are planned again when they are proposed. */
  topUp?: { burns: Manoeuvre; replaces: boolean };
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
  rest?: RestOfManoeuvre;
  cover?: { incidentId: string; warningId: string; outcome: BurnOutcome };
  /** Why there are none. */
  obstacle?: string;
  /** How many times in a row the planner has failed. Any proposals are then those of its last success. */
  failures?: number;
  commitAt: Instant;
  /** No booked contact can carry a burn that reaches the target, but one that begins by this time could. */
  bookBy?: Instant;
  /** Somebody has opened the options, so the thread has their chart. */
  viewed?: boolean;
}

/** The planned burn that takes the vehicle back to its slot, and where it then stays, or why there is none. */
export type ReturnOutcome = { incidentId: string; burns: Manoeuvre; aheadM: number } | { obstacle: string };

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
  /** The worst that our burns could make of a green or yellow message, if that is red, and what it rests on. */
  burnRisk?: { basis: string; isDue?: boolean; redOutcome?: BurnOutcome };
  /** The commit point is ahead. */
  watching: boolean;
  /** Somebody has been paged to book a contact. */
  contactAskedFor?: boolean;
  operatorReply?: OperatorReply;
  /** The last burn that an engineer entered. It is answered once the thread has its verdict. */
  ownBurn?: { burns: Manoeuvre; by: string; isAnswered?: boolean };
  /** The burns of the last manoeuvre, the message they were flown against, and what that predicts. */
  flown?: { burns: Manoeuvre; warningId?: string; predicted?: BurnOutcome };
  /** When the ends of its stopped spells of drag will run. They cannot be deleted, and each cuts a new spell short. */
  leftoverEndsAt?: Instant[];
  slotReturn?: ReturnOutcome;
}

/** An incident's close approach, if it is about one. */
export const approachOf = (incident: Incident | undefined): ConjunctionEvent | undefined =>
  incident?.kind === "conjunction" ? incident.approach : undefined;

export function governingAssessment(incident: Incident): CdmAssessment | undefined {
  const approach = approachOf(incident);
  return approach?.warnings.find(({ id }) => id === approach.governingId);
}

/** An approach that is over has left the vehicle drifting, and no return has been planned. */
export function awaitsReturn(incident: Incident): boolean {
  const approach = approachOf(incident);
  return (
    incident.closedAt !== undefined &&
    !!approach?.flown &&
    !approach.flown.burns[0].isDrag &&
    !approach.slotReturn
  );
}

/** Whether another operator may move it. */
export const mayMove = ({ manoeuvrable, type, operational, isOurs }: CdmAssessment["other"]): boolean =>
  !isOurs &&
  (manoeuvrable === "yes" || (manoeuvrable === "unknown" && type === "payload" && operational !== false));

/** The times that no new spell may cross, because a stopped one has left its end on board. */
export const listLeftoverEnds = (incidents: Incident[], now: Instant): Span[] =>
  incidents
    .flatMap((incident) => approachOf(incident)?.leftoverEndsAt ?? [])
    .filter((at) => now < at)
    .map((at) => ({ from: at - SECOND, to: at + SECOND }));
