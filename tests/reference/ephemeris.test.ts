import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import {
  coverageOf,
  interpolateInSegment,
  interpolateState,
  measureUnmodelled,
} from "../../physics/ephemeris/ephemeris.ts";
import { readOem } from "../../physics/formats/oem/read.ts";
import { norm, subtract } from "../../physics/orbit/vector.ts";
import { DAY, HOUR, MINUTE } from "../../physics/time.ts";
import { assetPath } from "../../src/assets.ts";
import { readCatalog } from "../../src/catalog/read.ts";
import { runScreen } from "../cli/run-screen.ts";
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
  const catalogFile = reference("catalog/2024-09-17.tle");
  const catalog = await readCatalog([catalogFile]);
  const rows = readFileSync(reference("catalog/approaches-24h.csv"), "utf8")
    .trim()
    .split("\n")
    .slice(1)
    .map((line) => line.split(","));
  const dir = mkdtempSync(join(tmpdir(), "gonogo-oem-"));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  const from = Date.parse("2024-09-17T12:00:00Z");
  for (const primary of new Set(rows.map(([id]) => id))) {
    const file = join(dir, `${primary}.oem`);
    writeFileSync(
      file,
      buildOem([{ from, to: from + 24 * HOUR, stateAt: (at) => catalog.stateAt(Number(primary), at) }]),
    );
    const flags = ["--start", "2024-09-17T12:00:00Z", "--hours", "24", "--threshold-km", "25", "--json"];
    const found = JSON.parse(
      runScreen(catalogFile, "--primary", primary, "--ephemeris", file, ...flags).stdout,
    );
    const expected = rows
      .filter(([id]) => id === primary)
      .sort((a, b) => Date.parse(a[2]) - Date.parse(b[2]));
    expect(
      found.map(({ secondary }) => secondary),
      primary,
    ).toEqual(expected.map(([, secondary]) => Number(secondary)));
    for (const [index, [, , , missM]] of expected.entries())
      expect(Math.abs(found[index].missM - Number(missM)), primary).toBeLessThan(1);
  }
}, 120_000);
