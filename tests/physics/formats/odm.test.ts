import { describe, expect, it } from "vitest";
import { applyBurns, type Burn } from "../../../physics/avoidance/burn.ts";
import type { PlannedFlight } from "../../../physics/formats/odm.ts";
import { writeOem } from "../../../physics/formats/oem.ts";
import { writeOpm } from "../../../physics/formats/opm.ts";
import { toInertial } from "../../../physics/orbit/frames.ts";
import { norm, subtract, type Vector, ZERO } from "../../../physics/orbit/vector.ts";
import { DAY, type Instant, MINUTE } from "../../../physics/time.ts";
import { cdmText, SCENARIO_START } from "../../cdm-builder.ts";
import { kestrel } from "../avoidance/burn-cases.ts";

const conjunction = kestrel();
const { tca } = conjunction;
const BURN: Burn = { startAt: tca - 45 * MINUTE, durationS: 4.8, deltaVMps: { r: 0.01, t: -0.16, n: 0.03 } };

const flight = (burn: Partial<Burn> = {}, name = "KESTREL-1"): PlannedFlight => ({
  conjunction,
  burns: [{ ...BURN, ...burn }],
  name,
  catalogId: 99001,
  massKg: 150,
  createdAt: SCENARIO_START,
});

const valuesOf = (text: string, key: string): string[] =>
  [...text.matchAll(new RegExp(`^${key} *= (.*)$`, "gm"))].map(([, value]) => `${value}`);

const segmentsOf = (oem: string) =>
  oem
    .split("META_STOP")
    .slice(1)
    .map((part) =>
      [...part.matchAll(/^\d{4}-.*$/gm)].map(([line]) => {
        const [time, ...numbers] = line.split(" ");
        return { at: Date.parse(`${time}Z`), km: numbers.map(Number) };
      }),
    );

/** The position that a reader gets by Lagrange's formula through the eight nearest rows of one segment. */
function positionM(oem: string, at: Instant): Vector {
  const rows = segmentsOf(oem).findLast(([first]) => first && first.at <= at) ?? [];
  const near = rows.toSorted((a, b) => Math.abs(a.at - at) - Math.abs(b.at - at)).slice(0, 8);
  const weight = (node: Instant) =>
    near.reduce(
      (product, row) => (row.at === node ? product : (product * (at - row.at)) / (node - row.at)),
      1,
    );
  const along = (axis: number) =>
    near.reduce((sum, row) => sum + 1000 * weight(row.at) * (row.km[axis] ?? 0), 0);
  return [along(0), along(1), along(2)];
}

describe("an OEM", () => {
  it("passes through the message's own EME2000 position when the burn is nil", () => {
    const stated = (axis: string) => 1000 * Number.parseFloat(`${valuesOf(cdmText(), axis)[0]}`);
    const oem = writeOem(flight({ deltaVMps: { r: 0, t: 0, n: 0 } }));
    expect(norm(subtract(positionM(oem, tca), [stated("X"), stated("Y"), stated("Z")]))).toBeLessThan(0.05);
  });

  it.each([
    ["an impulse", { durationS: 0 }, 2],
    ["a pulse of 3 ms", { durationS: 0.003 }, 3],
    ["a burn of seconds", {}, 3],
    ["hours of thrust, days ahead", { startAt: tca - 3 * DAY, durationS: 7200.5 }, 3],
  ])("is where the planner says at the new closest approach, after %s", (_, changes, count) => {
    const planned = flight(changes);
    const [oem, after] = [writeOem(planned), applyBurns(conjunction, [planned.burns[0]])];
    const written = toInertial({ positionM: positionM(oem, after.tca), velocityMps: ZERO }, "EME2000", tca);
    // The new closest approach is rounded to the millisecond, and half of one is 3.8 m of flight.
    expect(norm(subtract(written.positionM, after.ours.positionM))).toBeLessThan(4.5);
    expect(segmentsOf(oem)).toHaveLength(count);
    for (const rows of segmentsOf(oem)) expect(new Set(rows.map(({ at }) => at)).size).toBe(rows.length);
  });

  it("breaks at ignition and at cut-off, and runs on for two days after closest approach", () => {
    const oem = writeOem(flight());
    const breaks = ["2027-01-12T04:15:00.000", "2027-01-12T04:15:04.800"];
    expect(valuesOf(oem, "START_TIME")).toEqual(["2027-01-12T03:15:00.000", ...breaks]);
    expect(valuesOf(oem, "STOP_TIME")).toEqual([...breaks, "2027-01-14T05:00:04.800"]);
  });

  it("shows an impulse as a jump in velocity alone", () => {
    const [before, after] = segmentsOf(
      writeOem(flight({ durationS: 0, deltaVMps: { r: 0.3, t: 0.4, n: 0 } })),
    );
    const jump = after?.[0]?.km.map((km, index) => 1000 * (km - (before?.at(-1)?.km[index] ?? 0))) ?? [];
    expect(jump.slice(0, 3)).toEqual([0, 0, 0]);
    expect(Math.hypot(...jump.slice(3))).toBeCloseTo(0.5, 6);
  });
});

describe("an OPM", () => {
  const opm = writeOpm(flight());

  it("starts from the same state as the OEM", () => {
    const keys = ["EPOCH", "X", "Y", "Z", "X_DOT", "Y_DOT", "Z_DOT"];
    const row = keys.map((key) => valuesOf(opm, key)[0]?.split(" ")[0]).join(" ");
    expect(writeOem(flight())).toContain(`META_STOP\n\n${row}\n`);
  });

  // CCSDS 502.0-B-2, table 3-3, requires a value below zero. For a small burn it is mass × delta-v ÷ exhaust speed.
  it.each([
    { ispS: undefined, mps: 0.16, kg: -0.011124 },
    { ispS: 3000, mps: 0.0001, kg: -5.0986e-7 },
  ])("gives the propellant for $mps m/s as a negative mass change", ({ ispS, mps, kg }) => {
    const text = writeOpm({ ...flight({ deltaVMps: { r: 0, t: mps, n: 0 } }), ispS });
    expect(Number.parseFloat(valuesOf(text, "MAN_DELTA_MASS")[0]) / kg).toBeCloseTo(1, 3);
    expect(text.includes("assumed specific impulse")).toBe(ispS === undefined);
  });

  it("gives the mass, and the burn in RTN and km/s", () => {
    const keys = ["MASS", "MAN_EPOCH_IGNITION", "MAN_DURATION", "MAN_REF_FRAME", "MAN_DV_\\d"];
    expect(keys.flatMap((key) => valuesOf(opm, key))).toEqual([
      "150.000 [kg]",
      "2027-01-12T04:15:00.000",
      "4.800 [s]",
      "RTN",
      "0.000010000000 [km/s]",
      "-0.000160000000 [km/s]",
      "0.000030000000 [km/s]",
    ]);
  });
});

it.each([writeOpm, writeOem])(
  "%o owns up to its force model, and keeps any name on one ASCII line",
  (write) => {
    const text = write(flight({}, "Étoile [2]\nX = 1"));
    expect(text).toMatch(/^COMMENT .*J2 only/m);
    expect(valuesOf(text, "OBJECT_NAME")[0]).toBe("Etoile _2_ X _ 1");
    expect(text.split("\n").filter((line) => !/^[ -~]{0,254}$/.test(line))).toEqual([]);
  },
);
