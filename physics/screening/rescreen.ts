import { type Manoeuvre, manoeuvreSpan } from "../avoidance/burn.ts";
import { coverageOf, type Ephemeris } from "../ephemeris/ephemeris.ts";
import { addBurns } from "../ephemeris/with-burns.ts";
import { DAY, type Instant, MINUTE } from "../time.ts";
import { assumedPc } from "./assumed-covariance.ts";
import { burnedTracks } from "./burned-track.ts";
import { type Catalog, medianEpoch } from "./catalog.ts";
import { buildEphemerisTracks } from "./ephemeris-track.ts";
import type { Orbiter } from "./orbiter.ts";
import { type ClosePass, DEFAULT_THRESHOLD_M, SAME_APPROACH, screen } from "./screen.ts";
import type { Track } from "./track.ts";

const HORIZON_MS = 7 * DAY;
const EPHEMERIS_STEP_MS = 4 * MINUTE;

export interface RescreenRequest {
  ourId: number;
  /** Approaches that CDMs already cover. Other passes of the same objects still count. */
  except: { id: number; tca: Instant }[];
  /** Objects that fly with the vehicle on purpose. */
  companions: number[];
  /** The combined radius for any approach. */
  hbrM: number;
  now: Instant;
  kp?: number;
  /** Element sets older than this cannot clear a burn. */
  freshDays: number;
  /** Our last burn: an element set from before it describes an orbit that we have left. */
  ourEpochAfter?: Instant;
  /** Our own ephemeris, if it is current. The element set serves from where it stops. */
  ephemeris?: Ephemeris;
}

export interface ScreenedApproach {
  id: number;
  name: string;
  tca: Instant;
  missM: number;
  /** From an assumed covariance. */
  pc: number;
}

/** What a re-screen could not allow for. */
export interface RescreenGaps {
  /** How many objects are missing from the catalogue because their entries are damaged. */
  damagedEntries?: number;
  /** The assumed covariances are those of quiet space weather. */
  kpUnknown?: true;
}

export type Rescreen =
  /** `reason` is a phrase that can follow "not re-screened: ". */
  | { status: "not_screened"; reason: string }
  /** In the order of the manoeuvres, each in time order. */
  | ({ status: "screened"; byManoeuvre: ScreenedApproach[][] } & RescreenGaps);

/** For each manoeuvre, every approach within 5 km from its start until 7 days after its end. */
export function rescreen(catalog: Catalog, request: RescreenRequest, manoeuvres: Manoeuvre[]): Rescreen {
  const { ourId, companions, except } = request;
  const others = catalog.objects.filter(({ id }) => id !== ourId && !companions.includes(id));
  const flights = whyCatalogStale(others, request) ?? flyManoeuvres(catalog.get(ourId), request, manoeuvres);
  if (typeof flights === "string") return { status: "not_screened", reason: flights };

  const isCovered = ({ other, tca }: ClosePass) =>
    except.some((known) => known.id === other.id && Math.abs(known.tca - tca) < SAME_APPROACH);
  const passes = screen(flights.flat(), others, DEFAULT_THRESHOLD_M).filter((pass) => !isCovered(pass));
  const byManoeuvre = flights.map((tracks) =>
    passes.filter((pass) => tracks.includes(pass.track)).map((pass) => approachOf(pass, request)),
  );
  return { status: "screened", byManoeuvre, ...findGaps(catalog, request) };
}

function findGaps({ leftOut, get }: Catalog, { ourId, companions, kp }: RescreenRequest): RescreenGaps {
  const missing = leftOut.filter(
    ({ id }) => id === undefined || !(get(id) || id === ourId || companions.includes(id)),
  );
  const damagedEntries = new Set(missing.map((entry) => entry.id ?? entry)).size;
  return { ...(damagedEntries > 0 && { damagedEntries }), ...(kp === undefined && { kpUnknown: true }) };
}

/** The tracks of each manoeuvre, or why our orbit is not known for long enough. */
function flyManoeuvres(
  ours: Orbiter | undefined,
  request: RescreenRequest,
  manoeuvres: Manoeuvre[],
): Track[][] | string {
  const { ephemeris } = request;
  const flights = manoeuvres.map((burns) => {
    const own = ephemeris ? flyOnEphemeris(ephemeris, burns, ours) : [];
    return {
      own,
      rest: { from: own.at(-1)?.span.to ?? burns[0].startAt, to: manoeuvreSpan(burns).to + HORIZON_MS },
    };
  });
  if (ephemeris && flights.every(({ rest }) => rest.from >= rest.to)) return flights.map(({ own }) => own);

  const onElements = flyOnElements(ours, request, manoeuvres);
  if (typeof onElements === "string")
    return ephemeris ? `our ephemeris does not cover 7 days from the burn, and ${onElements}` : onElements;
  return flights.map(({ own, rest }, index) => {
    const track = onElements[index];
    return track && rest.from < rest.to ? [...own, { ...track, span: rest }] : own;
  });
}

function flyOnEphemeris(ephemeris: Ephemeris, burns: Manoeuvre, ours: Orbiter | undefined): Track[] {
  const { from, to } = manoeuvreSpan(burns);
  const covered = coverageOf(ephemeris).find((part) => part.from <= from && to + 1 < part.to);
  if (!covered) return [];
  const span = { from, to: Math.min(Math.floor(covered.to), to + HORIZON_MS) };
  return buildEphemerisTracks(
    addBurns(ephemeris, { burns: [...burns], span, stepMs: EPHEMERIS_STEP_MS }),
    span,
    ours,
  );
}

function flyOnElements(
  ours: Orbiter | undefined,
  request: RescreenRequest,
  manoeuvres: Manoeuvre[],
): Track[] | string {
  const { ourId, ourEpochAfter = -Infinity } = request;
  if (!ours) return `our vehicle (${ourId}) is not in the catalogue`;
  const age = describeStaleAge(ours.epoch, request);
  if (age) return `our element set is ${age}`;
  if (ours.epoch <= ourEpochAfter) return "our element set predates our last burn";
  return burnedTracks(ours, manoeuvres, HORIZON_MS) ?? "our element set decays within 7 days of the burn";
}

function whyCatalogStale(others: Orbiter[], request: RescreenRequest): string | undefined {
  const bulkEpoch = medianEpoch(others);
  if (bulkEpoch === undefined) return "the catalogue holds no other objects";
  const age = describeStaleAge(bulkEpoch, request);
  return age && `the catalogue is ${age}`;
}

/** Undefined for an epoch that is fresh. */
function describeStaleAge(epoch: Instant, { now, freshDays }: RescreenRequest): string | undefined {
  const days = Math.abs(now - epoch) / DAY;
  return days > freshDays ? `${days.toFixed(1)} days ${epoch < now ? "old" : "ahead"}` : undefined;
}

function approachOf(pass: ClosePass, { hbrM, kp }: RescreenRequest): ScreenedApproach {
  const { other, tca, missM } = pass;
  return { id: other.id, name: other.name, tca, missM, pc: assumedPc(pass, hbrM, kp) };
}
