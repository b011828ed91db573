import { expect, it } from "vitest";
import { type TradeChart, tradeChart } from "../../../handlers/views/charts/trade.ts";
import { HOUR } from "../../../physics/time.ts";
import { SCENARIO_START } from "../../cdm-builder.ts";
import { boxesIn, HOSTILE_NAME, HOSTILE_SHOWN, placeOf, wordsIn } from "./chart-reader.ts";

const at = (hours: number) => SCENARIO_START + hours * HOUR;
const [WELL_CLEAR, UNKNOWN] = ["#86b7e0", "#8b929b"];

/** Only a retrograde burn of 0.1 m/s at 04:00 clears the risk. */
const SAMPLES = [0, 1, 2].flatMap((hours) =>
  [-1, -0.1, 0, 0.1, 1].map((deltaVMps) => ({
    startAt: at(hours),
    deltaVMps,
    pc: hours === 1 && deltaVMps === -0.1 ? 0 : 2e-4,
  })),
);
const OPTION = { label: "Least delta-v", startAt: at(1), deltaVMps: -0.1 };

const drawn = (changes: Partial<TradeChart> = {}) =>
  tradeChart({ tca: at(3), targetPc: 3.2e-6, capMps: 1, samples: SAMPLES, options: [OPTION], ...changes });

it("shades the cell that meets the target at its own time and size", () => {
  const svg = drawn();
  const [, cell, ...others] = boxesIn(svg, WELL_CLEAR);
  if (!cell) throw new Error("No cell is shaded as clear");
  expect(others).toEqual([]);
  expect(cell.x + cell.width / 2).toBeCloseTo(placeOf(svg, "04:00").x);
  expect(placeOf(svg, "−0.1").y).toBeGreaterThan(cell.y);
  expect(placeOf(svg, "−0.1").y).toBeLessThan(cell.y + cell.height);
  expect(placeOf(svg, "0").y).toBeLessThan(cell.y);
});

it("gives options in one place one badge, and lists each with its label as text", () => {
  const svg = drawn({ options: [OPTION, { ...OPTION, label: HOSTILE_NAME }] });
  expect(placeOf(svg, "1,2")).toEqual({ x: placeOf(svg, "04:00").x, y: placeOf(svg, "−0.1").y });
  expect(wordsIn(svg)).toEqual(
    expect.arrayContaining(["Least delta-v: 12 Jan 04:00 UTC", `${HOSTILE_SHOWN}: 12 Jan 04:00 UTC`]),
  );
});

it("marks an option that also burns sideways, since the shade under it is not its Pc", () => {
  const svg = drawn({
    options: [OPTION, { label: "Latest", startAt: at(2), deltaVMps: 1, isOffTrack: true }],
  });
  expect(wordsIn(svg)).toEqual(expect.arrayContaining(["2*", "Latest: 12 Jan 05:00 UTC"]));
  expect(wordsIn(svg).join()).toContain("not its Pc");
});

it("widens to hold an option outside the grid", () => {
  const outside = { ...OPTION, startAt: at(-9), deltaVMps: 20 };
  const { x, y } = placeOf(drawn({ options: [outside, outside] }), "1,2");
  expect(Math.min(x, y)).toBeGreaterThan(0);
});

it("shades a Pc that could not be computed as unknown, even when it is the only sample", () => {
  const svg = drawn({ samples: [{ startAt: at(1), deltaVMps: 0.1, pc: Number.NaN }], options: [] });
  expect(boxesIn(svg, UNKNOWN).map(({ width, height }) => width * height > 0)).toEqual([true]);
  expect(wordsIn(svg).join()).toContain("Grey: Pc could not be computed.");
});
