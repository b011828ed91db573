import type { Series } from "../../../physics/telemetry/series.ts";
import { DAY, type Instant, MINUTE, SECOND, type Span } from "../../../physics/time.ts";
import type { TelemetrySample } from "../../../policy/incident/inputs.ts";
import { noiseOf } from "./noise.ts";
import { settingOf, stateOnBoard, type Uplinked } from "./on-board.ts";
import { sensorsOf } from "./sensors.ts";
import { during, type Truth } from "./truth.ts";

export type { Uplinked };

/** Not a whole minute: real samples do not fall on the same points of every orbit. */
const SAMPLE_EVERY = 59 * SECOND;

/** A field that no sensor models reads as the last procedure set it, and zero until then. */
function reader(truth: Truth, commands: Uplinked[], field: string): (at: Instant) => number {
  const board = stateOnBoard(truth, commands);
  const sensors = new Map(Object.entries(sensorsOf(truth)));
  const sensor = sensors.get(field);
  if (!sensor) return (at) => settingOf(board(at), field, at)?.value ?? 0;
  const noise = noiseOf(truth.seed, `${truth.vehicle.name}/${field}`);
  const sigma = (sensor.sigma ?? 0) * truth.noise;
  return (at) => sensor.read(board(at), at) + (sigma && sigma * noise(at));
}

/** Every reading at one time, given the commands sent so far. */
export function telemetry(truth: Truth, commands: Uplinked[], at: Instant): TelemetrySample {
  const fields = [...Object.keys(sensorsOf(truth)), ...commands.flatMap(({ sets }) => sets?.field ?? [])];
  const values = Object.fromEntries(fields.map((field) => [field, reader(truth, commands, field)(at)]));
  return { generatedAt: at, values };
}

/** One field's samples: about one a minute, or every ten minutes over a span of days, and one at the span's very end. */
export function history(truth: Truth, commands: Uplinked[], field: string, { from, to }: Span): Series {
  const read = reader(truth, commands, field);
  const step = to - from > 2 * DAY ? 10 * MINUTE : SAMPLE_EVERY;
  const times: Instant[] = [];
  for (let at = Math.ceil(from / step) * step; at < to; at += step) times.push(at);
  return [...times, to]
    .filter((at) => !during(truth, truth.dropouts, at))
    .map((at) => ({ at, value: read(at) }));
}
