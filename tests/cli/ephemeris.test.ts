import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, it } from "vitest";
import { interpolateState } from "../../physics/ephemeris/ephemeris.ts";
import { readCdms } from "../../physics/formats/cdm/cdm.ts";
import { readOem } from "../../physics/formats/oem/read.ts";
import { followOrbit } from "../../physics/orbit/sunlight.ts";
import { norm, subtract } from "../../physics/orbit/vector.ts";
import { DAY, HOUR, iso, MINUTE, SECOND } from "../../physics/time.ts";
import { checkEphemerisFiles } from "../../src/doctor/ephemerides.ts";
import { openEphemerides } from "../../src/ephemerides.ts";
import { findUnreadFiles, readFleet } from "../../src/fleet/read.ts";
import { SAMPLE_FLEET } from "../../src/sandbox/scenario.ts";
import * as physics from "../../src/workers/tasks.ts";
import { asTle, crossing, elementSetThrough } from "../catalog-builder.ts";
import { cdmText } from "../cdm-builder.ts";
import { buildOem } from "../oem-builder.ts";
import { runPlan } from "./run-plan.ts";
import { runScreen } from "./run-screen.ts";

const dir = mkdtempSync(join(tmpdir(), "gonogo-ephemeris-"));
afterAll(() => rmSync(dir, { recursive: true }));

const [{ tca, createdAt, objects }] = readCdms(cdmText());
const orbit = {
  from: createdAt - HOUR,
  to: tca + 6 * HOUR,
  sigmaM: 20,
  stateAt: followOrbit(objects[0].body, tca),
};
const OEM = buildOem([orbit]);

function save(name: string, text: string): string {
  writeFileSync(join(dir, name), text);
  return join(dir, name);
}

function copyFleet(name: string, fileName = "KESTREL-1.oem") {
  cpSync(SAMPLE_FLEET, join(dir, name), { recursive: true });
  mkdirSync(join(dir, name, "ephemerides"));
  return { folder: join(dir, name), file: save(join(name, "ephemerides", fileName), OEM) };
}

it("screens a vehicle that is not in the catalogue, and says what the ephemeris leaves out", () => {
  const other = elementSetThrough(crossing(objects[0].body), tca, { id: 7, epoch: tca });
  const flags = [save("sky.tle", asTle(other)), "--primary", "42", "--ephemeris", save("ours.oem", OEM)];
  const { stdout, stderr, status } = runScreen(
    ...flags,
    "--start",
    iso(createdAt),
    "--hours",
    "24",
    "--json",
  );
  expect(JSON.parse(stdout).filter((row) => Math.abs(Date.parse(row.tca) - tca) < SECOND)).toMatchObject([
    { primary: 42, secondary: 7 },
  ]);
  expect([status, stderr]).toEqual([0, expect.stringContaining(`Not screened from ${iso(orbit.to)}`)]);
  expect(runScreen(...flags, "--start", iso(tca + DAY))).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("outside the window"),
  });
  expect(runScreen(...flags, "--primary", "43").status).toBe(2);
});

it("plans on the fleet's ephemeris, and exports trajectories that miss by what the plan says", async () => {
  const flags = ["--fleet", copyFleet("plan").folder, "--export", join(dir, "out"), "--json"];
  const { options, ephemeris } = JSON.parse(await runPlan(save("warning.cdm", cdmText()), ...flags));
  expect(ephemeris.comparison).toMatchObject({ distanceM: expect.closeTo(0, -1), disagrees: false });
  expect(ephemeris.files).toHaveLength(2 * options.length);
  expect(options.length).toBeGreaterThan(0);
  const theirs = followOrbit(objects[1].body, tca);
  for (const { kind, missM } of options) {
    const exported = readOem(readFileSync(join(dir, "out", `${kind}.oem`), "utf8"));
    const distances = Array.from({ length: 2000 }, (_, step) => tca + step - 1000).map((at) =>
      norm(subtract(interpolateState(exported, at).positionM, theirs(at).positionM)),
    );
    expect(Math.abs(Math.min(...distances) - missM)).toBeLessThan(2);
  }
});

it("uses the folder's file as it changes, and its last good contents while it is damaged", async () => {
  const { folder, file } = copyFleet("live", "kestrel-1.OEM");
  const fleet = await readFleet(folder);
  expect(await findUnreadFiles(folder)).not.toContain(file);
  const ephemerides = openEphemerides({ query: async () => [] }, () => ({
    fleet,
    physics,
    now: () => createdAt,
  }));
  const find = () => ephemerides.find(fleet.vehicles[0]);
  const first = await find();
  expect(first.held.summary.createdAt).toBe(orbit.from);
  const doctor = async () => (await checkEphemerisFiles({ fleet }))[0];

  writeFileSync(file, OEM.slice(0, -40));
  expect(await find()).toEqual({
    held: first.held,
    fileProblem: expect.stringMatching(/kestrel-1.OEM: .*cut short/),
  });
  expect(await doctor()).toMatchObject({ ok: false, detail: expect.stringContaining("cut short") });

  writeFileSync(file, buildOem([orbit], { createdAt: createdAt - MINUTE }));
  expect(await find()).toMatchObject({
    held: { summary: { createdAt: createdAt - MINUTE } },
    fileProblem: undefined,
  });

  const today = (days: number) => {
    const from = Date.now() - HOUR;
    return buildOem([
      { from, to: from + days * DAY, stepMs: 5 * MINUTE, stateAt: followOrbit(objects[0].body, from) },
    ]);
  };
  writeFileSync(file, today(1));
  expect(await doctor()).toMatchObject({
    ok: false,
    detail: expect.stringContaining("less than 3.0 days ahead"),
  });
  writeFileSync(file, today(4));
  expect(await doctor()).toMatchObject({
    ok: true,
    detail: expect.stringContaining("without the covariance"),
  });
});

it("refuses a file that is named after no vehicle", async () => {
  await expect(readFleet(copyFleet("stray", "kestrel.oem").folder)).rejects.toThrow(
    /kestrel.oem: expected an OEM named.*kestrel-1.oem/,
  );
});
