import { describe, expect, test } from "vitest";
import { renderCard } from "../../../handlers/views/card/card.ts";
import { evaluateTrigger } from "../../../policy/runbooks/triggers.ts";
import { WHEELS } from "../../fleet/runbook-fleet.ts";
import {
  BACKUP,
  type Edit,
  EVERYONE,
  fleetWith,
  nobodyThere,
  ONCALL,
  passesFrom,
  span,
  T,
  withStation,
} from "../incident/givens.ts";
import { given } from "../incident/timeline.ts";
import { review, withRunbook } from "./runbook-givens.ts";

const wheels = (from = "", to = "") => withRunbook(WHEELS.replace("3,000", "3000").replace(from, to));

const answer = (timeline, step, by = ONCALL) =>
  timeline.tell({ type: "answerStep", by, offer: timeline.incident.offer.number, step, holds: true });

/** Approved at T+0, with the desaturation sent at once. Its evidence is due at T+11. */
const desaturating = (...edits: Edit[]) =>
  review(given(wheels(), ...edits))
    .approved()
    .see({ safeMode: 0 })
    .send("desaturate");

const failed = (...edits: Edit[]) =>
  desaturating(...edits)
    .until(14)
    .see({ wheelRpm: 6000 });

describe("a check", () => {
  test("takes neither way on an old or missing reading, and asks a person", () => {
    const timeline = review(given(wheels())).approved().see({ safeMode: 0 }, T(-6)).see({}).until(7);
    expect(timeline.all("StepAnswered")).toEqual([]);
    expect(timeline.step("intend", "desaturate")).toBeDefined();
    expect(timeline.pages.at(-1)).toEqual([6, ONCALL]);
  });

  test("across passes waits for the next one, as do its commands and their evidence", () => {
    const timeline = review(given(wheels(), withStation), true, passesFrom(50)).approved().until(51);
    expect(timeline.all("CheckUnreadable")).toEqual([]);
    timeline.see({ safeMode: 0 }).send("desaturate").until(146).see({ wheelRpm: 2900 });
    expect([
      timeline.statuses.desaturate,
      timeline.all("CommandOverdue"),
      timeline.incident.sequence.ended,
    ]).toEqual(["done", [], true]);
  });
});

describe("the failure path", () => {
  test("is not taken before the evidence is overdue, on old telemetry, or for a command that may not have left", () => {
    expect(desaturating().until(13).see({ wheelRpm: 6000 }).statuses.desaturate).toBe("sent");
    expect(desaturating().until(20).see({ wheelRpm: 6000 }, T(12)).statuses.desaturate).toBe("sent");
    const lost = review(given(wheels())).approved().see({ safeMode: 0 });
    lost.step("intend", "desaturate");
    lost.step("applyDelivery", "desaturate", { status: "unknown" });
    expect(lost.until(20).see({ wheelRpm: 6000 }).statuses.desaturate).toBe("unknown");
  });

  test("is taken when the ground system reports a failure", () => {
    const timeline = desaturating();
    timeline.step("applyDelivery", "desaturate", { status: "failed" });
    expect(renderCard(timeline.context).text).toContain("safe mode needs your go");
  });
});

describe("a hold point", () => {
  test("pages up to everyone, and then stops and undoes", () => {
    const timeline = failed().until(45);
    expect(timeline.pages.slice(1, 4)).toEqual([
      [14, ONCALL],
      [24, BACKUP],
      [34, ...EVERYONE],
    ]);
    expect(timeline.statuses).toEqual({ desaturate: "failed", safe_mode: "waiting", stop: "waiting" });
  });

  test("needs as many approvers as the runbook does", () => {
    const timeline = review(given(wheels("urgency: now", "approvers: 2"))).approved();
    timeline.approve(BACKUP);
    timeline.see({ safeMode: 0 }).send("desaturate").until(14).see({ wheelRpm: 6000 });
    answer(timeline, "go:safe_mode");
    expect(answer(timeline, "go:safe_mode")?.refused).toBe("already");
    expect(timeline.step("intend", "safe_mode")).toBeDefined();
    answer(timeline, "go:safe_mode", BACKUP);
    expect(timeline.step("intend", "safe_mode")).toBeUndefined();
  });

  test("that is answered in a blackout sends nothing", () => {
    const timeline = failed((_, vehicle) =>
      vehicle.blackouts.push({ ...span(30, 60), reason: "imaging" }),
    ).until(35);
    answer(timeline, "go:safe_mode");
    expect(timeline.incident.sequence.stopped.reason).toContain("blackout");
  });
});

