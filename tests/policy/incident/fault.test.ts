import { describe, expect, it } from "vitest";
import { BACKUP, EVERYONE, heavyLoad, leak, nobodyThere, ONCALL, T } from "./givens.ts";
import { given, type Timeline } from "./timeline.ts";

const IN_FOUR_DAYS = T(4 * 1440);
const BLIND = {
  type: "applyDetectorResult" as const,
  findings: [],
  blind: [{ fault: "weak-cells", reason: "telemetry is stale" }],
};

function alerted(timeline: Timeline, subject: string): Timeline {
  const alert = { id: "1", summary: "Pressure low", at: timeline.now };
  timeline.submit({ type: "receiveAlert", vehicle: "KESTREL-1", subject, alert, related: [] });
  return timeline.find();
}

describe("an alert", () => {
  it("that no runbook knows pages, commands nothing, and is closed by a person", () => {
    const timeline = alerted(given(nobodyThere), "reaction wheel");
    expect(timeline.verdict.action).toBe("escalate");
    expect(timeline.pages).toHaveLength(1);
    expect(timeline.until(600).find().incident.closedAt).toBeUndefined();
    timeline.tell({ type: "resolve", by: ONCALL, note: "a sensor glitch" });
    expect(timeline.incident.closedAt).toBe(T(600));
  });

  it("takes up a later finding, even one with no remedy", () => {
    const timeline = alerted(given(nobodyThere), "slow-leak").find(
      leak(T(600), { urgent: false, remedy: undefined }),
    );
    expect(timeline.warn().plan().verdict).toMatchObject({ tier: "gated", unmet: ["A2"] });
  });
});

describe("A2", () => {
  const bare = { remedy: undefined, propulsion: false };

  it.each([
    ["a flight rule", { ...bare, subject: "flight-rule/FR1/1" }, "gated"],
    ["stale telemetry", { ...bare, subject: "stale-telemetry", urgent: false }, "gated"],
    ["a tracker that loses its fix", { ...bare, subject: "blinded-tracker/unexplained" }, "gated"],
    ["a load that cannot be shed", bare, "gated"],
    ["a load that can", {}, "auto"],
    ["a wrong onboard table", { ...bare, subject: "blinded-tracker/table", urgent: false }, "auto"],
  ])("beside %s", (_, finding, tier) => {
    const timeline = given(nobodyThere).find(heavyLoad(T(600), finding));
    expect(timeline.warn().plan().verdict.tier).toBe(tier);
  });
});

it("a finding that clears stays open until its monitor resolves its alert", () => {
  const timeline = given();
  const alert = { id: "1", series: "a", summary: "Pressure low", at: T(0) };
  timeline.submit({ type: "receiveAlert", vehicle: "KESTREL-1", subject: "slow-leak", alert, related: [] });
  timeline
    .find(leak(T(600)))
    .until(10)
    .find()
    .until(200)
    .find();
  expect(timeline.incident.closedAt).toBeUndefined();
  timeline.tell({ type: "resolveAlert", alert });
  expect(timeline.find().incident.closedAt).toBe(T(200));
});

it("an urgent fault that goes on is offered again an hour after a no, and never as auto", () => {
  const granted = (_, vehicle) => Object.assign(vehicle.actions.propulsion_procedure, { standing: true });
  const timeline = given(nobodyThere, granted).find(leak(T(600)));
  expect(timeline.verdict.tier).toBe("auto");
  timeline.stop();
  expect(timeline.until(59).find(leak(T(600))).incident.offer.number).toBe(1);
  expect(timeline.until(60).find(leak(T(600))).verdict).toMatchObject({ tier: "gated", unmet: ["A5"] });
});

describe("a further alert", () => {
  function alert(timeline: Timeline, minutes: number, severity?: string): Timeline {
    const alert = { id: `${minutes}`, summary: "Pressure low", severity, at: T(minutes) };
    timeline
      .until(minutes)
      .submit({ type: "receiveAlert", vehicle: "KESTREL-1", subject: "slow-leak", alert, related: [] });
    return timeline;
  }

  it("that is the worst yet starts escalation afresh, though somebody was on it", () => {
    const timeline = alert(given(), 0).find();
    timeline.tell({ type: "acknowledge", by: ONCALL });
    alert(timeline, 5, "warning");
    alert(timeline, 100, "CRITICAL");
    alert(timeline, 101, "warning");
    alert(timeline, 102, "critical");
    expect(timeline.until(140).pages).toEqual([
      [0, ONCALL],
      [100, ONCALL],
      [110, BACKUP],
      [120, ...EVERYONE],
    ]);
  });

  it("that is worse pages although the detector found that it could wait", () => {
    const timeline = alert(given(), 0, "watch").find(leak(IN_FOUR_DAYS, { urgent: false }));
    expect(alert(timeline, 10, "distress").pages).toEqual([[10, ONCALL]]);
  });
});

describe("a finding that has paged, and clears", () => {
  const bare = leak(T(600), { remedy: undefined });

  it("wakes nobody more, and closes after an hour", () => {
    const timeline = given().find(bare).until(5).find().until(64).find();
    expect(timeline.incident.closedAt).toBeUndefined();
    expect(timeline.until(65).find().incident.closedAt).toBe(T(65));
    expect(timeline.pages).toEqual([[0, ONCALL]]);
  });

  it("is one incident however often it returns, and climbs each rung once", () => {
    const timeline = given();
    for (let minutes = 0; minutes < 300; minutes += 16)
      timeline
        .until(minutes)
        .find(bare)
        .until(minutes + 8)
        .find();
    expect(timeline.state.incidents).toHaveLength(1);
    expect(timeline.pages).toEqual([
      [0, ONCALL],
      [26, BACKUP],
      [36, ...EVERYONE],
    ]);
  });

  it("is no evidence for acting alone", () => {
    expect(
      given()
        .find(heavyLoad(T(60)))
        .find().verdict.unmet,
    ).toContain("A3");
  });

  it("closes at once when its remedy shows, in its runbook's words", () => {
    const timeline = given().find(bare);
    const remedied = [{ fault: "slow-leak", note: "isolated" }];
    timeline.submit({ type: "applyDetectorResult", findings: [], blind: [], remedied });
    expect(timeline.all("Closed")).toMatchObject([{ note: "isolated" }]);
  });
});

