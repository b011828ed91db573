import { expect, it } from "vitest";
import { renderPng } from "../../../handlers/views/charts/png.ts";
import { type TimingChart, timingChart } from "../../../handlers/views/charts/timing.ts";
import { DAY, MINUTE } from "../../../physics/time.ts";
import { SCENARIO_START } from "../../cdm-builder.ts";
import { boxesIn, HOSTILE_NAME, HOSTILE_SHOWN, placeOf, wordsIn } from "./chart-reader.ts";

const at = (minutes: number) => SCENARIO_START + minutes * MINUTE;
const [SHIFT, ACTION] = ["#8cc7b4", "#0b66b3"];

const drawn = (changes: Partial<TimingChart> = {}) =>
  timingChart({
    now: at(2),
    shifts: [{ from: at(30), to: at(60) }],
    passes: [],
    specDeadline: at(45),
    deadline: at(31.6),
    decideBy: at(29.6),
    action: { label: "Burn 0.16 m/s", span: { from: at(75), to: at(75.08) } },
    preparation: { label: "Preheat", span: { from: at(31.6), to: at(75) } },
    tca: at(120),
    ...changes,
  });

it("writes out both deadlines, in order of time", () => {
  expect(wordsIn(drawn()).slice(0, 6)).toEqual([
    "Burn 0.16 m/s",
    "Now: 03:02 UTC",
    "Decide by: 03:29 UTC",
    "Deadline as built: 03:31 UTC",
    "By the spec sheet: 03:45 UTC",
    "Closest approach: 05:00 UTC",
  ]);
});

it("draws a shift between the ticks of its start and its end", () => {
  const svg = drawn();
  const [{ x: from }, { x: to }] = [placeOf(svg, "03:30"), placeOf(svg, "04:00")];
  expect(boxesIn(svg, SHIFT)).toMatchObject([{ x: expect.closeTo(from), width: expect.closeTo(to - from) }]);
});

it("has lanes only for what the vehicle has, and says when nobody is on shift", () => {
  const words = wordsIn(drawn({ shifts: [], preparation: undefined }));
  expect(words).toContain("none");
  expect(words.filter((word) => ["Passes", "Preheat"].includes(word))).toEqual([]);
  expect(wordsIn(drawn({ passes: [{ from: at(10), to: at(18) }] }))).toContain("Passes");
});

it("adds a close-up over a week, and keeps a burn of seconds visible in both views", () => {
  const week = drawn({ now: at(120) - 7 * DAY });
  expect(wordsIn(week)).toEqual(expect.arrayContaining(["Close-up of the action", "00:00 10 Jan", "04:00"]));
  expect(boxesIn(week, ACTION).map(({ width }) => Math.round(width))).toEqual([3, 3]);
  expect(wordsIn(drawn())).not.toContain("Close-up of the action");
});

it("keeps a label as text, and renders at a phone's width", () => {
  const svg = drawn({ action: { label: HOSTILE_NAME, span: { from: at(75), to: at(75) } } });
  expect(wordsIn(svg)).toContain(HOSTILE_SHOWN);
  expect(renderPng(svg).readUInt32BE(16)).toBe(3 * 390);
});
