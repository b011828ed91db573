import type { OemText } from "../../handlers/ports/ephemerides.ts";
import type { Ephemeris } from "../../physics/ephemeris/ephemeris.ts";
import { readOem } from "../../physics/formats/oem/read.ts";

/** How much OEM text a thread keeps read: a dozen vehicles with a week of covariance each. */
const MAX_CHARACTERS = 80_000_000;

/** The least recently used comes first. */
const cache = new Map<string, { characters: number; ephemeris: Ephemeris }>();

/** Throws `OemError`. */
export function readCachedOem({ digest, text }: OemText): Ephemeris {
  const entry = cache.get(digest) ?? { characters: text.length, ephemeris: readOem(text) };
  cache.delete(digest);
  let total = [...cache.values()].reduce((sum, { characters }) => sum + characters, entry.characters);
  for (const [oldest, { characters }] of cache) {
    if (total <= MAX_CHARACTERS) break;
    cache.delete(oldest);
    total -= characters;
  }
  cache.set(digest, entry);
  return entry.ephemeris;
}
