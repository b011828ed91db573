import { expect, it } from "vitest";
import { dot, norm, type Vector } from "../../../physics/orbit/vector.ts";
import type { Arc } from "../../../physics/screening/arc.ts";
import { burnedTracks } from "../../../physics/screening/burned-track.ts";
import { SGP4_RADIUS_M } from "../../../physics/screening/shell.ts";
import { coastingTrack } from "../../../physics/screening/track.ts";
import { DAY, HOUR, MINUTE } from "../../../physics/time.ts";
import { catalogWith } from "../../catalog-builder.ts";
import { pathOf } from "./brute-force.ts";
import { drawSet, KINDS, type Kind, START, seeded } from "./skies.ts";

const wrapped = (angle: number) => Math.atan2(Math.sin(angle), Math.cos(angle));
const around = (angle: number) => angle - 2 * Math.PI * Math.floor(angle / (2 * Math.PI));

/** The names of the arc's promises that a position breaks, `minutes` after the arc's middle. */
function broken(arc: Arc, positionM: Vector, minutes: number): string[] {
  const radius = norm(positionM) / SGP4_RADIUS_M;
  const e = Math.hypot(arc.eMiddle, arc.eAhead);
  const perigee = Math.atan2(arc.eAhead, arc.eMiddle);
  const seen = Math.atan2(dot(positionM, arc.ahead), dot(positionM, arc.middle));
  const offPlane = Math.abs(Math.asin(dot(positionM, arc.pole) / norm(positionM)));
  const play = Math.sqrt(Math.max(0, arc.turn ** 2 - offPlane ** 2));
  const [early, late] = [seen - play, seen + play].map((angle) => {
    const anomaly = 2 * Math.atan(Math.sqrt((1 - e) / (1 + e)) * Math.tan((angle - perigee) / 2));
    const lag = wrapped(perigee + anomaly - e * Math.sin(anomaly) - arc.rate * minutes);
    return { lag, divisor: 1 + e * Math.cos(angle - perigee) };
  });
  const slack = arc.eSlack + e * play * play;
  const lowest = arc.leastP / (Math.max(early.divisor, late.divisor) + slack) - arc.ripple;
  const highest = arc.mostP / Math.max(0, Math.min(early.divisor, late.divisor) - slack) + arc.ripple;
  const kept = {
    shell: radius >= arc.low && radius <= arc.high,
    plane: offPlane <= arc.turn,
    radius: radius >= lowest && radius <= highest,
    time: around(arc.lag - early.lag) <= around(late.lag - early.lag) + 2 * arc.lag,
    sway: Math.abs(wrapped(seen - arc.rate * minutes)) <= arc.sway + play,
  };
  return Object.entries(kept).flatMap(([name, isKept]) => (isKept ? [] : name));
}

const SETS = Number(process.env.GONOGO_TEST_SETS ?? 150);

it.each(Object.keys(KINDS) as Kind[])("holds every position that SGP4 gives for %s orbits", (kind) => {
  const draw = seeded(kind.length);
  let checked = 0;
  for (let id = 1; id <= SETS; id++) {
    const set = drawSet(kind, id, draw);
    const [middle, halfMs] = [START + draw(0, 7 * DAY), [MINUTE, 4 * HOUR, 28 * HOUR][id % 3]];
    const span = { from: middle - halfMs, to: middle + halfMs };
    const orbiter = catalogWith(set).get(id);
    const arc = orbiter && coastingTrack(orbiter, span)?.arcOver(span);
    const path = pathOf(set);
    for (let step = -15; arc && step <= 15; step++) {
      const position = path(middle + (halfMs * step) / 15) as Vector | undefined;
      const faults = position ? broken(arc, position, (halfMs * step) / 15 / MINUTE) : [];
      if (faults.length > 0) expect({ set, span, faults }).toBeUndefined();
      checked++;
    }
  }
  expect(checked).toBeGreaterThan(SETS * 3);
});

it.each(["round", "eccentric", "geostationary"] as const)(
  "holds every position after a burn in a %s orbit",
  (kind) => {
    const draw = seeded(3);
    const burns = [0, 30, 20_000].map((durationS) => ({
      startAt: START + draw(0, HOUR),
      durationS,
      deltaVMps: { r: draw(-3, 3), t: draw(-3, 3), n: draw(-3, 3) },
    }));
    const [orbiter] = catalogWith(drawSet(kind, 1, draw)).objects;
    const faults = burnedTracks(
      orbiter,
      burns.map((burn) => [burn]),
      2 * DAY,
    )?.map((track) =>
      Array.from({ length: 200 }, (_, index) => {
        const [at, halfMs] = [draw(track.span.from, track.span.to), [MINUTE, 4 * HOUR, 28 * HOUR][index % 3]];
        const middle = at + draw(-halfMs, halfMs);
        const [arc, state] = [
          track.arcOver({ from: middle - halfMs, to: middle + halfMs }),
          track.stateAt(at),
        ];
        return arc && state ? broken(arc, state.positionM, (at - middle) / MINUTE) : "no arc";
      }).flat(),
    );
    expect(faults).toEqual([[], [], []]);
  },
);
