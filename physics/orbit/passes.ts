import { DAY, type Instant, SECOND, type Span } from "../time.ts";
import { EARTH_RADIUS_M, fromInertial, type State } from "./frames.ts";
import { propagate, secondsPerRadian } from "./propagate.ts";
import type { StateAt } from "./sunlight.ts";
import { dot, norm, subtract, type Vector } from "./vector.ts";

/** A ground station, in WGS 84 coordinates. */
export interface Station {
  name: string;
  latitudeDeg: number;
  longitudeDeg: number;
  altitudeM: number;
  minElevationDeg: number;
}

/** Unbroken contact. When stations hand over, `station` lists them in order, with commas. */
export type StationPass = Span & { station: string };

/** The vehicle's inertial state at one moment. */
interface Orbit {
  at: Instant;
  state: State;
  /** Where it is at other times. Without this, the state is flown. */
  stateAt?: StateAt;
}

interface Fix extends Orbit {
  earthFixed: State;
}

/** How a station sees the vehicle. */
interface View {
  isVisible(fix: Fix): boolean;
  isClimbing(fix: Fix): boolean;
}

const DEGREE = Math.PI / 180;
/** Of the WGS 84 ellipsoid. */
const ECCENTRICITY_SQUARED = 6.69437999014e-3;
/** Short enough that the elevation turns at most once between two fixes. */
const STEP_RAD = 0.2;
const MAX_STEP_S = 900;
/** Beyond this, drag alone can move a low orbit's passes by more than their length. */
const MAX_REACH = 30 * DAY;

/**
 * The passes within a span, in order, each from its first whole second above the mask to its last.
 * An orbit given as one state is flown with J2 and no drag. More than 30 days from that state, no pass is promised.
 */
export function predictPasses(stations: Station[], given: Orbit | StateAt, span: Span): StationPass[] {
  const orbit =
    typeof given === "function" ? { at: span.from, state: given(span.from), stateAt: given } : given;
  const from = Math.ceil(Math.max(span.from, orbit.at - MAX_REACH) / SECOND) * SECOND;
  const to = Math.floor(Math.min(span.to, orbit.at + MAX_REACH) / SECOND) * SECOND;
  if (stations.length === 0 || !(from < to)) return [];
  const track = trackOver(orbit, { from, to });
  return mergeOverlaps(
    stations.flatMap((station) =>
      contacts(viewFrom(station), track).map((contact) => ({ ...contact, station: station.name })),
    ),
  );
}

function fixAt(orbit: Orbit, at: Instant): Fix {
  const state = orbit.stateAt?.(at) ?? propagate(orbit.state, (at - orbit.at) / SECOND);
  return { at, state, stateAt: orbit.stateAt, earthFixed: fromInertial("ITRF", at)(state) };
}

function trackOver(orbit: Orbit, { from, to }: Span): Fix[] {
  let fix = fixAt(orbit, from);
  const track = [fix];
  while (fix.at < to) {
    const stepS = Math.ceil(Math.min(STEP_RAD * secondsPerRadian(fix.state), MAX_STEP_S));
    fix = fixAt(fix, Math.min(fix.at + stepS * SECOND, to));
    track.push(fix);
  }
  return track;
}

function viewFrom({ latitudeDeg, longitudeDeg, altitudeM, minElevationDeg }: Station): View {
  const [sin, cos] = [Math.sin(latitudeDeg * DEGREE), Math.cos(latitudeDeg * DEGREE)];
  const up: Vector = [cos * Math.cos(longitudeDeg * DEGREE), cos * Math.sin(longitudeDeg * DEGREE), sin];
  const normalM = EARTH_RADIUS_M / Math.sqrt(1 - ECCENTRICITY_SQUARED * sin ** 2);
  const siteM: Vector = [
    (normalM + altitudeM) * up[0],
    (normalM + altitudeM) * up[1],
    (normalM * (1 - ECCENTRICITY_SQUARED) + altitudeM) * up[2],
  ];
  const leastSine = Math.sin(minElevationDeg * DEGREE);
  return {
    isVisible({ earthFixed }) {
      const sightM = subtract(earthFixed.positionM, siteM);
      return dot(sightM, up) >= leastSine * norm(sightM);
    },
    isClimbing({ earthFixed: { positionM, velocityMps } }) {
      const sightM = subtract(positionM, siteM);
      return dot(velocityMps, up) * dot(sightM, sightM) > dot(sightM, up) * dot(sightM, velocityMps);
    },
  };
}

/** The turns of the elevation are found first, so that a pass which only grazes the mask is not stepped over. */
function contacts({ isVisible, isClimbing }: View, track: Fix[]): Span[] {
  const spans: Span[] = [];
  let open: Span | undefined;
  for (const fix of withChanges(withChanges(track, isClimbing), isVisible)) {
    if (!isVisible(fix)) open = undefined;
    else if (open) open.to = fix.at;
    else {
      open = { from: fix.at, to: fix.at };
      spans.push(open);
    }
  }
  return spans.filter(({ from, to }) => from < to);
}

/** The track, with the seconds on both sides of each change in a test's answer added. */
const withChanges = (track: Fix[], test: (fix: Fix) => boolean): Fix[] =>
  track.flatMap((fix, index) => {
    const next = track[index + 1];
    return next && test(fix) !== test(next) ? [fix, ...bisect(fix, next, test)] : fix;
  });

function bisect(before: Fix, after: Fix, test: (fix: Fix) => boolean): [Fix, Fix] {
  if (after.at - before.at <= SECOND) return [before, after];
  const middle = fixAt(before, before.at + Math.floor((after.at - before.at) / (2 * SECOND)) * SECOND);
  return test(middle) === test(before) ? bisect(middle, after, test) : bisect(before, middle, test);
}

function mergeOverlaps(passes: StationPass[]): StationPass[] {
  const chains: (Span & { names: Set<string> })[] = [];
  for (const { from, to, station } of passes.toSorted((a, b) => a.from - b.from)) {
    const last = chains.at(-1);
    if (last && from <= last.to) {
      last.to = Math.max(last.to, to);
      last.names.add(station);
    } else chains.push({ from, to, names: new Set([station]) });
  }
  return chains.map(({ from, to, names }) => ({ from, to, station: [...names].join(", ") }));
}
