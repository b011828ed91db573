import type { Cdm } from "../formats/cdm/cdm.ts";

interface KnownRadii {
  /** A combined radius that somebody asked for. */
  explicitM?: number;
  /** Our vehicle's own radius, from the fleet. */
  ownM?: number;
  /** A stand-in for one object whose radius nobody gives. */
  assumedM?: number;
}

export interface HardBodyRadius {
  hbrM: number;
  /** A short phrase for a card. */
  source: string;
}

/** The combined radius and where it came from, or undefined when nobody gives one and nothing may be assumed. */
export function hardBodyRadius(cdm: Cdm, ours: 0 | 1, known: KnownRadii): HardBodyRadius | undefined {
  const { explicitM, ownM, assumedM } = known;
  if (explicitM !== undefined) return { hbrM: explicitM, source: "as given" };

  const assumed = share(assumedM, "assumed");
  const fleets = share(ownM, "from the fleet");
  const theirs = share(cdm.objects[ours === 0 ? 1 : 0].radiusM, "from the message");
  if (fleets && theirs) return sum(fleets, theirs);

  if (cdm.hbrM !== undefined) {
    return ownM !== undefined && ownM > cdm.hbrM
      ? { hbrM: ownM, source: "ours from the fleet, which exceeds the message's HBR" }
      : { hbrM: cdm.hbrM, source: "the message's HBR" };
  }

  const own = fleets ?? share(cdm.objects[ours].radiusM, "from the message") ?? assumed;
  const other = theirs ?? assumed;
  return own && other && sum(own, other);
}

interface Share {
  radiusM: number;
  origin: string;
}

const share = (radiusM: number | undefined, origin: string): Share | undefined =>
  radiusM === undefined ? undefined : { radiusM, origin };

function sum(own: Share, other: Share): HardBodyRadius {
  const source =
    own.origin === other.origin
      ? `${own.radiusM} m + ${other.radiusM} m, ${own.origin}`
      : `ours ${own.radiusM} m ${own.origin} + theirs ${other.radiusM} m ${other.origin}`;
  return { hbrM: own.radiusM + other.radiusM, source };
}
