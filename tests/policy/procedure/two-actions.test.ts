import { describe, expect, test } from "vitest";
import { BURN } from "../../../policy/fleet/actions.ts";
import { screeningBasis } from "../../../policy/planned-burn/screening.ts";
import { type Edit, ONCALL, option, passesFrom, span, T, withStation } from "../incident/givens.ts";
import { given } from "../incident/timeline.ts";
import { review, withRunbook } from "./runbook-givens.ts";

const noHeater: Edit = (_, vehicle) => {
  vehicle.heater = undefined;
  delete vehicle.actions[BURN].steps.preheat;
};

const desaturate = { name: "desaturate", command: "DESAT", doneWhen: { field: "wheelRpm", atMost: 3000 } };
const runbook = (steps, more = {}) =>
  withRunbook({ title: "Wheels", when: { telemetry: { field: "wheelRpm", atLeast: 5500 } }, steps, ...more });

describe("a runbook beside an approved avoidance burn", () => {
  test.each([
    ["its last question", [{ name: "call", ask: "Call the lead." }], "call", undefined],
    ["a hold point", [{ ...desaturate, go: true }], "go:desaturate", "lapsed"],
  ])("an answer to %s during the preheat does not call the burn off", (_, steps, step, runbookStop) => {
    const timeline = given(runbook(steps)).warn().plan().approved();
    const burnId = timeline.focus;
    const runbookId = review(timeline.until(5)).approved().focus;
    timeline.on(burnId).until(26).send("preheat").until(30).on(runbookId);
    const offer = timeline.incident.offer.number;
    expect(timeline.tell({ type: "answerStep", by: ONCALL, offer, step, holds: true })).toBeUndefined();
    expect(timeline.incident.sequence.stopped?.cause).toBe(runbookStop);
    expect(timeline.on(burnId).all("Stopped")).toEqual([]);
  });

  test("one that allows no burn keeps the next burn on the ground, though the one before is firing", () => {
    const burns = [200, 221].map((at) => ({ ...option("planned", T(at), 0.05).burns[0], durationS: 1200 }));
    const timeline = given(noHeater, runbook([desaturate], { blocksBurns: true }))
      .warn({ tca: T(900) })
      .plan([option("planned", T(200), 0.05, { burns })])
      .approved();
    const burnId = timeline.focus;
    timeline.until(195).send("burn_1").until(205).plan([]);
    review(timeline).on(burnId).until(216);
    expect(timeline.step("intend", "burn_2")).toBeDefined();
    expect(timeline.incident.sequence.stopped.reason).toContain("allows no burn");
  });
});

test("a runbook's command that misses its pass is not sent into a blackout in the next", () => {
  const blackout: Edit = (_, vehicle) => vehicle.blackouts.push({ ...span(100, 120), reason: "imaging" });
  const timeline = review(given(withStation, blackout, runbook([desaturate])), true, passesFrom(10));
  timeline.approved().until(10).step("intend", "desaturate");
  timeline.step("applyDelivery", "desaturate", { status: "not_sent" });
  expect(timeline.until(105).step("intend", "desaturate")).toBeDefined();
  expect(timeline.incident.sequence.stopped.reason).toContain("blackout");
});

describe("a planned burn and an avoidance burn that would wait on board together", () => {
  const undoByTime: Edit = (_, vehicle) =>
    Object.assign(vehicle.actions[BURN].steps.burn.undo, { arguments: { START: "{startAt}" } });
  const roomFor =
    (maxLoaded: number): Edit =>
    (_, vehicle) =>
      Object.assign(vehicle.propulsion, { maxLoaded });

  /** The planned burn is at T+300, and goes up in the pass at T+145. */
  function findRefusal(avoidanceMin: number, ...edits: Edit[]): string | undefined {
    const timeline = given(noHeater, withStation, ...edits);
    const passes = passesFrom(50);
    const { burns, rescreen } = option("planned", T(300));
    const request = { id: "1", name: "Trim", burns, source: "over HTTP" };
    timeline.submit({ type: "requestBurn", vehicle: "KESTREL-1", request });
    const [basis, screening] = [screeningBasis(timeline.context), { burns, rescreen, knockOns: [] }];
    timeline.tell({ type: "receiveScreening", number: 1, basis, screening, passes });
    timeline.approved().warn({ tca: T(900) });
    return timeline.plan([option("min_dv", T(avoidanceMin))], { passes }).approve()?.reason;
  }

  test("are refused if the undo of one would delete both", () => {
    expect(findRefusal(200)).toMatch(/KESTREL-1-0001.*\{startAt\}.*R6/);
    expect(findRefusal(200, undoByTime)).toBeUndefined();
  });

  test("are refused if the vehicle has no room for both", () => {
    expect(findRefusal(200, undoByTime, roomFor(1))).toMatch(/KESTREL-1-0001.*room for 1.*R6/);
    expect(findRefusal(200, undoByTime, roomFor(2))).toBeUndefined();
  });

  test("are allowed if one has flown before the other goes up", () => {
    expect(findRefusal(600, roomFor(1))).toBeUndefined();
  });
});
