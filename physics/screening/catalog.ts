import type { ElementFile, ElementSet, LeftOut } from "../formats/element-set.ts";
import type { State } from "../orbit/frames.ts";
import type { Instant } from "../time.ts";
import { lifetimeIn } from "./lifetime.ts";
import { minutesAt, type Orbiter, orbiterOf, stateAfterEpoch } from "./orbiter.ts";

/** The newest usable element set of every object. */
export interface Catalog {
  readonly size: number;
  readonly objects: readonly Orbiter[];
  /** The entries that could not be used, each with its reason. */
  readonly leftOut: readonly LeftOut[];
  get(id: number): Orbiter | undefined;
  /** In TEME. Undefined if the object is unknown, or has decayed by then. */
  stateAt(id: number, at: Instant): State | undefined;
}

/** One catalogue from the entries of any number of files. An object without a name is called "Object 12345". */
export function catalogOf(...files: ElementFile[]): Catalog {
  const byId = new Map<number, Orbiter>();
  const leftOut = files.flatMap((file) => file.leftOut);
  for (const set of newestOf(files.flatMap((file) => file.sets))) {
    const orbiter = orbiterOf(set);
    if (orbiter) byId.set(set.id, orbiter);
    else leftOut.push({ id: set.id, where: "its newest set", reason: "SGP4 fails at its epoch" });
  }
  return {
    size: byId.size,
    objects: [...byId.values()],
    leftOut,
    get: (id) => byId.get(id),
    stateAt(id, at) {
      const orbiter = byId.get(id);
      const exists = orbiter && lifetimeIn(orbiter, { from: at, to: at });
      return exists && stateAfterEpoch(orbiter, minutesAt(orbiter, at));
    },
  };
}

/** The epoch that half of the objects are newer than. */
export function medianEpoch(objects: readonly Orbiter[]): Instant | undefined {
  return new Float64Array(objects.map(({ epoch }) => epoch)).sort()[(objects.length - 1) >> 1];
}

/** A newer set without a name keeps the name of an older one. */
function newestOf(sets: ElementSet[]): ElementSet[] {
  const newest = new Map<number, ElementSet>();
  for (const set of sets) {
    const rival = newest.get(set.id) ?? set;
    const newer = rival.epoch > set.epoch ? rival : set;
    newest.set(set.id, newer.name ? newer : { ...newer, name: rival.name || set.name });
  }
  return Array.from(newest.values(), (set) => (set.name ? set : { ...set, name: `Object ${set.id}` }));
}
