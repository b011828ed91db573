import type { State } from "../orbit/frames.ts";
import type { Instant, Span } from "../time.ts";
import { type Arc, arcOf } from "./arc.ts";
import { lifetimeIn } from "./lifetime.ts";
import { halfMinutesOf, middleOf, minutesAt, type Orbiter, stateAfterEpoch } from "./orbiter.ts";
import { type Shell, shellOf } from "./shell.ts";

/** Where one of our vehicles flies: on its element set or its own ephemeris, or off either after a burn. */
export interface Track {
  /** The vehicle in the catalogue. One with an ephemeris need not be there. */
  orbiter: Orbiter | undefined;
  /** When the orbit was last determined. */
  epoch: Instant;
  span: Span;
  stateAt(at: Instant): State | undefined;
  /** Undefined if the track cannot be bounded then. */
  arcOver(span: Span): Arc | undefined;
}

/** An object on its element set. Undefined if it does not exist when the span starts. */
export function coastingTrack(orbiter: Orbiter, span: Span): Track | undefined {
  const life = lifetimeIn(orbiter, span);
  if (!life || life.from > span.from) return undefined;
  return {
    orbiter,
    epoch: orbiter.epoch,
    span: { from: span.from, to: life.to },
    stateAt: (at) => stateAfterEpoch(orbiter, minutesAt(orbiter, at)),
    arcOver: (segment) => arcOver(orbiter, segment),
  };
}

/** An element set's shell during a span. */
export const shellOver = (orbiter: Orbiter, span: Span): Shell | undefined =>
  shellOf(orbiter.drift, minutesAt(orbiter, middleOf(span)), halfMinutesOf(span));

/** An element set's arc during a span. */
export const arcOver = (orbiter: Orbiter, span: Span): Arc | undefined =>
  arcOf(orbiter, minutesAt(orbiter, middleOf(span)), halfMinutesOf(span));
