import { norm } from "../orbit/vector.ts";
import { MINUTE, SECOND, type Span } from "../time.ts";
import { minutesAt, type Orbiter, stateAfterEpoch } from "./orbiter.ts";
import { SGP4_RADIUS_M, shellOf } from "./shell.ts";

/** A stretch this short that may hold a failure is sampled, and a longer one is halved. */
const SAMPLED_MIN = 90;
/** Faster than anything in orbit falls. */
const FALL_M_PER_MIN = 12_000 * 60;
const PRECISION_MIN = 0.01;
/** Given up next to a failure, so that the search can still look a little to each side of any time in a life. */
const EDGE_MS = 5 * SECOND;

/**
 * The part of a span in which an object exists, or undefined if there is none. It is gone from SGP4's first failure,
 * counting outwards from its epoch: later the polynomials can bring it back, with no error, on a meaningless orbit.
 */
export function lifetimeIn(orbiter: Orbiter, span: Span): Span | undefined {
  const from = minutesAt(orbiter, span.from);
  const to = minutesAt(orbiter, span.to);
  const earliest = from < 0 ? lastSuccess(orbiter, 0, from) : undefined;
  const latest = to > 0 ? lastSuccess(orbiter, 0, to) : undefined;
  const life = {
    from: earliest === undefined ? span.from : orbiter.epoch + earliest * MINUTE + EDGE_MS,
    to: latest === undefined ? span.to : orbiter.epoch + latest * MINUTE - EDGE_MS,
  };
  return life.from <= life.to ? life : undefined;
}

/** The time just short of the first failure on the way from `start` to `end`, or undefined if there is no failure. */
function lastSuccess(orbiter: Orbiter, start: number, end: number): number | undefined {
  const middle = (start + end) / 2;
  const length = Math.abs(end - start);
  if (shellOf(orbiter.drift, middle, length / 2)?.mayFail === false) return undefined;
  if (length > SAMPLED_MIN) return lastSuccess(orbiter, start, middle) ?? lastSuccess(orbiter, middle, end);

  for (let good = start, gone = 0; ; ) {
    const time = start + Math.sign(end - start) * gone;
    const state = stateAfterEpoch(orbiter, time);
    if (!state) return edgeBetween(orbiter, good, time);
    if (gone === length) return undefined;
    good = time;
    gone = Math.min(length, gone + Math.max(1, (norm(state.positionM) - SGP4_RADIUS_M) / FALL_M_PER_MIN));
  }
}

function edgeBetween(orbiter: Orbiter, good: number, bad: number): number {
  if (Math.abs(bad - good) < PRECISION_MIN) return good;
  const middle = (good + bad) / 2;
  return stateAfterEpoch(orbiter, middle)
    ? edgeBetween(orbiter, middle, bad)
    : edgeBetween(orbiter, good, middle);
}
