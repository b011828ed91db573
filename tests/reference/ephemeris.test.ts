import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import {
  coverageOf,
  interpolateInSegment,
  interpolateState,
  measureUnmodelled,
} from "../../physics/ephemeris/ephemeris.ts";
import { readOem } from "../../physics/formats/oem/read.ts";
import { norm, subtract } from "../../physics/orbit/vector.ts";
import { buildEphemerisTracks } from "../../physics/screening/ephemeris-track.ts";
import { screen } from "../../physics/screening/screen.ts";
import { DAY, HOUR, MINUTE } from "../../physics/time.ts";
import { assetPath } from "../../src/assets.ts";
import { readCatalog } from "../../src/catalog/read.ts";
import { buildOem } from "../oem-builder.ts";

const reference = (name: string) => assetPath("../shared/reference", name);
const read = (name: string) => readOem(readFileSync(reference(`ephemeris/${name}`), "utf8"));
const apartM = (a, b) => norm(subtract(a.positionM, b.positionM));

it.each([
  ["20230426", "2023-04-30T00:16:00Z", 1.2],
  ["20230430", "2023-04-30T00:31:00Z", 1.1],
])("reads the ISS's ephemeris of %s, with its reboost", (name, ignition, deltaVMps) => {
  const ephemeris = read(`iss/ISS.OEM_J2K_EPH_${name}.txt`);
  expect(coverageOf(ephemeris).map(({ from, to }) => to - from)).toEqual([15 * DAY]);
  expect(ephemeris.caveats).toEqual([]);

  const steps = Array.from({ length: 16 }, (_, minute) => Date.parse(ignition) + (minute - 1) * MINUTE).map(
    (at) =>
      measureUnmodelled(
        ...[at, at + MINUTE].map((time) => ({ at: time, state: interpolateState(ephemeris, time) })),
      ),
  );
  expect(Math.abs(steps.reduce((sum, step) => sum + norm(step.velocityMps), 0) - deltaVMps)).toBeLessThan(
    0.1,
  );

  // Each state is found again from its two neighbours, eight minutes apart.
  const [{ points }] = ephemeris.segments;
  const errorsM = points
    .slice(1, -1)
    .map(({ at, state }, index) =>
      apartM(state, interpolateInSegment({ points: [points[index], points[index + 2]] }, at)),
    );
  expect(Math.max(...errorsM)).toBeLessThan(5);
});

it("reads other tools' frames and spellings, and refuses an orbit of Mars", () => {
  const [inertial, fixed] = [read("formats/OEMExample5.txt"), read("formats/OEMExample5ITRF.txt")];
  // UT1 − UTC was about 0.45 s that day.
  for (const { at, state } of fixed.segments[0].points)
    expect(apartM(state, interpolateState(inertial, at))).toBeLessThan(240);
  expect(inertial.caveats).toEqual([expect.stringContaining("far apart")]);
  expect(read("formats/oemLowerCaseValue.oem").segments[0].points).toHaveLength(6);
  expect(read("formats/test_cov.oem").caveats).toHaveLength(2);
  for (const name of ["OEMExample3.txt", "OEMExample3.xml"])
    expect(() => read(`formats/${name}`)).toThrow(/MARS BARYCENTER.*only Earth orbits/);
});

it("finds the reference approaches on an OEM made from each element set", async () => {
  const catalog = await readCatalog([reference("catalog/2024-09-17.tle")]);
  const rows = readFileSync(reference("catalog/approaches-24h.csv"), "utf8")
    .trim()
    .split("\n")
    .slice(1)
    .map((line) => line.split(","));
  const from = Date.parse("2024-09-17T12:00:00Z");
  const span = { from, to: from + 24 * HOUR };
  for (const id of new Set(rows.map(([primary]) => Number(primary)))) {
    const ephemeris = readOem(buildOem([{ ...span, stateAt: (at) => catalog.stateAt(id, at) }]));
    const found = screen(buildEphemerisTracks(ephemeris, span, catalog.get(id)), catalog.objects, 25_000);
    const expected = rows
      .filter(([primary]) => Number(primary) === id)
      .sort((a, b) => Date.parse(a[2]) - Date.parse(b[2]));
    expect(
      found.map(({ other }) => other.id),
      `${id}`,
    ).toEqual(expected.map(([, secondary]) => Number(secondary)));
    for (const [index, [, , tca, missM, speedMps]] of expected.entries()) {
      expect.soft(Math.abs(found[index].missM - Number(missM)), `${id}`).toBeLessThan(1);
      expect
        .soft(Math.abs(found[index].tca - Date.parse(tca)), `${id}`)
        .toBeLessThan(Number(speedMps) < 100 ? 1000 : 10);
    }
  }
});
