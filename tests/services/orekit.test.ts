import { execFile } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, it } from "vitest";
import { interpolateState } from "../../physics/ephemeris/ephemeris.ts";
import { readOem } from "../../physics/formats/oem/read.ts";
import { writeOpm } from "../../physics/formats/opm.ts";
import { fromInertial } from "../../physics/orbit/frames.ts";
import { followOrbit } from "../../physics/orbit/sunlight.ts";
import { cross, norm, subtract, unit } from "../../physics/orbit/vector.ts";
import { DAY, HOUR, iso, MINUTE, SECOND } from "../../physics/time.ts";
import { cdmText } from "../cdm-builder.ts";
import { burnsOf, writeFleet } from "../cli/one-vehicle-fleet.ts";
import { runPlan } from "../cli/run-plan.ts";
import { buildOem } from "../oem-builder.ts";
import { kestrel } from "../physics/avoidance/burn-cases.ts";
import { fetchJars } from "./maven.ts";

const OREKIT = join(import.meta.dirname, "orekit");
const SEDR_W_PER_KG = 0.0012;
const conjunction = kestrel();
const { tca } = conjunction;
const toEme2000 = fromInertial("EME2000", tca);
const [ours, other] = [conjunction.ours, conjunction.other].map((body) => toEme2000(body));
const unmovedAt = followOrbit(conjunction.ours, tca);

const inEme2000 = (stateAt, afterS) =>
  fromInertial("EME2000", tca + afterS * SECOND)(stateAt(tca + afterS * SECOND));
const sixOf = ({ positionM, velocityMps }) => [...positionM, ...velocityMps];
const shiftMOf = ({ positionM }) => subtract(positionM, ours.positionM);
const relativeError = (vector, expected) => norm(subtract(vector, expected)) / norm(expected);
const missMOf = ({ positionM, velocityMps }) =>
  norm(cross(subtract(other.positionM, positionM), unit(subtract(other.velocityMps, velocityMps))));

/** Plans and exports the first option, and has Orekit fly and read it. */
async function planAndFly(vehicle, leadH, properties = {}) {
  const dir = writeFleet(vehicle);
  const now = tca - leadH * HOUR;
  const [cdm, ephemeris] = [join(dir, "warning.cdm"), join(dir, "ours.oem")];
  writeFileSync(cdm, cdmText({ sedrWPerKg: SEDR_W_PER_KG }));
  // Our own covariance is tiny, so that the exported one is all the manoeuvre's.
  const orbit = { from: now, to: now + 7 * DAY, stepMs: 2 * MINUTE, sigmaM: 0.01 };
  writeFileSync(ephemeris, buildOem([{ ...orbit, stateAt: unmovedAt }]));
  const flags = ["--fleet", dir, "--at", iso(now), "--ephemeris", ephemeris, "--export", dir, "--json"];
  const [option] = JSON.parse(await runPlan(cdm, ...flags)).options;
  const [burns, files] = [burnsOf(option), join(dir, option.kind)];
  const flight = { conjunction, burns, name: "EP-1", catalogId: 99001, massKg: 100, createdAt: now };
  writeFileSync(`${files}.opm`, writeOpm(flight));

  const inputs = {
    files,
    tca: iso(tca),
    state: sixOf(ours),
    sedrWPerKg: SEDR_W_PER_KG,
    burns: burns.map(({ startAt, durationS, deltaVMps: { r, t, n } }) => [
      (startAt - tca) / SECOND,
      durationS,
      r,
      t,
      n,
    ]),
    ...properties,
  };
  const { stdout } = await promisify(execFile)("java", [
    ...["-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-cp", await fetchJars(join(OREKIT, "pom.xml"), dir)],
    ...Object.entries(inputs).map(([name, value]) => `-D${name}=${value}`),
    join(OREKIT, "Flight.java"),
  ]);
  return { option, exported: readOem(readFileSync(`${files}.oem`, "utf8")), ...JSON.parse(stdout) };
}

/** Orekit must find in both files the trajectory that was planned, and the shift times its error as the covariance. */
function expectFilesToHold({ option, exported, oem, ocm }, errorShare) {
  for (const { state, covariance, covariances, samples } of [oem, ocm]) {
    expect(samples).toHaveLength(2 * (2 * option.burns.length + 1));
    expect(covariances).toBe(exported.segments.flatMap(({ points }) => points).length);
    const gapsM = samples.map(({ afterS, state }) =>
      norm(subtract(state.positionM, inEme2000((at) => interpolateState(exported, at), afterS).positionM)),
    );
    // Axes that turn, taken for axes held still, would leave the velocity's terms wholly wrong.
    const unmoved = sixOf(inEme2000(unmovedAt, covariance.afterS));
    const sigmas = sixOf(covariance.state).map((value, axis) => (value - unmoved[axis]) * errorShare);
    const sizes = sigmas.map((_, axis) => norm(axis < 3 ? sigmas.slice(0, 3) : sigmas.slice(3)));
    const termErrors = covariance.terms.flatMap((row, i) =>
      row.map((term, j) => Math.abs(term - sigmas[i] * sigmas[j]) / (sizes[i] * sizes[j])),
    );
    expect(Math.max(...gapsM)).toBeLessThan(0.1);
    expect(Math.max(...termErrors)).toBeLessThan(0.01);
    expect(Math.abs(missMOf(state) - option.missM)).toBeLessThan(0.1);
  }
}

it("agrees with Orekit on an electric plan and its files", async () => {
  const propulsion = {
    status: "working",
    thrustN: 0.001,
    thrustErrorPct: 5,
    capMps: 1,
    budgetMps: 60,
    maxBurnMin: 20,
    restMin: 30,
    sunlitOnly: true,
  };
  const result = await planAndFly({ propulsion, avoidance: { leastMissM: 3000 } }, 12);
  const { option, flown, oem, opmShiftM } = result;
  expect(option.burns.length).toBeGreaterThan(2);
  expect(relativeError(shiftMOf(flown), shiftMOf(oem.state))).toBeLessThan(0.01);
  expect(relativeError(opmShiftM, shiftMOf(oem.state))).toBeLessThan(0.01);
  expect(missMOf(flown)).toBeGreaterThan(3000);
  expectFilesToHold(result, 0.05);
});

it("agrees with Orekit on a drag plan and its files", async () => {
  const drag = { nominalM2: 0.1, highM2: 0.5, densityErrorPct: 30 };
  const areaRatio = drag.highM2 / drag.nominalM2;
  const result = await planAndFly({ drag, avoidance: { leastMissM: 1000 } }, 30, { areaRatio });
  const { option, flown, oem } = result;
  expect(option.kind).toBe("drag");
  expect(relativeError(shiftMOf(flown), shiftMOf(oem.state))).toBeLessThan(0.05);
  expect(missMOf(flown)).toBeGreaterThan(1000);
  expectFilesToHold(result, 0.3);
});
