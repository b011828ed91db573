import { json2satrec, sgp4 } from "satellite.js";
import type { ElementSet } from "../../../physics/formats/element-set.ts";
import { type Instant, MINUTE, SECOND, type Span } from "../../../physics/time.ts";
import { ommOf } from "../../catalog-builder.ts";

const STEP_MS = 10 * SECOND;

/** Metres. */
type Path = (at: Instant) => readonly number[] | undefined;

/** An element set straight through satellite.js. */
export function pathOf(set: ElementSet): Path {
  const blanks = { OBJECT_ID: "", ELEMENT_SET_NO: 0, MEAN_MOTION_DOT: 0, MEAN_MOTION_DDOT: 0 };
  const record = json2satrec({ ...ommOf(set), ...blanks });
  return (at) => {
    const position = sgp4(record, (at - set.epoch) / MINUTE)?.position;
    return position && [position.x * 1000, position.y * 1000, position.z * 1000];
  };
}

/** A path with its position every 10 s, up to SGP4's first failure. */
export function sampled(path: Path, { from, to }: Span) {
  const positions = [];
  for (let at = from - STEP_MS; at < to + 2 * STEP_MS; at += STEP_MS) {
    const position = path(at);
    if (!position) break;
    positions.push(position);
  }
  return { path, positions };
}

type Sampled = ReturnType<typeof sampled>;

const distance = (a?: readonly number[], b?: readonly number[]): number =>
  a && b ? Math.sqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2 + (a[2] - b[2]) ** 2) : Number.NaN;

/** Every sampled minimum of the distance, refined by ternary search. It uses no bound but a top speed. */
export function bruteForce(ours: Sampled, theirs: Sampled, span: Span, thresholdM: number) {
  const distances = ours.positions.map((position, index) => distance(position, theirs.positions[index]));
  const distanceAt = (at: Instant) => distance(ours.path(at), theirs.path(at));
  const found: { tca: Instant; missM: number }[] = [];
  distances.forEach((here, index) => {
    if (!(here < distances[index - 1] && here <= distances[index + 1] && here < thresholdM + 250_000)) return;
    let [early, late] = [span.from + (index - 2) * STEP_MS, span.from + index * STEP_MS];
    while (late - early > 0.01) {
      const third = (late - early) / 3;
      if (distanceAt(early + third) < distanceAt(late - third)) late -= third;
      else early += third;
    }
    const missM = distanceAt(early);
    if (missM <= thresholdM && early >= span.from && early <= span.to) found.push({ tca: early, missM });
  });
  return found;
}
