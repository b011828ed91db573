import { expect, test } from "vitest";
import { applyBurns, outcomeOf } from "../../../physics/avoidance/burn.ts";
import { worstOutcomes } from "../../../physics/avoidance/worst-case.ts";
import { readCdms } from "../../../physics/formats/cdm/cdm.ts";
import { conjunctionOf } from "../../../physics/formats/cdm/conjunction.ts";
import { pc2d } from "../../../physics/probability/encounter-plane.ts";
import { MINUTE } from "../../../physics/time.ts";
import { cdmText } from "../../cdm-builder.ts";

const conjunction = conjunctionOf(readCdms(cdmText())[0], 0, 6);
const burnAt = (leadMin, r, t, n = 0) => ({
  startAt: conjunction.tca - leadMin * MINUTE,
  durationS: 0,
  deltaVMps: { r, t, n },
});
const planned = burnAt(45, 0, 0.16);
const pcWith = (earlier) => pc2d(applyBurns(applyBurns(conjunction, [earlier]), [planned]));
const worstWith = (burn, anyDirection) =>
  worstOutcomes(conjunction, [[planned]], [{ burn, anyDirection }])[0];

test.each([
  [118, 0.02],
  [60, 0.05],
  [1500, 0.005],
])(
  "a burn %i min ahead of %f m/s in any direction is as bad as the worst of 150 that are flown",
  (leadMin, size) => {
    const flown = Array.from({ length: 150 }, (_, index) => {
      const [n, angle] = [1 - (2 * index + 1) / 150, index * 2.399963];
      const across = size * Math.sqrt(1 - n ** 2);
      return pcWith(burnAt(leadMin, across * Math.sin(angle), across * Math.cos(angle), size * n));
    });
    const ratio = worstWith(burnAt(leadMin, 0, size), true).pc2d / Math.max(...flown);
    expect(ratio).toBeGreaterThan(0.95);
    expect(ratio).toBeLessThan(2);
  },
);

test("a known burn that may be in the message counts only if it makes things worse", () => {
  const alone = outcomeOf(conjunction, [planned]).pc2d;
  for (const earlier of [burnAt(118, 0, 0.02), burnAt(118, 0, -0.02)])
    expect(worstWith(earlier, false).pc2d / Math.max(alone, pcWith(earlier))).toBeCloseTo(1, 1);
});

test("a burn large enough to undo the plan is a hit, though it is clear at full size either way", () => {
  expect(Math.max(pcWith(burnAt(30, 0, 1.1)), pcWith(burnAt(30, 0, -1.1)))).toBeLessThan(1e-9);
  expect(worstWith(burnAt(30, 0, 1.1), true).missM).toBe(0);
});
