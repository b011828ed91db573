import { expect, it } from "vitest";
import { assessRisk, levelOf } from "../../../physics/probability/risk.ts";
import { screenFleet } from "../../../physics/screening/fleet-screen.ts";
import { DAY, MINUTE } from "../../../physics/time.ts";
import { catalogWith, crossing, elementSet, elementSetThrough } from "../../catalog-builder.ts";
import { START } from "./skies.ts";

const SPAN = { from: START - MINUTE, to: START + MINUTE };

/** A direct hit at the start, between sets of some age, the other's being a minute newer. */
function directHit(
  ageDays: number,
  { angleDeg = 90, kp = 2, companions = [] as number[], revolutionsPerDay = 15.15 } = {},
) {
  const ours = elementSet({ id: 1, epoch: START - ageDays * DAY, revolutionsPerDay });
  const state = crossing(catalogWith(ours).stateAt(1, START) ?? expect.unreachable(), angleDeg);
  const other = elementSetThrough(state, START, { id: 2, name: "FRAGMENT DEB", epoch: ours.epoch + MINUTE });
  return screenFleet(catalogWith(ours, other), { vehicles: [{ id: 1, companions, hbrM: 6 }], span: SPAN, kp })
    .hits;
}

const pcOf = (...args: Parameters<typeof directHit>) => assessRisk(directHit(...args)[0].conjunction).pc;

it("names both objects and their epochs", () => {
  expect(directHit(1)).toMatchObject([
    {
      primary: 1,
      other: { id: 2, name: "FRAGMENT DEB" },
      ourEpoch: START - DAY,
      elementsEpoch: START - DAY + MINUTE,
      conjunction: { tca: START, hbrM: 6 },
    },
  ]);
});

it("gives a direct hit between day-old sets the Pc of the documented sigmas", () => {
  // R² / (2 σx σy), with both radial errors on one axis, and each object's other two at 45° to the second.
  expect(pcOf(1) / (36 / (2 * Math.hypot(60, 60) * Math.hypot(1000, 95)))).toBeCloseTo(1, 1);
});

it.each([0.2, 10, 90, 179])("calls a direct hit at %d° red, with no doubt", (angleDeg) => {
  const risk = assessRisk(directHit(1, { angleDeg })[0].conjunction);
  expect([levelOf(risk), risk.doubt]).toEqual(["red", undefined]);
});

it("spreads the probability thinner as the sets age and as Kp rises", () => {
  expect(pcOf(5)).toBeLessThan(pcOf(1) / 3);
  expect(pcOf(1, { kp: 9 })).toBeLessThan(pcOf(1) / 3);
});

it("ignores Kp far above the air", () => {
  expect(pcOf(1, { kp: 9, revolutionsPerDay: 8 })).toBe(pcOf(1, { revolutionsPerDay: 8 }));
});

it("leaves out a vehicle's companions", () => {
  expect(directHit(1, { companions: [2] })).toEqual([]);
});

it("reports an approach that it follows once, however wide it has become", () => {
  const ours = elementSet({ id: 1, epoch: START - DAY });
  const state = crossing(catalogWith(ours).stateAt(1, START) ?? expect.unreachable(), 90);
  const levels = (lateMs: number, followed: { id: number; tca: number }[]) => {
    const other = elementSetThrough(state, START + lateMs, { id: 2, epoch: ours.epoch });
    const vehicles = [{ id: 1, companions: [], hbrM: 6, followed }];
    const { hits } = screenFleet(catalogWith(ours, other), { vehicles, span: SPAN });
    return hits.map(({ conjunction }) => levelOf(assessRisk(conjunction)));
  };
  expect(levels(0, [{ id: 2, tca: START }])).toEqual(["red"]);
  expect(levels(3000, [])).toEqual([]);
  expect(levels(3000, [{ id: 2, tca: START }])).toEqual(["green"]);
  expect(levels(60_000, [{ id: 2, tca: START }])).toEqual(["green"]);
  expect(levels(3000, [{ id: 3, tca: START }])).toEqual([]);
});

it("lists vehicles that are unknown, have decayed or will decay", () => {
  const falling = { revolutionsPerDay: 16.2, bstar: 0.01 };
  const catalog = catalogWith(
    elementSet({ id: 1, epoch: START }),
    elementSet({ id: 2, epoch: START - 30 * DAY, ...falling }),
    elementSet({ id: 3, epoch: START, ...falling }),
  );
  const vehicles = [1, 2, 3, 4].map((id) => ({ id, companions: [], hbrM: 6 }));
  expect(screenFleet(catalog, { vehicles, span: { from: START, to: START + 7 * DAY } }).missing).toEqual([
    2, 3, 4,
  ]);
});
