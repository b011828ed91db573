import type { Manoeuvre } from "../avoidance/burn.ts";
import { DAY, type Instant } from "../time.ts";
import { assumedPc } from "./assumed-covariance.ts";
import { burnedTracks } from "./burned-track.ts";
import { type Catalog, medianEpoch } from "./catalog.ts";
import type { Orbiter } from "./orbiter.ts";
import { type ClosePass, DEFAULT_THRESHOLD_M, SAME_APPROACH, screen } from "./screen.ts";

const HORIZON_MS = 7 * DAY;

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
}

export interface ScreenedApproach {
  id: number;
  name: string;
  tca: Instant;
  missM: number;
  /** From an assumed covariance. */
  pc: number;
}

export type Rescreen =
  /** `reason` is a phrase that can follow "not re-screened: ". */
  | { status: "not_screened"; reason: string }
  /** In the order of the manoeuvres, each in time order. */
  | { status: "screened"; byManoeuvre: ScreenedApproach[][] };

/** For each manoeuvre, every approach within 5 km from its start until 7 days after its end. */
export function rescreen(catalog: Catalog, request: RescreenRequest, manoeuvres: Manoeuvre[]): Rescreen {
  const { ourId, companions, except } = request;
  const ours = catalog.get(ourId);
  if (!ours) return notScreened(`our vehicle (${ourId}) is not in the catalogue`);
  const others = catalog.objects.filter(({ id }) => id !== ourId && !companions.includes(id));
  const stale = staleness(ours, others, request);
  if (stale) return notScreened(stale);

  const tracks = burnedTracks(ours, manoeuvres, HORIZON_MS);
  if (!tracks) return notScreened("our element set decays within 7 days of the burn");

  const isCovered = ({ other, tca }: ClosePass) =>
    except.some((known) => known.id === other.id && Math.abs(known.tca - tca) < SAME_APPROACH);
  const passes = screen(tracks, others, DEFAULT_THRESHOLD_M).filter((pass) => !isCovered(pass));
  const byManoeuvre = tracks.map((track) =>
    passes.filter((pass) => pass.track === track).map((pass) => approachOf(pass, request)),
  );
  return { status: "screened", byManoeuvre };
}

const notScreened = (reason: string): Rescreen => ({ status: "not_screened", reason });

function staleness(ours: Orbiter, others: Orbiter[], request: RescreenRequest): string | undefined {
  const { now, freshDays, ourEpochAfter = -Infinity } = request;
  const bulkEpoch = medianEpoch(others);
  if (bulkEpoch === undefined) return "the catalogue holds no other objects";
  const isStale = (epoch: Instant) => Math.abs(now - epoch) > freshDays * DAY;
  const age = (epoch: Instant) =>
    `${(Math.abs(now - epoch) / DAY).toFixed(1)} days ${epoch < now ? "old" : "ahead"}`;
  if (isStale(bulkEpoch)) return `the catalogue is ${age(bulkEpoch)}`;
  if (isStale(ours.epoch)) return `our element set is ${age(ours.epoch)}`;
  return ours.epoch <= ourEpochAfter ? "our element set predates our last burn" : undefined;
}

function approachOf(pass: ClosePass, { hbrM, kp }: RescreenRequest): ScreenedApproach {
  const { other, tca, missM } = pass;
  return { id: other.id, name: other.name, tca, missM, pc: assumedPc(pass, hbrM, kp) };
}
