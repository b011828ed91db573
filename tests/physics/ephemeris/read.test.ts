import { expect, it } from "vitest";
import { compareWithEphemeris } from "../../../physics/ephemeris/compare.ts";
import { coverageOf, interpolateCovariance, interpolateState } from "../../../physics/ephemeris/ephemeris.ts";
import { readOem } from "../../../physics/formats/oem/read.ts";
import { fromRtn, propagate } from "../../../physics/orbit/propagate.ts";
import { add, norm, subtract } from "../../../physics/orbit/vector.ts";
import { HOUR, MINUTE, SECOND } from "../../../physics/time.ts";
import { buildOem, convertOemToXml, lowOrbitAt, LOW_ORBIT_EPOCH as T0 } from "../../oem-builder.ts";

const plain = { from: T0, to: T0 + 2 * HOUR, stateAt: lowOrbitAt };
const errorM = (ephemeris, at, truth = lowOrbitAt) =>
  norm(subtract(interpolateState(ephemeris, at).positionM, truth(at).positionM));
const worstErrorM = (ephemeris) =>
  Math.max(...Array.from({ length: 419 }, (_, step) => errorM(ephemeris, T0 + step * 17_123)));

it.each(["EME2000", "ITRF", "TEME"])("follows the orbit between states in %s", (frame) => {
  expect(worstErrorM(readOem(buildOem([{ ...plain, frame }])))).toBeLessThan(0.2);
  expect(worstErrorM(readOem(buildOem([{ ...plain, frame, stepMs: 4 * MINUTE }])))).toBeLessThan(1);
});

it("reads XML, and KVN as people save it, alike", () => {
  const text = buildOem([
    { ...plain, to: T0 + HOUR, sigmaM: 20 },
    { ...plain, from: T0 + HOUR, sigmaM: 30 },
  ]);
  const clean = readOem(text);
  expect(clean.segments.map(({ covariances }) => Math.round(covariances[1].rtn[1][1]))).toEqual([400, 900]);
  for (const variant of [
    convertOemToXml(text),
    `\uFEFF\n${text.replaceAll("\n", "\r\n\r\n")}`,
    text.replace(/(?<=\d) (?=[-\d])/g, "\t"),
    text.replaceAll("2026-03-01T", "2026-060T"),
    text.replaceAll("2026-03-01T", "2026-03-01 "),
    text.replace(/^[A-Z_]+/gm, (key) => key.toLowerCase()).replaceAll("EARTH", "Earth"),
  ])
    expect(readOem(variant)).toEqual(clean);
});

it("keeps the microseconds of a time, and turns GPS time into UTC", () => {
  const text = buildOem([{ ...plain, frame: "TEME", stateAt: (at) => lowOrbitAt(at + 0.4 - 18 * SECOND) }]);
  const ephemeris = readOem(text.replace(/(:\d\d\.000) /g, "$1400 ").replace("= UTC", "= GPS"));
  expect(errorM(ephemeris, T0 + 10.5 * MINUTE)).toBeLessThan(0.2);
});

it("does not interpolate across an impulse, whether it ends a segment or repeats a time", () => {
  const kickAt = T0 + HOUR;
  const before = lowOrbitAt(kickAt);
  const after = { ...before, velocityMps: add(before.velocityMps, fromRtn({ r: 0, t: 5, n: 0 }, before)) };
  const kicked = (at) => propagate(after, (at - kickAt) / SECOND);
  const text = buildOem([
    { ...plain, to: kickAt },
    { ...plain, from: kickAt, stateAt: kicked },
  ]);
  for (const variant of [text, text.replace(/(?<=\d\n)META_START[\s\S]*META_STOP\n/, "")]) {
    const ephemeris = readOem(variant);
    expect(coverageOf(ephemeris)).toEqual([{ from: plain.from, to: plain.to }]);
    expect(errorM(ephemeris, kickAt - 20 * SECOND)).toBeLessThan(0.2);
    expect(errorM(ephemeris, kickAt + 20 * SECOND, kicked)).toBeLessThan(0.2);
  }
});

it("gives nothing before it, after it, in a gap or outside the usable times", () => {
  const ephemeris = readOem(
    buildOem([
      { ...plain, to: T0 + HOUR, metadata: ["USEABLE_START_TIME = 2026-03-01T00:05:00"] },
      { ...plain, from: T0 + 61 * MINUTE },
    ]),
  );
  const given = [4, 5, 60, 60.5, 61, 120, 120.001].map(
    (min) => !!interpolateState(ephemeris, T0 + min * MINUTE),
  );
  expect(given).toEqual([false, true, true, false, true, true, false]);
  const holed = buildOem([plain]).replace(/^2026-03-01T00:[1-5].*\n/gm, "");
  expect(interpolateState(readOem(holed), T0 + 30 * MINUTE)).toBeUndefined();
});

