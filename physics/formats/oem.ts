import { type Burn, burnEnd } from "../avoidance/burn.ts";
import { fromInertial, type State } from "../orbit/frames.ts";
import { fromRtn, propagate } from "../orbit/propagate.ts";
import { add, type Rtn } from "../orbit/vector.ts";
import { DAY, type Instant, MINUTE, SECOND } from "../time.ts";
import { epoch, field, header, inKm, metadata, type PlannedFlight, startOf, thrustS } from "./odm.ts";

interface Point {
  at: Instant;
  state: State;
}

/** A stretch of smooth motion, which a reader may interpolate. */
interface Segment {
  title: string;
  points: Point[];
  last: Point;
}

const STEP = MINUTE;
const DEGREE = 7;
const AFTER_APPROACH = 2 * DAY;

/** Our trajectory with a manoeuvre, from before it to two days after closest approach, as a CCSDS OEM in KVN. */
export function writeOem(flight: PlannedFlight): string {
  const inEme2000 = fromInertial("EME2000", flight.conjunction.tca);
  const row = ({ at, state }: Point) => {
    const { positionM, velocityMps } = inEme2000(state);
    return [epoch(at), ...positionM.map((m) => inKm(m)), ...velocityMps.map((v) => inKm(v, "/s"))].join(" ");
  };
  const segments = segmentsOf(flight).flatMap(({ title, points, last }) => [
    "",
    "META_START",
    `COMMENT ${title}`,
    ...metadata(flight),
    field("START_TIME", epoch((points[0] ?? last).at)),
    field("STOP_TIME", epoch(last.at)),
    field("INTERPOLATION", "LAGRANGE"),
    field("INTERPOLATION_DEGREE", Math.min(DEGREE, points.length - 1)),
    "META_STOP",
    "",
    ...points.map(row),
  ]);
  return [...header("OEM", flight), ...segments, ""].join("\n");
}

/** The thrust's start and end are breaks, because a polynomial cannot follow a jump in acceleration or speed. */
function segmentsOf(flight: PlannedFlight): Segment[] {
  const { conjunction, burns } = flight;
  const nameOf = (index: number) => (burns.length > 1 ? `burn ${index + 1}` : "the burn");
  const segments: Segment[] = [];
  let last: Point = startOf(flight);
  for (const [index, burn] of burns.entries()) {
    const before = flown(`Before ${nameOf(index)}`, last, burn.startAt);
    const during =
      thrustS(burn) > 0 && flown(`During ${nameOf(index)}`, before.last, burnEnd(burn), thrustOf(burn));
    // A burn can follow the last with no rest.
    segments.push(...(before.points.length > 1 ? [before] : []), ...(during ? [during] : []));
    last = during ? during.last : applyImpulse(before.last, burn.deltaVMps);
  }
  const coastMs = Math.max(conjunction.tca - last.at, 0) + AFTER_APPROACH;
  return [
    ...segments,
    flown(`After ${nameOf(burns.length - 1)}`, last, last.at + Math.ceil(coastMs / STEP) * STEP),
  ];
}

function flown(title: string, first: Point, endAt: Instant, thrustMps2?: Rtn): Segment {
  const spanMs = endAt - first.at;
  const steps = Math.min(Math.max(Math.ceil(spanMs / STEP), DEGREE), Math.ceil(spanMs));
  let last = first;
  const points = [last];
  for (let step = 1; step <= steps; step++) {
    const at = first.at + Math.round((spanMs * step) / steps);
    last = { at, state: propagate(last.state, (at - last.at) / SECOND, thrustMps2) };
    points.push(last);
  }
  return { title, points, last };
}

function thrustOf(burn: Burn): Rtn {
  const [{ r, t, n }, seconds] = [burn.deltaVMps, thrustS(burn)];
  return { r: r / seconds, t: t / seconds, n: n / seconds };
}

const applyImpulse = ({ at, state }: Point, deltaVMps: Rtn): Point => ({
  at,
  state: { ...state, velocityMps: add(state.velocityMps, fromRtn(deltaVMps, state)) },
});
