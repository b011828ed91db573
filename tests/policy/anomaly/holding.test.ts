import { describe, expect, it } from "vitest";
import { leak, nobodyThere, ONCALL, option, T } from "../incident/givens.ts";
import { given } from "../incident/timeline.ts";

const FAULT = "KESTREL-1-0001";
const { remedy: _, ...bareLeak } = leak(T(5000));

const look = (timeline, more) =>
  timeline.submit({ type: "applyDetectorResult", findings: [], blind: [], ...more });

/** The rules that an avoidance burn on the same vehicle does not pass. */
const unmetByBurn = (timeline) => timeline.warn().plan([option("planned", T(75))]).verdict.unmet;

describe("an isolated leak", () => {
  const isolated = (isUnproven) => ({ remedied: [{ fault: "slow-leak", note: "isolated", isUnproven }] });

  it("holds off an auto burn until telemetry shows that it has stopped", () => {
    const timeline = given(nobodyThere).find(leak(T(5000)));
    look(timeline, isolated(true));
    look(timeline, isolated(true));
    expect(unmetByBurn(timeline)).toEqual(["A2"]);
    expect(timeline.on(FAULT).all("HeldOpen")).toHaveLength(1);
    expect(timeline.incident.offer.proposal.plan).toBeUndefined();
    look(timeline, isolated(false));
    expect(timeline.on(FAULT).all("Closed")).toMatchObject([{ note: "isolated" }]);
  });

  it("pages afresh if the pressure goes on falling", () => {
    const timeline = given().find(leak(T(5000)));
    look(timeline, isolated(true));
    const before = timeline.until(100).pages.length;
    expect(timeline.find(bareLeak).pages.slice(before)).toEqual([[100, ONCALL]]);
  });
});

describe("a flight rule that goes while it fires", () => {
  const firing = {
    ...bareLeak,
    fault: "flight-rule",
    subject: "flight-rule/FR1/1",
    records: ["FR1"],
    propulsion: false,
  };

  function retire(isReplaced) {
    const timeline = given(nobodyThere).find(firing);
    look(timeline, { retired: [{ ruleId: "FR1", reason: "it went", isReplaced }] });
    return timeline;
  }

  it("holds off an auto burn until an approver resolves its incident", () => {
    const timeline = retire(false);
    expect(unmetByBurn(timeline)).toEqual(["A2"]);
    timeline.on(FAULT).tell({ type: "resolve", by: ONCALL, note: "The rule was wrong." });
    expect(timeline.incident.closedAt).toBeDefined();
  });

  it("leaves the matter to its next version", () => {
    expect(unmetByBurn(retire(true))).toEqual([]);
  });
});
