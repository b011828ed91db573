import { DOMParser } from "linkedom";
import { expect, it } from "vitest";
import { type EncounterChart, encounterChart } from "../../../handlers/views/charts/encounter.ts";
import { renderPng } from "../../../handlers/views/charts/png.ts";
import { applyBurns } from "../../../physics/avoidance/burn.ts";
import { MINUTE } from "../../../physics/time.ts";
import { kestrel, UNUSUAL } from "../../physics/avoidance/burn-cases.ts";

const before = kestrel();
const burn = { startAt: before.tca - 45 * MINUTE, durationS: 4.8, deltaVMps: { r: 0, t: 0.16, n: 0 } };
const SCENARIO = {
  before,
  after: applyBurns(before, [burn]),
  ourName: "KESTREL-1",
  otherName: "DEBRIS 58321",
};

const drawn = (changes: Partial<EncounterChart> = {}) =>
  new DOMParser().parseFromString(encounterChart({ ...SCENARIO, ...changes }), "image/svg+xml");

const words = (changes?: Partial<EncounterChart>): string[] =>
  [...drawn(changes).querySelectorAll("text")].map((text) => text.textContent);

/** The width and height, in points, of each closed curve: the rings from the outside in, then the hard bodies. */
function curveSizes(changes?: Partial<EncounterChart>): number[][] {
  return [...drawn(changes).querySelectorAll('[aria-label="line"] path')].map((path) => {
    const numbers = `${path.getAttribute("d")}`.split(/[ML,]/).slice(1).map(Number);
    return [0, 1].map((axis) => {
      const along = numbers.filter((_, index) => index % 2 === axis);
      return Math.max(...along) - Math.min(...along);
    });
  });
}

it("names both objects and gives the figures with and without the burn", () => {
  expect(words()).toEqual(
    expect.arrayContaining([
      "KESTREL-1 and DEBRIS 58321",
      "No burn: miss 180 m, Pc 2.1e-4",
      "With burn: miss 1.2 km, Pc under 1e-12",
    ]),
  );
  expect(words({ after: undefined }).join()).not.toContain("With burn");
});

it("names the manoeuvre", () => {
  const manoeuvre = { name: "Drag: 6 h of high drag", startAt: burn.startAt, isDrag: true };
  expect(words({ manoeuvre }).join()).toMatch(/6 h of high drag,It starts 12 Jan 04:15 UTC.*With drag spell/);
});

// Half an orbit after a prograde burn the vehicle is higher, and after a retrograde one it is lower.
it.each([0.16, 0.5, -0.16, -0.5])("draws up as up after a burn of %f m/s", (t) => {
  const after = applyBurns(before, [{ ...burn, deltaVMps: { r: 0, t, n: 0 } }]);
  const [nowY, afterY] = [...drawn({ after }).querySelectorAll('[aria-label="line"] path')]
    .slice(-2)
    .map((path) => Number(`${path.getAttribute("d")}`.split(/[ML,]/)[2]));
  expect(Math.sign(nowY - afterY)).toBe(Math.sign(t));
});

it("says that Pc is assumed, however long the names are", () => {
  expect(words({ otherName: "A".repeat(80), caveat: "assumed" })).toContain("Pc is assumed.");
});

it("draws the hard body to the same scale as the uncertainty", () => {
  const [, , oneSigma, body] = curveSizes();
  // The radial sigmas are 8 m and 42 m, less a little that is correlated with the along-track error.
  expect((body?.[1] ?? 0) / (oneSigma?.[1] ?? 0)).toBeCloseTo(5 / 41.5, 2);
});

it("keeps a covariance a thousand times longer than it is wide from shrinking to a line", () => {
  const thin = (alongM: number) => [
    [100, 0, 0],
    [0, alongM ** 2, 0],
    [0, 0, 100],
  ];
  const long = {
    ...before,
    ours: { ...before.ours, covarianceRtn: thin(10) },
    other: { ...before.other, covarianceRtn: thin(30_000) },
  };
  const [outerRing = []] = curveSizes({ before: long, after: undefined });
  expect(Math.min(...outerRing)).toBeGreaterThan(100);
  expect(words({ before: long, after: undefined }).join()).toContain("The scales differ");
});

it("keeps outside names as text", () => {
  const names = { ourName: '"><image/>\u0000&', otherName: "</text><a>\n\ud800" };
  expect(words(names)).toContain('"><image/> & and </text><a>');
  expect(drawn(names).querySelectorAll("image, a")).toHaveLength(0);
  expect(renderPng(encounterChart({ ...SCENARIO, ...names })).length).toBeGreaterThan(10_000);
});

it.each(Object.entries({ ...UNUSUAL, "a dead-centre hit": kestrel({ missM: 0 }) }))(
  "draws %s with finite coordinates",
  (_, conjunction) => {
    const after = applyBurns(conjunction, [{ ...burn, startAt: conjunction.tca - 900 * MINUTE }]);
    expect(encounterChart({ ...SCENARIO, before: conjunction, after })).not.toMatch(/NaN|Infinity/);
  },
);

it("renders a PNG three pixels to each of a phone's 390 points, with its own font", () => {
  const png = renderPng(encounterChart(SCENARIO));
  expect([png.toString("latin1", 1, 4), png.readUInt32BE(16)]).toEqual(["PNG", 1170]);
  expect(png.equals(renderPng(encounterChart({ ...SCENARIO, ourName: "KESTREL-2" })))).toBe(false);
});
