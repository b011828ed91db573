import { join } from "node:path";
import { z } from "zod";
import { parseCcsdsTime } from "../../physics/formats/ccsds-time.ts";
import { HOUR, type Instant } from "../../physics/time.ts";
import { download } from "./download.ts";
import type { Feed } from "./feed.ts";
import { openSavedValue, parseJsonAs } from "./json.ts";

const ADDRESS = "https://services.swpc.noaa.gov/products/noaa-planetary-k-index.json";
const MAX_MB = 1;
/** A reading is dated from the start of its three hours, so the newest is often six hours old. */
const FRESH_FOR = 12 * HOUR;

const reading = z.object({ at: z.number(), kp: z.number().min(0).max(9) });

/** Until April 2026 the file was a header row and rows of strings. Since then it is objects with numbers. */
const asObjects = z
  .array(z.array(z.unknown()))
  .transform(([names = [], ...rows]) =>
    rows.map((cells) => Object.fromEntries(names.map((name, column) => [name, cells[column]]))),
  );

const decimal = z.string().regex(z.regexes.number).transform(Number);

const readings = z.union([asObjects, z.array(z.unknown())]).pipe(
  z.array(
    z
      .object({ time_tag: z.string(), Kp: z.union([z.number(), decimal]).nullable() })
      .transform(({ time_tag, Kp }) => (Kp === null ? null : { at: parseCcsdsTime(time_tag), kp: Kp }))
      .pipe(reading.nullable()),
  ),
);

/** The planetary K index, as observed. */
export function noaaKp(dir: string) {
  const kept = openSavedValue(join(dir, "kp.json"), reading);
  const feed: Feed = {
    name: "NOAA Kp",
    provider: "NOAA",
    everyMs: HOUR,
    staleAfterMs: FRESH_FOR,
    async fetch(now) {
      const newest = parseJsonAs(readings, (await download(ADDRESS, MAX_MB)).text)
        ?.flatMap((each) => (each && each.at <= now ? each : []))
        .sort((a, b) => a.at - b.at)
        .at(-1);
      if (!newest) throw new Error("the reply is not a table of Kp readings");
      kept.set(newest);
      return newest.at;
    },
  };
  function kpAt(now: Instant): number | undefined {
    const newest = kept.get();
    return newest && now - newest.at < FRESH_FOR ? newest.kp : undefined;
  }
  return { feed, kpAt };
}
