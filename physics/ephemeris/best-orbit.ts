import { predictPasses, type Station, type StationPass } from "../orbit/passes.ts";
import { findSunlitSpans, followOrbit, type StateAt } from "../orbit/sunlight.ts";
import type { Span } from "../time.ts";
import { clipCoverage, type Ephemeris, type EphemerisPoint, interpolateState } from "./ephemeris.ts";

/** What is known of a vehicle's orbit. The ephemeris holds wherever it reaches. */
interface KnownOrbit {
  ephemeris?: Ephemeris;
  /** One state, from a CDM or an element set, that is flown with J2 for the rest of the time. */
  fallback?: EphemerisPoint;
}

/** Undefined if the orbit is known for no part of the span. No pass is promised where it is not known. */
export function predictVehiclePasses(
  stations: Station[],
  orbit: KnownOrbit,
  span: Span,
): StationPass[] | undefined {
  if (!orbit.ephemeris) return orbit.fallback && predictPasses(stations, orbit.fallback, span);
  return searchKnownParts(orbit, span, (stateAt, part) => predictPasses(stations, stateAt, part));
}

/** Undefined if the orbit is known for no part of the span. No sunlight is promised where it is not known. */
export const findVehicleSunlight = (orbit: KnownOrbit, span: Span): Span[] | undefined =>
  searchKnownParts(orbit, span, findSunlitSpans);

function searchKnownParts<Found>(
  { ephemeris, fallback }: KnownOrbit,
  span: Span,
  search: (stateAt: StateAt, part: Span) => Found[],
): Found[] | undefined {
  const flown = fallback && followOrbit(fallback.state, fallback.at);
  const stateAt: StateAt = (at) => {
    const state = (ephemeris && interpolateState(ephemeris, at)) ?? flown?.(at);
    if (!state) throw new Error("An orbit is searched only where it is known");
    return state;
  };
  const parts = flown ? [span] : ephemeris ? clipCoverage(ephemeris, span) : [];
  return parts.length > 0 ? parts.flatMap((part) => search(stateAt, part)) : undefined;
}
