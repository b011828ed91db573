import { norm, subtract } from "../../physics/orbit/vector.ts";
import type { Orbiter } from "../../physics/screening/orbiter.ts";
import { screen } from "../../physics/screening/screen.ts";
import { coastingTrack, type Track } from "../../physics/screening/track.ts";
import type { Instant, Span } from "../../physics/time.ts";

export interface SliceSearch {
  primaries: Orbiter[];
  span: Span;
  thresholdM: number;
}

export interface SliceRow {
  primary: number;
  secondary: number;
  tca: Instant;
  missM: number;
  relativeSpeedMps: number;
}

/** Screens part of a catalogue. It takes and gives plain data, so that a worker thread can run it. */
export function screenSlice({
  primaries,
  span,
  thresholdM,
  others,
}: SliceSearch & { others: Orbiter[] }): SliceRow[] {
  const tracks = primaries.flatMap((primary) => {
    const track = coastingTrack(primary, span);
    return track ? { ...track, id: primary.id } : [];
  });
  return screenTracks(tracks, others, thresholdM);
}

/** The rows for tracks that each know their vehicle's catalogue number. */
export function screenTracks(
  tracks: (Track & { id: number })[],
  others: readonly Orbiter[],
  thresholdM: number,
): SliceRow[] {
  return screen(tracks, others, thresholdM).map(({ track, other, tca, missM, ours, theirs }) => ({
    primary: track.id,
    secondary: other.id,
    tca,
    missM,
    relativeSpeedMps: norm(subtract(theirs.velocityMps, ours.velocityMps)),
  }));
}
