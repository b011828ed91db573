import { type Burn, burnEnd } from "../avoidance/burn.ts";
import { DAY, HOUR, type Instant, iso, MINUTE, SECOND } from "../time.ts";
import { coverageOf, type Ephemeris } from "./ephemeris.ts";
import { addBurns } from "./with-burns.ts";

/** What providers ask for. */
const SCREENABLE_SPAN = 7 * DAY;

export interface ScreenableRequest {
  burns: Burn[];
  /** Approved burns that the ephemeris is taken to lack. It need not reach as far as these. */
  otherBurns?: Burn[];
  /** One sigma. */
  thrustErrorPct: number;
  now: Instant;
  /** The closest approach that the burns avoid. A trajectory that ends before it is of no use. */
  tca?: Instant;
}

/** `reason` is a phrase that can follow "no trajectory to screen: ". The trajectory's caveats say what it lacks. */
type Screenable =
  { status: "built"; trajectory: Ephemeris; added: Burn[] } | { status: "not_built"; reason: string };

/** Our ephemeris plus an option's burns, for seven days from now or for as much of that as it covers. */
export function buildScreenable(ephemeris: Ephemeris, request: ScreenableRequest): Screenable {
  const { burns, otherBurns = [], thrustErrorPct, now, tca = now } = request;
  const firstAt = Math.min(...burns.map(({ startAt }) => startAt), Math.max(tca, now));
  const lastAt = Math.max(...burns.map(burnEnd), tca);
  const covered = coverageOf(ephemeris).find(({ from, to }) => from <= firstAt && firstAt < to);
  if (!covered) return { status: "not_built", reason: `our ephemeris does not cover ${iso(firstAt)}` };
  if (covered.to <= lastAt) {
    const reason = `our ephemeris stops at ${iso(covered.to)}, and must reach past ${iso(lastAt)}`;
    return { status: "not_built", reason };
  }
  const others = otherBurns.filter(({ startAt }) => startAt >= covered.from);
  const soonest = Math.min(now, firstAt, ...others.map(({ startAt }) => startAt));
  const from = Math.max(Math.ceil(covered.from), Math.floor(soonest / MINUTE) * MINUTE);
  const to = Math.min(Math.floor(covered.to), Math.max(from + SCREENABLE_SPAN, lastAt + HOUR));
  const span = { from, to };
  const added = [...burns, ...others.filter(({ startAt }) => startAt < to)].sort(
    (a, b) => a.startAt - b.startAt,
  );
  const flown = addBurns(ephemeris, {
    burns: added,
    span,
    stepMs: MINUTE,
    thrustError: thrustErrorPct / 100,
  });
  const caveats = [...ephemeris.caveats, ...describeShortfalls(flown, to - from)];
  return { status: "built", trajectory: { ...flown, createdAt: now, caveats }, added };
}

function* describeShortfalls({ segments }: Ephemeris, lengthMs: number): Generator<string> {
  if (lengthMs < SCREENABLE_SPAN - SECOND) {
    const days = (Math.floor((10 * lengthMs) / DAY) / 10).toFixed(1);
    yield `It covers ${days} days and not 7, because our ephemeris stops there.`;
  }
  if (segments.every(({ covariances }) => covariances.length === 0))
    yield "It has no covariance, because our ephemeris has none. A provider may refuse it.";
  else if (segments.some(({ covariances, points }) => covariances.length < points.length))
    yield "Some states have no covariance, as in our ephemeris. A provider may refuse it.";
}
