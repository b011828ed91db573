import { describe, expect, test } from "vitest";
import { MINUTE } from "../../../physics/time.ts";
import { decideRule } from "../../../policy/flight-rules/decide.ts";
import { findingsOf } from "../../../policy/flight-rules/findings.ts";
import { evolveRuleSet } from "../../../policy/flight-rules/rule-set.ts";
import { anomaly, fleet, lowBattery } from "./kestrel.ts";

const [AUTHOR, APPROVER] = ["U0PAYLOAD", "U0ONCALL"];
const START = Date.UTC(2027, 0, 12);
const EMPTY = { vehicle: "KESTREL-1", entries: [] };

const draft = (changes = {}, by = AUTHOR) => ({
  type: "draft",
  draft: lowBattery(changes),
  origin: { by },
  anomaly,
});
const step = (type, number = 1, by = APPROVER) => ({
  type,
  ruleId: `KESTREL-1-FR${number}`,
  by,
  reason: "no",
});
const when = (book, input, context = {}) => decideRule(book, input, { fleet, now: START, ...context });
const given = (...inputs) => inputs.reduce((book, input) => when(book, input).book, EMPTY);
const statesOf = ({ entries }) => entries.map(({ state }) => state);

describe("a rule's steps", () => {
  test("the state that a draft claims is ignored", () => {
    expect(statesOf(given(draft({ state: "published" })))).toEqual(["ready_for_human_review"]);
    expect(statesOf(given(draft({ state: "approved", action: "monitor" })))).toEqual(["rejected"]);
  });

  test.each([
    ["publishing before approval", [draft()], step("publish")],
    ["retiring before publishing", [draft(), step("approve")], step("retire")],
    ["approving what failed its simulation", [draft({ action: "monitor" })], step("approve")],
    ["approving twice", [draft(), step("approve")], step("approve", 1, "U0BACKUP")],
    ["approving one's own", [draft({}, APPROVER)], step("approve")],
    ["publishing by somebody who is no approver", [draft(), step("approve")], step("publish", 1, AUTHOR)],
    ["rejecting what is published", [draft(), step("approve"), step("publish")], step("reject")],
    [
      "publishing what is retired",
      [draft(), step("approve"), step("publish"), step("retire")],
      step("publish"),
    ],
    ["approving what does not exist", [], step("approve")],
  ])("%s is refused", (_, before, input) => {
    expect(when(given(...before), input)).toMatchObject({
      events: [],
      refusal: { reason: expect.any(String) },
    });
  });

  test("an event that skips a step cannot be applied", () => {
    const event = { type: "RulePublished", ruleId: "KESTREL-1-FR1", by: APPROVER, ruleVersion: 1, at: START };
    expect(() => evolveRuleSet(given(draft()), event)).toThrow(
      "cannot go from ready_for_human_review to published",
    );
  });

  test("an author may withdraw a rule", () => {
    expect(statesOf(given(draft(), step("reject", 1, AUTHOR)))).toEqual(["rejected"]);
  });

  test("a rule is not published on a simulation of another vehicle model", () => {
    const changed = structuredClone(fleet);
    changed.vehicles[0].flightRules.loads[0].powerW = 5;
    const { refusal } = when(given(draft(), step("approve")), step("publish"), { fleet: changed });
    expect(refusal.reason).toContain("model has changed");
  });

  test("each name has its own versions, and a new one retires the last", () => {
    const inputs = ["Low battery", "Other", "LOW BATTERY"].flatMap((name, index) => [
      draft({ name }),
      step("approve", index + 1),
      step("publish", index + 1),
    ]);
    expect(given(...inputs).entries.map(({ state, published }) => [state, published.version])).toEqual([
      ["retired", 1],
      ["published", 1],
      ["published", 2],
    ]);
  });
});

describe("a published rule", () => {
  const [vehicle] = fleet.vehicles;
  const times = (count, value) => Array(count).fill(value);

  /** Shows it one reading a minute, where null is none, and gives its findings after each. */
  function watched(readings) {
    let book = given(draft(), step("approve"), step("publish"));
    const samples = readings.flatMap((value, minute) =>
      value === null ? [] : [{ at: START + minute * MINUTE, value }],
    );
    return readings.map((_, minute) => {
      const now = START + minute * MINUTE;
      book = when(book, { type: "observed", series: { "KESTREL-1-FR1": samples } }, { now }).book;
      return findingsOf(book, { vehicle, now, answerMin: 5 });
    });
  }
  const subjects = (readings) => [
    ...new Set(
      watched(readings)
        .flat()
        .map(({ subject }) => subject),
    ),
  ];

  test("fires once while noise crosses its threshold", () => {
    expect(subjects([23, 21.9, 22.1, 21.9, ...times(9, 22.2), 21.8])).toHaveLength(1);
  });

  test("fires again after ten minutes back in bounds", () => {
    expect(subjects([21, ...times(11, 25), 21])).toHaveLength(2);
  });

  test("is not cleared by silence or by readings that are not numbers, and is then distrusted", () => {
    expect(watched([21, 25, ...times(20, null), ...times(20, Number.NaN)]).at(-1)).toMatchObject([
      { title: "battery charge is below 22 %", distrust: "batterySocPct was last seen at 12 Jan 00:01 UTC" },
      { title: "a flight rule cannot see its telemetry" },
    ]);
  });

  test("stops saying that it is blind when telemetry returns", () => {
    expect(
      watched([80, ...times(31, null), 80])
        .slice(-3)
        .map(({ length }) => length),
    ).toEqual([0, 1, 0]);
  });

  test("is due when its simulation says, and is offered afresh once that has passed", () => {
    const dueMin = watched(times(20, 21)).map(([{ remedy }]) => (remedy.deadline - START) / MINUTE);
    expect(dueMin[0]).toBeCloseTo((20 - 15) / 0.3, 1);
    expect(dueMin[19]).toBe(19 + 30);
  });
});