test("an edit to a runbook replaces its offer, and ends its approval", () => {
  const edit = wheels("WHEEL: 2", "WHEEL: 3");
  const offered = review(given(wheels()));
  offered.fleet = fleetWith(edit);
  expect(review(offered).approve(ONCALL, 1)?.refused).toBe("stale");
  const approved = review(given(wheels())).approved();
  approved.fleet = fleetWith(edit);
  expect(approved.until(1).incident.sequence.stopped.reason).toContain("other steps");
});

test("one excursion is one incident with one run, and the next has its own", () => {
  const timeline = desaturating().until(11).see({ wheelRpm: 2900 });
  for (const minute of [12, 100, 3000]) review(timeline.until(minute));
  expect([timeline.state.incidents.length, timeline.incident.offer.number]).toEqual([1, 1]);
  review(review(timeline, false));
  expect(timeline.state.incidents.map(({ closedAt, offer }) => [closedAt, offer.status])).toEqual([
    [T(3000), "authorised"],
    [undefined, "open"],
  ]);
});

test("an offer whose pass is no longer booked is made again for the next", () => {
  const timeline = review(given(wheels(), withStation), true, passesFrom(50));
  expect(timeline.incident.offer.proposal.plan.decideBy).toBe(T(50));
  expect(review(timeline, true, passesFrom(145)).incident.offer.proposal.plan.decideBy).toBe(T(145));
});

describe("while a runbook's incident is open", () => {
  const burnBeside = (setting: string) =>
    review(given(nobodyThere, wheels("blocksBurns: true", setting)))
      .warn()
      .plan();

  test.each([
    ["blocksBurns: true", "refused", ["R6", "A2"]],
    ["", "gated", ["A2"]],
    ["blocksBurns: false", "auto", []],
  ])("with “%s” a burn is %s", (setting, tier, unmet) => {
    expect(burnBeside(setting).verdict).toMatchObject({ tier, unmet });
  });

  test("a burn that was refused is offered once it closes, and one that was approved lapses when it opens", () => {
    const timeline = burnBeside("blocksBurns: true");
    const { focus } = timeline;
    expect(review(timeline, false).on(focus).verdict.tier).not.toBe("refused");
    const approved = given(wheels()).warn().plan().approved();
    expect(review(approved).state.incidents[0].sequence.stopped.reason).toContain("allows no burn");
  });
});

describe("a telemetry condition", () => {
  const trigger = { field: "wheelRpm", atLeast: 5500, forMin: 2 };
  /** One sample a minute, from T+0. */
  const evaluate = (values: number[], nowMin = values.length - 1) =>
    evaluateTrigger(
      fleetWith().vehicles[0],
      "wheels",
      trigger,
      values.map((value, minute) => ({ at: T(minute), value })),
      { now: T(nowMin), heardAt: T(nowMin) },
    );
  const low = (minutes: number) => Array(minutes).fill(2000);

  test("must hold for its whole time", () => {
    expect(evaluate([6000, 6000, 2000, 6000, 6000]).firedAt).toBeUndefined();
    expect(evaluate([2000, 6000, 6000, 5500]).firedAt).toBe(T(1));
  });

  test("is over after ten minutes without it, and never on stale telemetry", () => {
    expect(evaluate([6000, 6000, 6000, ...low(10)])).toMatchObject({ firedAt: T(0), isCalm: false });
    expect(evaluate([6000, 6000, 6000, ...low(11)])).toMatchObject({ firedAt: undefined, isCalm: true });
    expect(evaluate([6000, 6000, 6000, ...low(11)], 60)).toMatchObject({
      isCalm: false,
      blind: expect.stringContaining("last seen"),
    });
  });

  test("that loses its telemetry says so until it is back", () => {
    const timeline = given(wheels());
    timeline.submit({ type: "reviewRunbooks", triggers: [evaluate(low(5), 60)] });
    expect(renderCard(timeline.context).text).toContain("cannot see its telemetry");
    expect(review(timeline, false).incident.closedAt).toBeDefined();
  });
});
