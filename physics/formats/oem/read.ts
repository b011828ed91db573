import {
  type Ephemeris,
  type EphemerisSegment,
  interpolateInSegment,
  type TimedCovariance,
} from "../../ephemeris/ephemeris.ts";
import { type Instant, iso, SECOND, without } from "../../time.ts";
import { quoted } from "../text.ts";
import { COVARIANCE_TERMS, OemError, type OemField, type OemRecord, type RawOemSegment } from "./fields.ts";
import { splitOemKvn } from "./kvn.ts";
import { parseOemFrame, parseOemTime, turnCovarianceToRtn } from "./reference-systems.ts";
import { addSlips, measureStepRad, type NumberedPoint, refuseBrokenOrbit, splitIntoRuns } from "./states.ts";
import { splitOemXml } from "./xml.ts";

/** Two weeks at a state a minute, each with its covariance, are 12 MB as KVN and 35 MB as XML. */
export const MAX_OEM_BYTES = 50_000_000;
const MAX_STATES = 300_000;
const MAX_SEGMENTS = 2000;
/** Ten minutes in a low orbit. Beyond it, interpolation is wrong by more than metres. */
const COARSE_RAD = 0.7;

/** Reads a CCSDS Orbit Ephemeris Message (502.0-B, versions 1 to 3) in KVN or XML. Throws `OemError`. */
export function readOem(text: string): Ephemeris {
  const { header, segments } = text.trimStart().startsWith("<") ? splitOemXml(text) : splitOemKvn(text);
  const [first] = segments;
  if (!header.has("CCSDS_OEM_VERS")) throw new OemError("this is not an OEM: it has no CCSDS_OEM_VERS");
  if (!first) throw new OemError("the OEM has no segment");
  if (segments.length > MAX_SEGMENTS) throw new OemError(`more than the limit of ${MAX_SEGMENTS} segments`);
  if (segments.reduce((sum, { states }) => sum + states.length, 0) > MAX_STATES)
    throw new OemError(`more than the limit of ${MAX_STATES} states`);
  const created = header.get("CREATION_DATE");
  if (!created) throw new OemError("CREATION_DATE is missing, so the age of the ephemeris is unknown");

  const objectId = requireKeyword(first, "OBJECT_ID").value;
  const stranger = segments
    .map((one) => requireKeyword(one, "OBJECT_ID"))
    .find((id) => id.value !== objectId);
  if (stranger) throw new OemError("this segment is about another object; give one vehicle", stranger.line);

  const caveats = new Set<string>();
  const read = segments.map((segment) => readSegment(segment, caveats));
  refuseBrokenOrbit(read.flatMap(({ runs }) => runs));
  const usable = joinSegments(read.flatMap(({ usable }) => usable));
  if (usable.length === 0)
    throw new OemError(
      "the OEM has no two usable states that are near enough in time to interpolate between",
    );
  return {
    objectName: first.metadata.get("OBJECT_NAME")?.value ?? objectId,
    objectId,
    createdAt: Math.round(parseOemTime(created)),
    frame: requireKeyword(first, "REF_FRAME").value.toUpperCase(),
    segments: usable,
    caveats: [...caveats].slice(0, 5),
  };
}

function requireKeyword({ metadata, line }: RawOemSegment, key: string): OemField {
  const field = metadata.get(key);
  if (!field) throw new OemError(`the segment has no ${key}`, line);
  return field;
}

