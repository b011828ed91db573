import type { State } from "../orbit/frames.ts";
import { norm, subtract } from "../orbit/vector.ts";
import { HOUR, type Instant, MINUTE, type Span } from "../time.ts";
import type { Arc } from "./arc.ts";
import { lifetimeIn } from "./lifetime.ts";
import { minimaOf } from "./minima.ts";
import { haveSameElements, minutesAt, type Orbiter, stateAfterEpoch } from "./orbiter.ts";
import { ANY_HEIGHT, type Heights, SGP4_RADIUS_M, shareHeights } from "./shell.ts";
import { staysApart, windowsOf } from "./sieve.ts";
import { arcOver, shellOver, type Track } from "./track.ts";

/** How near an approach must be to count, unless somebody asks for another distance. */
export const DEFAULT_THRESHOLD_M = 5000;

/** Far more than a burn or new data moves an approach, and well short of the next one, half an orbit on. */
export const SAME_APPROACH = 15 * MINUTE;

/** Longer arcs are fewer but looser. The answer does not depend on these, only the time taken. */
const SEGMENT_MS = 8 * HOUR;
const STRETCH_MS = 7 * SEGMENT_MS;

/** A local minimum of the distance between one of our tracks and another object. */
export interface ClosePass<T extends Track = Track> {
  track: T;
  other: Orbiter;
  /** To the millisecond. The states and the miss are for the exact time. */
  tca: Instant;
  missM: number;
  ours: State;
  theirs: State;
}

/** A track with its bounds for each stretch, for each segment of that, and for all of them. */
interface Bounded<T extends Track> extends Heights {
  track: T;
  stretchArcs: (Arc | undefined)[];
  segmentArcs: (Arc | undefined)[][];
}

interface Stretch {
  span: Span;
  segments: Span[];
}

/**
 * Every pass within `thresholdM`, in time order. Bounds on SGP4 rule out nearly every object and time, and SGP4
 * itself decides the rest. An object with a track's own elements is the vehicle, or docked to it, and is skipped.
 */
export function screen<T extends Track>(
  tracks: T[],
  others: readonly Orbiter[],
  thresholdM: number,
): ClosePass<T>[] {
  if (tracks.length === 0) return [];
  const span = {
    from: Math.min(...tracks.map((track) => track.span.from)),
    to: Math.max(...tracks.map((track) => track.span.to)),
  };
  const stretches = divide(span, STRETCH_MS).map((part) => ({
    span: part,
    segments: divide(part, SEGMENT_MS),
  }));
  const fleet = tracks.map((track) => bounded(track, stretches));
  const reach = thresholdM / SGP4_RADIUS_M;
  const passes: ClosePass<T>[] = [];
  for (const other of others) {
    const heights = shellOver(other, span) ?? ANY_HEIGHT;
    const near = fleet.filter(
      (ours) =>
        shareHeights(ours, heights, reach) &&
        !(ours.track.orbiter && haveSameElements(ours.track.orbiter, other)),
    );
    const life = near.length > 0 && lifetimeIn(other, span);
    if (!life) continue;
    for (const { track, window } of suspects(near, other, stretches, reach)) {
      const from = Math.max(window.from, track.span.from, life.from);
      const to = Math.min(window.to, track.span.to, life.to);
      if (from < to) passes.push(...passesIn(track, other, { from, to }, thresholdM));
    }
  }
  return passes.sort((a, b) => a.tca - b.tca || a.other.id - b.other.id);
}

/** Equal parts, each no longer than `mostMs`. */
function divide({ from, to }: Span, mostMs: number): Span[] {
  const count = Math.ceil((to - from) / mostMs);
  const edge = (index: number) => from + ((to - from) * index) / count;
  return Array.from({ length: count }, (_, index) => ({ from: edge(index), to: edge(index + 1) }));
}

function bounded<T extends Track>(track: T, stretches: Stretch[]): Bounded<T> {
  const segmentArcs = stretches.map(({ segments }) => segments.map((segment) => track.arcOver(segment)));
  const heights = segmentArcs.flat().map((arc) => arc ?? ANY_HEIGHT);
  return {
    low: Math.min(...heights.map(({ low }) => low)),
    high: Math.max(...heights.map(({ high }) => high)),
    track,
    stretchArcs: stretches.map((stretch) => track.arcOver(stretch.span)),
    segmentArcs,
  };
}

/**
 * The times at which the bounds cannot keep an object away from each track. Most objects at a vehicle's height are out
 * of step with it for a whole stretch. For the rest, its arc for a segment serves the whole fleet. What that leaves is a
 * minute or so, over which new arcs are ten times tighter and still cheaper than SGP4.
 */
function suspects<T extends Track>(fleet: Bounded<T>[], other: Orbiter, stretches: Stretch[], reach: number) {
  const found: { track: T; window: Span }[] = [];
  stretches.forEach((stretch, stretchIndex) => {
    const loose = arcOver(other, stretch.span);
    const near = fleet.filter(({ stretchArcs }) => {
      const ours = stretchArcs[stretchIndex];
      return !(ours && loose && staysApart(ours, loose, stretch.span, reach));
    });
    if (near.length === 0) return;
    stretch.segments.forEach((segment, index) => {
      const theirs = arcOver(other, segment);
      for (const { track, segmentArcs } of near) {
        for (const rough of windowsOf(segmentArcs[stretchIndex]?.[index], theirs, segment, reach)) {
          for (const window of windowsOf(track.arcOver(rough), arcOver(other, rough), rough, reach)) {
            found.push({ track, window });
          }
        }
      }
    });
  });
  return found;
}

function passesIn<T extends Track>(
  track: T,
  other: Orbiter,
  window: Span,
  thresholdM: number,
): ClosePass<T>[] {
  const theirsAt = (at: Instant) => stateAfterEpoch(other, minutesAt(other, at));
  const separation = (at: Instant) => {
    const [ours, theirs] = [track.stateAt(at), theirsAt(at)];
    return ours && theirs && subtract(theirs.positionM, ours.positionM);
  };
  return minimaOf(separation, window, thresholdM).flatMap((at) => {
    const [ours, theirs] = [track.stateAt(at), theirsAt(at)];
    if (!ours || !theirs) return [];
    const missM = norm(subtract(theirs.positionM, ours.positionM));
    return missM <= thresholdM ? { track, other, tca: Math.round(at), missM, ours, theirs } : [];
  });
}
