import { ecfToLookAngles, eciToEcf, gstime, json2satrec, propagate, type SatRec } from "satellite.js";
import { expect, it } from "vitest";
import { type State, toInertial } from "../../../physics/orbit/frames.ts";
import { predictPasses, type Station } from "../../../physics/orbit/passes.ts";
import { DAY, HOUR, type Instant, SECOND, type Span } from "../../../physics/time.ts";

const START = Date.parse("2027-01-12T03:00:00Z");
const DEGREE = Math.PI / 180;

const site = (name: string, latitudeDeg: number, longitudeDeg: number, minElevationDeg = 10): Station => ({
  name,
  latitudeDeg,
  longitudeDeg,
  altitudeM: 400,
  minElevationDeg,
});
const SVALBARD = site("Svalbard", 78.2, 15.4);
const TROMSO = site("Tromsø", 69.7, 18.9);
const SANTIAGO = site("Santiago", -33.1, 289.3, 5);

const elements = (revsPerDay: number, eccentricity: number, inclinationDeg: number): SatRec =>
  json2satrec({
    OBJECT_NAME: "TEST",
    OBJECT_ID: "2026-900A",
    NORAD_CAT_ID: 99001,
    EPOCH: "2027-01-12T03:00:00.000",
    MEAN_MOTION: revsPerDay,
    ECCENTRICITY: eccentricity,
    INCLINATION: inclinationDeg,
    RA_OF_ASC_NODE: 293,
    ARG_OF_PERICENTER: 270,
    MEAN_ANOMALY: 52,
    ELEMENT_SET_NO: 1,
    BSTAR: 0,
    MEAN_MOTION_DOT: 0,
    MEAN_MOTION_DDOT: 0,
  });
const POLAR = elements(15.16, 0.001, 97.5);

function sgp4(record: SatRec, at: Instant) {
  const result = propagate(record, new Date(at));
  if (!result) throw new Error("SGP4 failed");
  return result;
}

function orbitAt(record: SatRec, at: Instant): { at: Instant; state: State } {
  const { position: p, velocity: v } = sgp4(record, at);
  return {
    at,
    state: { positionM: [p.x * 1e3, p.y * 1e3, p.z * 1e3], velocityMps: [v.x * 1e3, v.y * 1e3, v.z * 1e3] },
  };
}

function elevationDeg(record: SatRec, station: Station, at: Instant): number {
  const observer = {
    latitude: station.latitudeDeg * DEGREE,
    longitude: station.longitudeDeg * DEGREE,
    height: station.altitudeM / 1000,
  };
  const earthFixed = eciToEcf(sgp4(record, at).position, gstime(new Date(at)));
  return ecfToLookAngles(observer, earthFixed).elevation / DEGREE;
}

/** Passes by SGP4 and satellite.js's look angles, tried second by second. */
function scanned(record: SatRec, stations: Station[], { from, to }: Span): Span[] {
  const spans: Span[] = [];
  for (let at = from; at <= to; at += SECOND) {
    if (!stations.some((station) => elevationDeg(record, station, at) >= station.minElevationDeg)) continue;
    const last = spans.at(-1);
    if (last?.to === at - SECOND) last.to = at;
    else spans.push({ from: at, to: at });
  }
  return spans;
}

function expectAgreement(found: Span[], expected: Span[], toleranceS: number): void {
  expect(expected.length).toBeGreaterThan(0);
  expect(found).toHaveLength(expected.length);
  const edges = (spans: Span[]) => spans.flatMap(({ from, to }) => [from, to]);
  const errors = edges(found).map((at, index) => Math.abs(at - (edges(expected)[index] ?? Number.NaN)));
  expect(Math.max(...errors)).toBeLessThanOrEqual(toleranceS * SECOND);
}

const FIRST_DAY = { from: START, to: START + DAY };

it.each([
  ["a polar orbit", POLAR, SVALBARD, 2],
  ["an inclined orbit, south and west", elements(15.5, 0.0005, 51.6), SANTIAGO, 2],
  ["a Molniya orbit, which SGP4 also pulls by the Sun and Moon", elements(2.006, 0.72, 63.4), TROMSO, 30],
])("agrees with SGP4's look angles for %s", (_, record, station, toleranceS) => {
  const passes = predictPasses([station], orbitAt(record, START), FIRST_DAY);
  expectAgreement(passes, scanned(record, [station], FIRST_DAY), toleranceS);
});

it("works back from a state a week later", () => {
  const passes = predictPasses([SANTIAGO], orbitAt(POLAR, START + 7 * DAY), FIRST_DAY);
  expectAgreement(passes, scanned(POLAR, [SANTIAGO], FIRST_DAY), 15);
});

it("joins the passes of stations that hand over, and names both", () => {
  const passes = predictPasses([SVALBARD, TROMSO], orbitAt(POLAR, START), FIRST_DAY);
  expectAgreement(passes, scanned(POLAR, [SVALBARD, TROMSO], FIRST_DAY), 2);
  const names = new Set(passes.map(({ station }) => station));
  expect(names).toEqual(new Set(["Svalbard", "Svalbard, Tromsø", "Tromsø, Svalbard"]));
});

it("finds a pass of a few seconds that only grazes the mask", () => {
  const [pass = FIRST_DAY] = scanned(POLAR, [SANTIAGO], FIRST_DAY);
  const peakAt = (pass.from + pass.to) / 2;
  const masked = { ...SANTIAGO, minElevationDeg: elevationDeg(POLAR, SANTIAGO, peakAt) - 0.02 };
  const span = { from: peakAt - HOUR, to: peakAt + HOUR };
  const passes = predictPasses([masked], orbitAt(POLAR, peakAt), span);
  expectAgreement(passes, scanned(POLAR, [masked], span), 1);
  expect(passes.map(({ from, to }) => to - from < 30 * SECOND)).toEqual([true]);
});

it("cuts a pass at the whole seconds inside the span", () => {
  const [{ from } = FIRST_DAY] = scanned(POLAR, [SVALBARD], FIRST_DAY);
  const span = { from: from + 10_400, to: from + 40_600 };
  expect(predictPasses([SVALBARD], orbitAt(POLAR, START), span)).toEqual([
    { from: from + 11_000, to: from + 40_000, station: "Svalbard" },
  ]);
});

const OVER_GREENWICH = {
  at: START,
  state: toInertial({ positionM: [42_164_170, 0, 0], velocityMps: [0, 0, 0] }, "ITRF", START),
};

it("gives a geostationary vehicle one pass for the whole span, or none from the far side", () => {
  const week = { from: START - 7 * DAY, to: START };
  expect(predictPasses([site("Madrid", 40.4, -4.2)], OVER_GREENWICH, week)).toEqual([
    { ...week, station: "Madrid" },
  ]);
  expect(predictPasses([site("Canberra", -35.4, 149)], OVER_GREENWICH, week)).toEqual([]);
});

it("promises nothing more than 30 days from the state", () => {
  const century = { from: START, to: START + 36_500 * DAY };
  expect(predictPasses([site("Madrid", 40.4, -4.2)], OVER_GREENWICH, century)).toEqual([
    { from: START, to: START + 30 * DAY, station: "Madrid" },
  ]);
});

it("gives none without stations, or for a span that is over before it starts", () => {
  expect(predictPasses([], orbitAt(POLAR, START), FIRST_DAY)).toEqual([]);
  expect(predictPasses([SVALBARD], orbitAt(POLAR, START), { from: START + DAY, to: START })).toEqual([]);
});
