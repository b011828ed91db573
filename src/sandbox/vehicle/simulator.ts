import type { Series } from "../../../physics/telemetry/series.ts";
import { DAY, type Instant, MINUTE, SECOND, type Span } from "../../../physics/time.ts";
import type { TelemetrySample } from "../../../policy/incident/inputs.ts";
import { noiseOf } from "./noise.ts";
import { type OnBoard, type Sensor, settingOf, stateOnBoard, type Uplinked } from "./on-board.ts";
import { sensorsOf } from "./sensors.ts";
import { during, type Truth } from "./truth.ts";

export type { Uplinked };

/** Not a whole minute: real samples do not fall on the same points of every orbit. */
const SAMPLE_EVERY = 59 * SECOND;

/** A scenario's channel: straight lines between its points, and steady outside them. */
function channelSensor(truth: Truth, points: Truth["channels"][string]): Sensor {
  return {
    read(_, at) {
      const minute = (at - truth.startsAt) / MINUTE;
      const before = points.findLast(({ atMin }) => atMin <= minute);
      const after = points.find(({ atMin }) => atMin > minute);
      if (!before || !after) return (before ?? after)?.value ?? 0;
      const share = (minute - before.atMin) / (after.atMin - before.atMin);
      return before.value + share * (after.value - before.value);
    },
  };
}

/** Until its step takes effect, a reading that only that step's evidence names is one that does not satisfy it. */
const evidenceSensors = (commands: Uplinked[]): [string, Sensor][] =>
  commands.toReversed().flatMap(({ sets }) => (sets ? [[sets.field, { read: () => sets.before ?? 0 }]] : []));

/** Where two sensors have one name, the later one counts. */
const allSensors = (truth: Truth, commands: Uplinked[]): Map<string, Sensor> =>
  new Map([
    ...evidenceSensors(commands),
    ...Object.entries(sensorsOf(truth)),
    ...Object.entries(truth.channels).map(([name, points]) => [name, channelSensor(truth, points)] as const),
  ]);

/** A field reads as a step last set it, or else as its sensor does. */
function readerOf(truth: Truth, field: string, sensor: Sensor) {
  const noise = noiseOf(truth.seed, `${truth.vehicle.name}/${field}`);
  const sigma = (sensor.sigma ?? 0) * truth.noise;
  return (board: OnBoard, at: Instant): number =>
    settingOf(board, field, at)?.value ?? sensor.read(board, at) + (sigma && sigma * noise(at));
}

/** Every reading at one time, given the commands sent so far. */
export function telemetry(truth: Truth, commands: Uplinked[], at: Instant): TelemetrySample {
  const board = stateOnBoard(truth, commands)(at);
  const values = [...allSensors(truth, commands)].map(([field, sensor]) => [
    field,
    readerOf(truth, field, sensor)(board, at),
  ]);
  return { generatedAt: at, values: Object.fromEntries(values) };
}

/** One field's samples: about one a minute, or every ten minutes over a span of days, and one at the span's very end. */
export function history(truth: Truth, commands: Uplinked[], field: string, { from, to }: Span): Series {
  const sensor = allSensors(truth, commands).get(field);
  if (!sensor) return [];
  const boardAt = stateOnBoard(truth, commands);
  const read = readerOf(truth, field, sensor);
  const step = to - from > 2 * DAY ? 10 * MINUTE : SAMPLE_EVERY;
  const times: Instant[] = [];
  for (let at = Math.ceil(from / step) * step; at < to; at += step) times.push(at);
  return [...times, to]
    .filter((at) => !during(truth, truth.dropouts, at))
    .map((at) => ({ at, value: read(boardAt(at), at) }));
}
