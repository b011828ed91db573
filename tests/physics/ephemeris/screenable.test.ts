import { expect, it } from "vitest";
import {
  coverageOf,
  findSegment,
  interpolateCovariance,
  interpolateState,
} from "../../../physics/ephemeris/ephemeris.ts";
import { buildScreenable } from "../../../physics/ephemeris/screenable.ts";
import { readOem } from "../../../physics/formats/oem/read.ts";
import { writeScreenableOcm, writeScreenableOem } from "../../../physics/formats/screenable.ts";
import { dot, norm, subtract, unit } from "../../../physics/orbit/vector.ts";
import { DAY, HOUR, MINUTE, SECOND } from "../../../physics/time.ts";
import { buildOem, lowOrbitAt, LOW_ORBIT_EPOCH as T0 } from "../../oem-builder.ts";

const spec = { from: T0, to: T0 + 8 * DAY, stateAt: lowOrbitAt, stepMs: 4 * MINUTE, sigmaM: 50 };
const ours = readOem(buildOem([spec]));
const now = T0 + HOUR;
const arc = (startAt, t, durationS = 1200) => ({ startAt, durationS, deltaVMps: { r: 0, t, n: 0 } });
const burns = [arc(T0 + 3 * HOUR, 0.05), arc(T0 + 5 * HOUR, 0.05), arc(T0 + 7 * HOUR, 0.02, 0)];
const message = (trajectory) => ({
  trajectory,
  name: "EP-3",
  catalogId: 99001,
  messageId: "GONOGO-CANDIDATE-1",
  comments: [],
});

/** Hill's equations: a burn along the track leaves the vehicle behind by 3 Δv t. */
const behindM = (at) =>
  burns.reduce(
    (sum, { startAt, durationS, deltaVMps }) =>
      sum + 3 * deltaVMps.t * ((at - startAt) / SECOND - durationS / 2),
    0,
  );

it("is our ephemeris until the first burn, then falls behind it as Hill's equations say, for seven days", () => {
  const { trajectory } = buildScreenable(ours, { burns, thrustErrorPct: 3, now });
  const exported = readOem(writeScreenableOem(message(trajectory)));
  expect(coverageOf(exported)).toEqual([{ from: now, to: now + 7 * DAY }]);
  expect(exported.segments.map(({ from }) => (from - T0) / MINUTE)).toEqual([60, 180, 200, 300, 320, 420]);
  expect(exported.segments.every(({ points, covariances }) => points.length === covariances.length)).toBe(
    true,
  );
  expect(trajectory.caveats).toEqual([]);

  const offsetAt = (at) => subtract(interpolateState(exported, at).positionM, lowOrbitAt(at).positionM);
  const sigmaAlongM = (at) => Math.sqrt(interpolateCovariance(findSegment(exported, at), at)[1][1]);
  expect(norm(offsetAt(T0 + 2.9 * HOUR))).toBeLessThan(1);
  expect(sigmaAlongM(T0 + 2.9 * HOUR)).toBeCloseTo(50);
  for (const at of [T0 + 2 * DAY, T0 + 7 * DAY]) {
    expect(-dot(offsetAt(at), unit(lowOrbitAt(at).velocityMps)) / behindM(at)).toBeCloseTo(1, 1.5);
    expect(sigmaAlongM(at) / (0.03 * behindM(at))).toBeCloseTo(1, 1.5);
    // It stays on the same path, a little higher: where the vehicle would have been so much earlier.
    const earlier = lowOrbitAt(at - (norm(offsetAt(at)) / norm(lowOrbitAt(at).velocityMps)) * SECOND);
    expect(norm(subtract(interpolateState(exported, at).positionM, earlier.positionM))).toBeLessThan(600);
  }
});

const day = readOem(buildOem([{ ...spec, to: T0 + DAY }]));

it("does not let the errors of opposite burns cancel", () => {
  const request = { burns: [arc(T0 + 2 * HOUR, 0.1), arc(T0 + 4 * HOUR, -0.1)], thrustErrorPct: 5, now };
  const last = buildScreenable(day, request).trajectory.segments.at(-1).covariances.at(-1);
  const eachM = [21.83, 19.83].map((hours) => 0.05 * 3 * 0.1 * hours * 3600);
  expect(Math.sqrt(last.rtn[1][1]) / Math.hypot(...eachM)).toBeCloseTo(1, 1);
});

it("says what it lacks, and is not built from an ephemeris that ends too soon", () => {
  const bare = readOem(buildOem([{ ...spec, to: T0 + DAY, sigmaM: undefined, frame: "ITRF" }]));
  const text = writeScreenableOem(
    message(buildScreenable(bare, { burns, thrustErrorPct: 3, now }).trajectory),
  );
  expect(text).toMatch(/COMMENT It covers 0.9 days and not 7.*\nCOMMENT It has no covariance/);
  expect(text).toMatch(/REF_FRAME += ITRF/);
  expect(text).not.toContain("COVARIANCE_START");
  expect(buildScreenable(day, { burns, thrustErrorPct: 3, now, tca: T0 + 2 * DAY })).toEqual({
    status: "not_built",
    reason: "our ephemeris stops at 2026-03-02T00:00:00.000Z, and must reach past 2026-03-03T00:00:00.000Z",
  });
});

it("writes the same states and covariances as an OCM, with the values that TraCSS validates", () => {
  const given = message(buildScreenable(day, { burns, thrustErrorPct: 3, now }).trajectory);
  const [oem, ocm] = [writeScreenableOem(given), writeScreenableOcm(given)];
  const rows = (text, count) =>
    text.split("\n").filter((line) => /^2026/.test(line) && line.split(" ").length === count + 1);
  expect(rows(ocm, 6)).toEqual(rows(oem, 6));
  expect(rows(ocm, 21)).toHaveLength(rows(oem, 6).length);
  expect(rows(ocm, 21).at(-1).split(" ").slice(1)).toEqual(oem.trim().split(/\s+/).slice(-22, -1));
  expect(
    Object.fromEntries([...ocm.matchAll(/^(\w+) += (.*)$/gm)].map(([, key, value]) => [key, value])),
  ).toMatchObject({
    MESSAGE_ID: "GONOGO-CANDIDATE-1",
    CATALOG_NAME: "SATCAT",
    OBJECT_DESIGNATOR: "99001",
    INTERNATIONAL_DESIGNATOR: "2026-001A",
    TRAJ_BASIS: "CANDIDATE",
    TRAJ_UNITS: "[km,km,km,km/s,km/s,km/s]",
    COV_TYPE: "CARTPV",
    COV_ORDERING: "LTM",
    COV_UNITS: "[km,km,km,km/s,km/s,km/s]",
  });
});