/** A segment of the file gives several where its states break off. */
function readSegment(raw: RawOemSegment, caveats: Set<string>) {
  const centre = requireKeyword(raw, "CENTER_NAME");
  if (centre.value.toUpperCase() !== "EARTH")
    throw new OemError(
      `CENTER_NAME is ${quoted(centre.value)}, but only Earth orbits are supported`,
      centre.line,
    );
  const [frame, clock] = [requireKeyword(raw, "REF_FRAME"), requireKeyword(raw, "TIME_SYSTEM")];
  function findTime(...spellings: string[]): Instant | undefined {
    const [field] = spellings.flatMap((key) => raw.metadata.get(key) ?? []);
    return field && parseOemTime(field, clock);
  }
  const toTeme = parseOemFrame(frame, findTime("REF_FRAME_EPOCH"));
  const points = raw.states.map(({ epoch, numbers }): NumberedPoint => {
    const [x = 0, y = 0, z = 0, vx = 0, vy = 0, vz = 0] = numbers.map((km) => km * 1000);
    const at = parseOemTime(epoch, clock);
    return { at, state: toTeme({ positionM: [x, y, z], velocityMps: [vx, vy, vz] }, at), line: epoch.line };
  });
  const lastAt = points.at(-1)?.at;
  if (lastAt === undefined) throw new OemError("the segment has no states", raw.line);
  if (lastAt < (findTime("STOP_TIME") ?? lastAt) - SECOND)
    caveats.add(`Its states end at ${iso(lastAt)}, before their STOP_TIME. The file may be cut short.`);

  const runs = splitIntoRuns(points);
  if (
    runs.some((run) =>
      run.some((point, index) => measureStepRad(run[index - 1] ?? point, point) > COARSE_RAD),
    )
  )
    caveats.add(
      "Its states are so far apart that positions between them may be wrong by hundreds of metres.",
    );

  const from = findTime("USEABLE_START_TIME", "USABLE_START_TIME") ?? -Infinity;
  const to = findTime("USEABLE_STOP_TIME", "USABLE_STOP_TIME") ?? Infinity;
  const covariances = raw.covariances
    .map((record) => ({ at: parseOemTime(record.epoch, clock), record, matrix: readMatrix(record) }))
    .sort((a, b) => a.at - b.at)
    .filter(({ at }, index, all) => at !== all[index + 1]?.at);
  const usable = runs.map((run): EphemerisSegment => {
    const [start, end] = [run[0]?.at ?? from, run.at(-1)?.at ?? to];
    const inRtn = covariances
      .filter(({ at }) => at >= start - SECOND && at <= end + SECOND)
      .map(({ at, record, matrix }): TimedCovariance => {
        const state = interpolateInSegment({ points: run }, at);
        return { at, rtn: turnCovarianceToRtn(matrix, record.frame ?? frame, { at, state }) };
      });
    return {
      from: Math.max(from, start),
      to: Math.min(to, end),
      points: addSlips(run),
      covariances: inRtn,
    };
  });
  if (usable.flatMap((one) => one.covariances).length < covariances.length)
    caveats.add("A covariance for a time outside its states is not used.");
  return { runs, usable };
}

/** The whole matrix in metres, from its lower triangle in kilometres. */
function readMatrix({ numbers, epoch }: OemRecord): number[][] {
  if (numbers.length !== COVARIANCE_TERMS)
    throw new OemError(`the covariance has ${numbers.length} numbers, not ${COVARIANCE_TERMS}`, epoch.line);
  const axes = [0, 1, 2, 3, 4, 5];
  const term = (row: number, column: number) => (numbers[(row * (row + 1)) / 2 + column] ?? 0) * 1e6;
  if (axes.some((axis) => term(axis, axis) < 0))
    throw new OemError("the covariance has a negative variance", epoch.line);
  return axes.map((i) => axes.map((j) => term(Math.max(i, j), Math.min(i, j))));
}

/**
 * Where segments overlap, the one later in the file holds. Some tools start a segment just after the last one ends,
 * so a segment runs on across a gap of up to a second.
 */
function joinSegments(segments: EphemerisSegment[]): EphemerisSegment[] {
  return segments
    .filter(({ from, to }) => from < to)
    .reduce<EphemerisSegment[]>((kept, segment) => [...without(kept, segment), segment], [])
    .sort((a, b) => a.from - b.from)
    .map((segment, index, all) => {
      const nextAt = all[index + 1]?.from ?? Infinity;
      return nextAt - segment.to <= SECOND ? { ...segment, to: nextAt } : segment;
    });
}
