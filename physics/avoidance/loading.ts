import { type Instant, SECOND, type Span } from "../time.ts";
import { burnEnd, type Manoeuvre } from "./burn.ts";

/** How a burn gets on board. */
export interface BurnLoading {
  /** The contacts that can carry commands, in order. Absent on a constant link. */
  passes?: Span[];
  uplinkS: number;
  /** From the end of the upload to the first possible ignition. */
  leadS: number;
  /** The time that a person needs to read a proposal and answer. */
  decisionS: number;
  /** How many burns can wait on board. */
  maxLoaded?: number;
}

/** The first ignition for a burn that can be sent from `readyAt` on. It is infinite if no contact is left. */
export function findEarliestIgnition({ passes, uplinkS, leadS }: BurnLoading, readyAt: Instant): Instant {
  const uplinkMs = uplinkS * SECOND;
  const pass = passes?.find(({ from, to }) => Math.max(from, readyAt) + uplinkMs <= to);
  if (passes && !pass) return Infinity;
  return Math.max(pass?.from ?? readyAt, readyAt) + uplinkMs + leadS * SECOND;
}

/** Whether `later` can still be approved and loaded once the first of `burns` is seen not to have fired. */
export const leavesInReserve = (loading: BurnLoading, burns: Manoeuvre, later: Manoeuvre): boolean =>
  findNextChance(loading, burnEnd(burns[0])) <= later[0].startAt;

/** The first ignition for a burn that is proposed only once the thrust that ends at `endAt` has been seen. */
export function findNextChance(loading: BurnLoading, endAt: Instant): Instant {
  const nextContactAt = loading.passes
    ? (loading.passes.find(({ to }) => to > endAt)?.from ?? Infinity)
    : endAt;
  const decidedAt = Math.max(endAt, nextContactAt) + loading.decisionS * SECOND;
  return findEarliestIgnition(loading, decidedAt);
}
