import { availableParallelism } from "node:os";
import type { Orbiter } from "../../physics/screening/orbiter.ts";
import { DAY } from "../../physics/time.ts";
import { assetPath } from "../assets.ts";
import { type SliceRow, type SliceSearch, screenSlice } from "./slice.ts";

/** Work is counted in pairs of objects times days. A thread does this much in under half a second. */
const SLICE_WORK = 2e6;
/** Starting a thread and warming its compiler costs about a second, so each must have several seconds of work. */
const THREAD_WORK = 3e7;
const MAX_THREADS = 8;
/** Enough slices for threads to finish together. */
const MAX_SLICE_OBJECTS = 2000;
const MAX_ROWS = 1_000_000;

/** How many threads pay for themselves on this machine. One means the caller's own. */
export function threadsFor(search: SliceSearch, others: readonly Orbiter[]): number {
  const worthwhile = Math.floor((workPerObject(search) * others.length) / THREAD_WORK);
  return Math.max(1, Math.min(worthwhile, availableParallelism(), MAX_THREADS));
}

/** A wide threshold makes far more work and rows, so its slices are small and it is refused before memory fills. */
function workPerObject({ primaries, span, thresholdM }: SliceSearch): number {
  const width = Math.min(400, Math.max(1, thresholdM / 25_000));
  return (width * primaries.length * (span.to - span.from)) / DAY;
}

/** Screens a catalogue a slice at a time, and reports the share that is done after each. Rows are in time order. */
export async function screenInSlices(
  search: SliceSearch,
  others: readonly Orbiter[],
  threads: number,
  onProgress: (share: number) => void,
): Promise<SliceRow[]> {
  const size = Math.min(MAX_SLICE_OBJECTS, Math.ceil(SLICE_WORK / workPerObject(search)));
  const pool = threads > 1 ? await startPool(threads) : undefined;
  const rows: SliceRow[] = [];
  let [taken, done] = [0, 0];
  const work = async () => {
    while (taken < others.length) {
      const slice = { ...search, others: others.slice(taken, taken + size) };
      taken += size;
      for (const row of pool ? await pool.run(slice) : screenSlice(slice)) rows.push(row);
      if (rows.length > MAX_ROWS) {
        throw new Error(`There are over ${MAX_ROWS} approaches. Lower the threshold or the hours.`);
      }
      done += slice.others.length;
      onProgress(done / others.length);
    }
  };
  await Promise.all(Array.from({ length: threads }, work)).finally(() => pool?.destroy());
  return rows.sort((a, b) => a.tca - b.tca || a.primary - b.primary || a.secondary - b.secondary);
}

async function startPool(threads: number) {
  const { Piscina } = await import("piscina");
  return new Piscina<Parameters<typeof screenSlice>[0], SliceRow[]>({
    filename: assetPath("dist/src/catalog/slice.js"),
    name: "screenSlice",
    minThreads: threads,
    maxThreads: threads,
  });
}