describe("a flight nonconformance", () => {
  const nonconformance = { part: "valve", summary: "It leaks.", related: ["NCR-001"] };
  const found = (related = nonconformance.related) =>
    given().find(leak(IN_FOUR_DAYS, { urgent: false, nonconformance: { ...nonconformance, related } }));
  const ending = ({ events }: Timeline) =>
    events.map(({ type }) => type).filter((type) => /Drafted|Rejected|Resolved|^Closed/.test(type));

  it("is drafted once, before the closing summary", () => {
    expect(ending(found().find())).toEqual(["NonconformanceDrafted", "Closed"]);
    const resolved = found();
    resolved.tell({ type: "resolve", by: ONCALL, note: "known" });
    expect(ending(resolved.find())).toEqual(["NonconformanceDrafted", "Resolved", "Closed"]);
    expect(ending(given().warn().plan().approved().fly().plan([]).until(200))).toEqual([
      "NonconformanceDrafted",
      "Closed",
    ]);
  });

  it("is not drafted after a no, for a burn that never flew, or with no record to trace to", () => {
    const rejected = found();
    rejected.stop();
    const unrecorded = given((_, vehicle) => Object.assign(vehicle, { record: undefined }));
    for (const timeline of [
      rejected.find(),
      found([]).find(),
      given().warn().plan().until(40).plan([]).until(200),
      unrecorded.warn().plan().approved().fly().plan([]).until(200),
    ])
      expect(ending(timeline).filter((type) => type !== "Rejected" && type !== "Resolved")).toEqual([
        "Closed",
      ]);
  });
});

describe("a finding", () => {
  it("that outgrows a remedy already carried out gets a new proposal", () => {
    const cone = (exclusionDeg: number) => {
      const remedy = {
        ...leak(T(600)).remedy,
        action: "onboard_table_update" as const,
        values: { exclusionDeg },
      };
      return leak(T(600), { remedy });
    };
    const timeline = given()
      .find(cone(46))
      .approved()
      .send("load_table")
      .until(2)
      .see({ trackerExclusionDeg: 46 });
    expect(timeline.find(cone(46)).incident.offer.status).toBe("authorised");
    expect(timeline.find(cone(45)).incident.offer.status).toBe("authorised");
    expect(timeline.find(cone(49)).incident.offer).toMatchObject({ number: 2, status: "open" });
  });

  it("that repeats records nothing", () => {
    const timeline = given().find(heavyLoad(T(600)));
    expect(
      timeline.until(10).submit({ type: "applyDetectorResult", findings: [heavyLoad(T(602))], blind: [] })
        .events,
    ).toEqual([]);
  });

  it("closes when its detector clears it, and not when the detector is blind", () => {
    const timeline = given().find(heavyLoad(T(600)));
    timeline.submit(BLIND);
    expect(timeline.incident.closedAt).toBeUndefined();
    expect(timeline.verdict.unmet).toContain("A3");
    expect(timeline.find(heavyLoad(T(600))).verdict.unmet).not.toContain("A3");
    expect(timeline.find().approve()).toBeDefined();
    expect(timeline.incident.closedAt).toBe(T(0));
  });

  it.each([
    ["its telemetry goes stale", BLIND],
    ["its detector clears it", { type: "applyDetectorResult" as const, findings: [], blind: [] }],
  ])("is not acted on alone once %s", (_, look) => {
    const timeline = given(nobodyThere).find(heavyLoad(T(60)));
    expect(timeline.verdict.tier).toBe("auto");
    timeline.until(10).submit(look);
    expect(timeline.incident.sequence).toMatchObject({ ended: true, stopped: { cause: "lapsed" } });
  });

  it("that turns urgent wakes the engineer, with the nearer deadline", () => {
    const timeline = given()
      .find(leak(IN_FOUR_DAYS, { urgent: false }))
      .until(10)
      .find(leak(T(70)));
    expect(timeline.pages).toEqual([[10, ONCALL]]);
    expect(timeline.incident.offer.verdict.deadline).toBe(T(70));
  });

  it("with no remedy that turns urgent after days wakes the engineer too", () => {
    const bare = (urgent: boolean) => leak(IN_FOUR_DAYS, { urgent, remedy: undefined });
    expect(given().find(bare(false)).until(7200).find(bare(true)).pages).toEqual([
      [360, ONCALL],
      [7200, ONCALL],
    ]);
  });

  it("loses its proposal when the runbook no longer makes it", () => {
    const timeline = given()
      .find(leak(T(600)))
      .find(leak(T(600), { remedy: undefined }));
    expect(timeline.approve(ONCALL, 1)?.refused).toBe("stale");
  });

  it("that misses a look does not bring back an aborted action as auto", () => {
    const timeline = given(nobodyThere).find(heavyLoad(T(78)));
    timeline.stop();
    timeline
      .until(10)
      .find()
      .until(20)
      .find(heavyLoad(T(78)));
    expect(timeline.events.filter(({ type }) => type === "Authorised")).toHaveLength(1);
    expect(timeline.until(80).find().incident.closedAt).toBe(T(80));
  });
});
