import { expect, it } from "vitest";
import { findSunlitSpans, followOrbit } from "../../../physics/orbit/sunlight.ts";
import { DAY, HOUR, MINUTE } from "../../../physics/time.ts";

// At the March equinox the Sun lies along the x axis.
const EQUINOX = Date.parse("2027-03-20T20:25:00Z");
const GM = 3.986004418e14;

/** A circular orbit that starts nearest to the Sun, which stands `betaDeg` out of its plane. */
function sunlitFor(radiusM: number, betaDeg: number, lengthMs: number) {
  const beta = (betaDeg * Math.PI) / 180;
  const state = {
    positionM: [radiusM * Math.cos(beta), 0, radiusM * Math.sin(beta)],
    velocityMps: [0, Math.sqrt(GM / radiusM), 0],
  } as const;
  return findSunlitSpans(followOrbit(state, EQUINOX), { from: EQUINOX, to: EQUINOX + lengthMs });
}

/** The textbook eclipse of a circular orbit behind a cylindrical shadow. */
function eclipseMin(radiusM: number, betaDeg: number) {
  const halfRad = Math.acos(Math.sqrt(1 - (6_378_137 / radiusM) ** 2) / Math.cos((betaDeg * Math.PI) / 180));
  return (2 * halfRad * Math.sqrt(radiusM ** 3 / GM)) / 60;
}

it.each([
  { orbit: "low", radiusM: 6_900_000, betaDeg: 0, lengthMs: 2 * HOUR, slackMin: 1 },
  { orbit: "low, tilted", radiusM: 6_900_000, betaDeg: 55, lengthMs: 2 * HOUR, slackMin: 1.5 },
  { orbit: "geostationary", radiusM: 42_164_000, betaDeg: 0, lengthMs: DAY, slackMin: 3 },
])(
  "gives a $orbit orbit the textbook eclipse and its penumbra",
  ({ radiusM, betaDeg, lengthMs, slackMin }) => {
    const [day, next, ...others] = sunlitFor(radiusM, betaDeg, lengthMs);
    expect([day.from, next.to, others]).toEqual([EQUINOX, EQUINOX + lengthMs, []]);
    const extraMin = (next.from - day.to) / MINUTE - eclipseMin(radiusM, betaDeg);
    expect(extraMin).toBeGreaterThan(0);
    expect(extraMin).toBeLessThan(slackMin);
  },
);

it("finds an eclipse of a few minutes, and none in a dawn-dusk orbit", () => {
  expect(sunlitFor(6_900_000, 67.5, 2 * HOUR)).toHaveLength(2);
  expect(sunlitFor(6_900_000, 85, DAY)).toEqual([{ from: EQUINOX, to: EQUINOX + DAY }]);
});
