import { type Ephemeris, findUncovered } from "../ephemeris/ephemeris.ts";
import type { Conjunction } from "../probability/conjunction.ts";
import type { Instant, Span } from "../time.ts";
import { assumedConjunction } from "./assumed-covariance.ts";
import type { Catalog } from "./catalog.ts";
import { buildEphemerisTracks } from "./ephemeris-track.ts";
import { type ClosePass, DEFAULT_THRESHOLD_M, SAME_APPROACH, screen } from "./screen.ts";
import { coastingTrack, type Track } from "./track.ts";

interface Watched {
  id: number;
  /** Objects that fly with the vehicle on purpose. */
  companions: number[];
  /** The combined radius for any approach. */
  hbrM: number;
  /** It holds wherever it reaches, and the element set serves for the rest of the span. */
  ephemeris?: Ephemeris;
  /** Approaches that an earlier screen found. They are reported however wide they have become, or they would never clear. */
  followed?: { id: number; tca: Instant }[];
}

interface FleetRequest {
  vehicles: Watched[];
  span: Span;
  kp?: number;
}

export interface ScreeningHit {
  primary: number;
  other: { id: number; name: string };
  /** The newer of the two objects' epochs. */
  elementsEpoch: Instant;
  ourEpoch: Instant;
  /** With an assumed covariance. */
  conjunction: Conjunction;
}

interface FleetScreen {
  /** In time order. Two of our own vehicles that meet give one hit each. */
  hits: ScreeningHit[];
  /** Vehicles that neither an ephemeris nor an element set follows through the whole span. */
  missing: number[];
}

/** Further than new elements move an approach. */
const FOLLOWED_TO_M = 1_000_000;

/** The followed approaches of one track that are no longer among the near ones. */
function widened<T extends Track & { vehicle: Watched }>(
  catalog: Catalog,
  track: T,
  near: ClosePass<T>[],
): ClosePass<T>[] {
  return (track.vehicle.followed ?? []).flatMap(({ id, tca }) => {
    const other = catalog.get(id);
    const isSame = (pass: ClosePass<T>) => pass.other === other && Math.abs(pass.tca - tca) <= SAME_APPROACH;
    const span = {
      from: Math.max(track.span.from, tca - SAME_APPROACH),
      to: Math.min(track.span.to, tca + SAME_APPROACH),
    };
    if (!other || span.from >= span.to || near.some((pass) => pass.track === track && isSame(pass)))
      return [];
    return screen([{ ...track, span }], [other], FOLLOWED_TO_M)
      .sort((a, b) => a.missM - b.missM)
      .slice(0, 1);
  });
}

/** Every approach within 5 km of any vehicle of a fleet, and those that it follows. */
export function screenFleet(catalog: Catalog, { vehicles, span, kp }: FleetRequest): FleetScreen {
  const tracks = vehicles.flatMap((vehicle) =>
    buildTracks(catalog, vehicle, span).map((track) => ({ ...track, vehicle })),
  );
  const near = screen(tracks, catalog.objects, DEFAULT_THRESHOLD_M);
  const hits = [...near, ...tracks.flatMap((track) => widened(catalog, track, near))]
    .sort((a, b) => a.tca - b.tca)
    .filter(({ track, other }) => !track.vehicle.companions.includes(other.id))
    .map((pass) => ({
      primary: pass.track.vehicle.id,
      other: { id: pass.other.id, name: pass.other.name },
      elementsEpoch: Math.round(Math.max(pass.track.epoch, pass.other.epoch)),
      ourEpoch: Math.round(pass.track.epoch),
      conjunction: assumedConjunction(pass, pass.track.vehicle.hbrM, kp),
    }));
  const isMissing = (vehicle: Watched) =>
    findUncovered(
      tracks.flatMap((track) => (track.vehicle === vehicle ? track.span : [])),
      span,
    ).length > 0;
  return { hits, missing: vehicles.filter(isMissing).map(({ id }) => id) };
}

function buildTracks(catalog: Catalog, { id, ephemeris }: Watched, span: Span): Track[] {
  const orbiter = catalog.get(id);
  const own = ephemeris ? buildEphemerisTracks(ephemeris, span, orbiter) : [];
  const rest = findUncovered(
    own.map((track) => track.span),
    span,
  );
  return [...own, ...rest.flatMap((part) => (orbiter && coastingTrack(orbiter, part)) ?? [])];
}