it("says that a file ends before its STOP_TIME", () => {
  const { caveats } = readOem(buildOem([plain]).replace(/^2026-03-01T0[12].*\n/gm, ""));
  expect(caveats).toEqual([expect.stringMatching(/end at 2026-03-01T00:59:00.000Z.*cut short/)]);
});

it("turns a covariance in the states' frame into RTN, and is linear between two", () => {
  const { positionM } = lowOrbitAt(T0);
  const radial = positionM.map((m) => (m / norm(positionM)) * 0.05);
  const error = [...radial, 0, 0, 0];
  const rows = error.map((a, i) =>
    error
      .slice(0, i + 1)
      .map((b) => a * b)
      .join(" "),
  );
  const text = buildOem([{ ...plain, frame: "TEME", sigmaM: 10 }]).replace(
    /COV_REF.*\n(.*\n){6}/,
    `${rows.join("\n")}\n`,
  );
  const [segment] = readOem(text).segments;
  expect(
    [0, 1, 2].map((axis) => Math.round(Math.abs(interpolateCovariance(segment, T0)[axis][axis]))),
  ).toEqual([2500, 0, 0]);
  expect(interpolateCovariance(segment, T0 + HOUR)[0][0]).toBeCloseTo(1300);
});

it.each([
  ["another planet", (text) => text.replace("EARTH", "MARS"), /line 7: CENTER_NAME is "MARS"/],
  ["an unknown frame", (text) => text.replace("EME2000", "B1950"), /the frame is "B1950"/],
  ["the wrong frame", (text) => text.replace("EME2000", "ITRF"), /check REF_FRAME/],
  ["an unknown clock", (text) => text.replace("= UTC", "= MET"), /TIME_SYSTEM is "MET"/],
  ["metres", (text) => text.replace(/(?<= -?\d+)\.(\d{3})(?=\d{7})/g, "$1."), /km and km\/s/],
  [
    "a damaged digit",
    (text) => text.replace(/(T00:30:00.000 -?\d+)(\d)\./, (_, a, b) => `${a}${(+b + 5) % 10}.`),
    /line 43: .*does not follow/,
  ],
  ["decimal commas", (text) => text.replace(/(?<= -?\d+)\.(?=\d{10})/g, ","), /line 13: expected a number/],
  [
    "states out of order",
    (text) => text.replace(/(2026\S+ .*\n)(2026\S+ .*\n)/, "$2$1"),
    /line 14: .*earlier/,
  ],
  ["half a line", (text) => text.slice(0, text.indexOf("COVARIANCE_START") - 40), /6 or 9 numbers/],
  ["half a covariance", (text) => text.slice(0, -30), /cut short/],
  [
    "two vehicles",
    (text) => text + text.slice(text.indexOf("META_START")).replace("001A", "002B"),
    /another object/,
  ],
  ["a CDM", () => "CCSDS_CDM_VERS = 1.0\nTCA = 2026-03-01T00:00:00", /not an OEM/],
  ["half of the XML", (text) => convertOemToXml(text).slice(0, 5000), /damaged or cut short/],
])("refuses %s, and names the cause", (_, damage, cause) => {
  expect(() => readOem(damage(buildOem([{ ...plain, sigmaM: 10 }])))).toThrow(cause);
});

it("flags a message's position only when it is further off than both covariances allow", () => {
  const at = T0 + 30.5 * MINUTE;
  const state = lowOrbitAt(at);
  const covarianceRtn = [30, 400, 30].map((sigma, i) => [0, 1, 2].map((j) => (i === j ? sigma ** 2 : 0)));
  const compare = (offset, sigmaM, frame = "EME2000") => {
    const body = {
      ...state,
      positionM: add(state.positionM, fromRtn({ r: 0, t: 0, n: 0, ...offset }, state)),
      covarianceRtn,
    };
    return compareWithEphemeris(readOem(buildOem([{ ...plain, sigmaM }])), { at, body, frame });
  };
  expect(compare({ t: 1000 }, 300)).toMatchObject({
    distanceM: expect.closeTo(1000, 0),
    sigmas: expect.closeTo(2, 1),
    disagrees: false,
  });
  expect(compare({ r: 250 }, 40)).toMatchObject({ sigmas: expect.closeTo(5, 1), disagrees: true });
  expect(compare({ t: 2000 }, undefined)).toMatchObject({ hasOurCovariance: false, disagrees: true });
  // The Earth's rotation is known only to 0.9 s, which in a polar orbit is mostly across the track.
  expect([compare({ n: 200 }, 10).disagrees, compare({ n: 200 }, 10, "ITRF").disagrees]).toEqual([
    true,
    false,
  ]);
});
