import { describe, expect, it } from "vitest";
import { iso } from "../../../physics/time.ts";
import { judge, type RuleId } from "../../../policy/authority/judge.ts";
import type { Proposal } from "../../../policy/authority/proposal.ts";
import type { RuleInputs, RuleStatus } from "../../../policy/authority/rule-inputs.ts";
import { evolve } from "../../../policy/engine/evolve.ts";
import { BURN } from "../../../policy/fleet/actions.ts";
import { gatherRuleInputs } from "../../../policy/incident/rule-inputs.ts";
import { type Outages, updateForecast } from "../../../policy/schedule/outages.ts";
import {
  type Edit,
  heavyLoad,
  leak,
  nobodyThere,
  ONCALL,
  option,
  shifts,
  span,
  T,
} from "../incident/givens.ts";
import { given, givenManualLink, type Timeline } from "../incident/timeline.ts";

// Each test starts from a proposal that is auto, and changes the one thing that its rule is about.

const alone = (...edits: Edit[]) => given(nobodyThere, ...edits);
const burn = (...edits: Edit[]) =>
  alone(...edits)
    .warn()
    .plan();
const planned = (more: object, deltaVMps = 0.16) =>
  alone()
    .warn()
    .plan([option("planned", T(75), deltaVMps, more)]);
const propulsion =
  (change: object): Edit =>
  (_, vehicle) =>
    Object.assign(vehicle.propulsion, change);
const blackout =
  (from: number, to: number): Edit =>
  (_, vehicle) =>
    vehicle.blackouts.push({ ...span(from, to), reason: "imaging" });

function expectRefused(timeline: Timeline, rule: string) {
  const failed = timeline.incident.offer.verdict.checks.filter(({ status }) => status === "failed");
  expect(failed.map((check) => check.rule)).toContain(rule);
  expect(timeline.verdict.tier).toBe("refused");
  expect(timeline.approve()).toBeDefined();
  expect(timeline.all("Authorised")).toEqual([]);
}

function expectGated(timeline: Timeline, ...unmet: string[]) {
  expect(timeline.verdict).toMatchObject({ tier: "gated", unmet });
  expect(timeline.incident.offer.status).toBe("open");
}

it("a proposal that passes all 14 rules is authorised at once, and pages", () => {
  for (const timeline of [burn(), alone().find(heavyLoad(T(78)))]) {
    expect(timeline.verdict).toMatchObject({ tier: "auto", unmet: [] });
    expect(timeline.incident.offer.verdict.checks).toHaveLength(14);
    expect(timeline.incident.sequence.approvedBy).toEqual([]);
    expect(timeline.pages).toHaveLength(1);
  }
});

describe("refusal", () => {
  it("R1: an action that the vehicle has no commands for, or an argument out of range", () => {
    const wordless: Edit = (_, { actions }) => Object.assign(actions, { payload_load_shed: undefined });
    expectRefused(alone(wordless).find(heavyLoad(T(78))), "R1");
    const cone = (exclusionDeg: number) => {
      const remedy = {
        ...leak(T(600)).remedy,
        action: "onboard_table_update" as const,
        values: { exclusionDeg },
      };
      return alone().find(leak(T(600), { remedy }));
    };
    expectRefused(cone(61), "R1");
    expectGated(cone(60), "A1");
    expectRefused(burn(propulsion({ maxBurnMin: 0.05 })), "R1");
  });

  it("R2: a burn that leads to a worse red approach within 48 h, but not a later or a lesser one", () => {
    const meeting = (hours: number, pc: number) => {
      const approaches = [{ id: 1, name: "ROCKET BODY", tca: T(75 + hours * 60), missM: 40, pc }];
      return planned({ rescreen: { status: "screened", approaches } });
    };
    expectRefused(meeting(47, 3e-4), "R2");
    expect(meeting(49, 3e-4).verdict.tier).toBe("auto");
    expect(meeting(47, 1.5e-4).verdict.tier).toBe("auto");
  });

  it("R2: a burn that turns another open approach red, or no verified burn at all", () => {
    expectRefused(
      planned({ knockOns: [{ id: "9", pcBefore: 1e-6, outcome: { missM: 9, pc: 1e-4, pc2d: 1e-4 } }] }),
      "R2",
    );
    expectRefused(alone().warn().plan([]), "R2");
  });

  it("R2: a burn that could not be re-screened is not refused, and not auto", () => {
    expectGated(planned({ rescreen: { status: "not_screened", reason: "there is no catalogue" } }), "R2");
  });

  it.each(["failed", "unknown"])("R3: propulsion that is recorded as %s", (status) => {
    const timeline = burn(propulsion({ status }));
    expectRefused(timeline, "R3");
    expect(timeline.pages).toHaveLength(1);
  });

  it("R4: commands that can no longer arrive in time, or a bed that never gets hot", () => {
    expectRefused(alone().find(heavyLoad(T(1))), "R4");
    expect(alone().find(heavyLoad(T(1.1))).verdict.tier).toBe("auto");
    expectRefused(
      burn((_, { heater }) => Object.assign(heater, { readyC: 900 })),
      "R4",
    );
  });

  it("R5: more delta-v than the cap, or than is left of the budget", () => {
    expectRefused(planned({}, 1.01), "R5");
    const spent = alone();
    spent.submit({ type: "recordBurn", by: ONCALL, deltaVMps: 130.9, endedAt: T(-5000) });
    expectRefused(spent.warn().plan(), "R5");
  });

  it("R6: a blackout during the preheat, or an authorised action in the way", () => {
    expectRefused(burn(blackout(40, 41)), "R6");
    expect(burn(blackout(80, 90)).verdict.tier).toBe("auto");
    expectRefused(burn().find(heavyLoad(T(60))), "R6");
    expect(burn().find(heavyLoad(T(100))).verdict.tier).toBe("auto");
  });

  const outage = (from: number, to: number) =>
    ({ status: "each_orbit", keepOut: span(from - 95, to - 95), orbitMin: 95 }) as const;
  const UNKNOWN = { status: "unknown", reason: "the Sun angle is not steady" } as const;

  it("R6: a star-tracker outage during the thrust or a late ignition, but not during the preheat", () => {
    const during = (from: number, to: number) => alone().predict(outage(from, to)).warn().plan();
    expectRefused(during(46, 83), "R6");
    expectRefused(during(76, 100), "R6");
    expect(during(37, 74).verdict.tier).toBe("auto");
  });

  it("R6: outages that are unknown gate a burn, and do not call off one that is authorised", () => {
    expectGated(alone().predict(UNKNOWN).warn().plan(), "R6");
    const unwatched = alone();
    unwatched.state.ledger.outageForecast = undefined;
    expectGated(unwatched.warn().plan(), "R6");
    expect(unwatched.predict({ status: "none" }).verdict.tier).toBe("auto");
    expect(unwatched.predict(UNKNOWN).all("Stopped")).toEqual([]);
  });

  const lookedAt = (minute: number, outages: Outages) => {
    const timeline = alone();
    timeline.state.ledger.outageForecast = updateForecast(undefined, outages, T(minute));
    return timeline;
  };

  it("R6: a prediction from before a long downtime clears no burn until a look confirms it", () => {
    expect(
      lookedAt(-6 * 60, { status: "none" })
        .warn()
        .plan().verdict.tier,
    ).toBe("auto");
    const timeline = lookedAt(-8 * 60, { status: "none" })
      .warn()
      .plan();
    expectGated(timeline, "R6");
    expect(timeline.predict({ status: "none" }).verdict.tier).toBe("auto");
  });

  it("R6: a look that fails does not erase the outages known until then, for a day", () => {
    const known = outage(46, 83);
    expectRefused(lookedAt(-10, known).predict(UNKNOWN).warn().plan(), "R6");
    expectGated(
      lookedAt(-25 * 60, known)
        .predict(UNKNOWN)
        .warn()
        .plan(),
      "R6",
    );
  });

  it("R6: a scheduled burn stands where Gonogo has moved it to", () => {
    function afterMoving(fromMin: number, toMin: number) {
      const timeline = alone((_, { schedule }) =>
        schedule.push({ name: "raise", deltaVMps: 1, ...span(fromMin, fromMin + 1) }),
      );
      const values = {
        activity: "raise",
        wasAt: iso(T(fromMin)),
        startAt: iso(T(toMin)),
        delayMin: toMin - fromMin,
      };
      const remedy = {
        action: "burn_retime",
        summary: "moving it",
        values,
        deadline: T(fromMin),
        until: T(toMin + 1),
        asap: false,
      } as const;
      timeline.find(heavyLoad(T(fromMin), { remedy }));
      for (const command of timeline.incident.sequence.commands) command.status = "done";
      timeline.state = evolve(timeline.state, { type: "Ended", incidentId: timeline.focus, at: T(0) });
      return timeline.warn().plan();
    }
    expectRefused(afterMoving(50, 75), "R6");
    expect(afterMoving(75, 130).verdict.tier).toBe("auto");
  });

  it("R6: an approval lapses when an outage moves onto its burn, and a fit that hardly moves changes nothing", () => {
    const timeline = given().predict(outage(20, 57)).warn().plan().approved();
    const before = timeline.events.length;
    expect(timeline.predict(outage(115.5, 152.5)).events).toHaveLength(before);
    timeline.predict(outage(46, 83)).plan([], { rechecked: option("planned", T(75)) });
    expect(timeline.all("Stopped")).toMatchObject([
      { cause: "lapsed", reason: expect.stringContaining("(R6)") },
    ]);
  });

  it("R6: a burn in the vehicle's schedule at the same time", () => {
    const scheduled: Edit = (_, { schedule }) =>
      schedule.push({ name: "trim", ...span(70, 80), deltaVMps: 0.1, powerW: 0, sheddable: false });
    expectRefused(burn(scheduled), "R6");
  });

  it("R6: an action that goes on approval is placed at the approval, not at the proposal", () => {
    const timeline = given(blackout(100, 200)).find(leak(T(600)));
    expect(timeline.until(150).approve()?.reason).toContain("(R6)");
    expect(timeline.until(200).approve()).toBeUndefined();
    expect(timeline.all("Judged")).toHaveLength(1);
    const foundInBlackout = given(blackout(-5, 50)).find(leak(T(600)));
    expect(foundInBlackout.until(50).approve()).toBeUndefined();
  });
});

describe("caution", () => {
  const farOff = { tca: T(2000) };
  const later = [option("planned", T(1955))];

  it("S1: yellow asks for better data until the commit point, and red but diluted keeps its burn", () => {
    const yellow = alone()
      .warn({ ...farOff, level: "yellow" })
      .plan(later);
    expect(yellow.verdict.action).toBe("request_tracking_data");
    expect(yellow.until(1200).verdict.action).toBe("monitor");
    const diluted = alone()
      .warn({ ...farOff, diluted: true })
      .plan(later);
    expect(diluted.verdict.action).toBe(BURN);
    expectGated(diluted, "S1");
  });

  it("S2: an object that may manoeuvre gates our burn, and silence is recorded at the commit point", () => {
    const meeting = (manoeuvrable: "yes" | "unknown", operational?: boolean) =>
      alone()
        .warn({ ...farOff, other: { id: 7, name: "SAT", type: "payload", manoeuvrable, operational } })
        .plan(later);
    expectGated(meeting("yes"), "S2");
    expectGated(meeting("unknown"), "S2");
    expect(meeting("unknown", false).verdict.tier).toBe("auto");
    expect(meeting("yes").until(1200).all("OperatorReplied")).toMatchObject([{ reply: "no_reply" }]);
  });

  it("S3: monitoring a red Pc becomes an escalation", () => {
    const monitor = { action: "monitor", source: "person" } as const;
    const course = ({ context }: Timeline) => judge(monitor, gatherRuleInputs(context, monitor)).action;
    expect(course(given().warn())).toBe("escalate");
    expect(course(given().warn({ level: "green" }))).toBe("monitor");
  });
});

describe("acting alone", () => {
  it("A1: needs a grant, and a link that is not manual", () => {
    const ungranted: Edit = (_, { actions }) => Object.assign(actions.payload_load_shed, { standing: false });
    expectGated(alone(ungranted).find(heavyLoad(T(78))), "A1");
    expectGated(givenManualLink(nobodyThere).warn().plan(), "A1");
  });

  it("A2: stays inside the envelope and keeps the reserve", () => {
    expectGated(planned({}, 0.51), "A2");
    expectGated(planned({ kind: "latest" }), "A2");
    expectGated(planned({ reachesTarget: false }), "A2");
    expectGated(burn(propulsion({ budgetMps: 120.1 })), "A2");
  });

  it("A2: is not a burn during a propulsion incident, nor a second burn", () => {
    expectGated(
      alone()
        .find(leak(T(600)))
        .warn()
        .plan(),
      "A2",
    );
    const second = alone()
      .warn({ tca: T(300) })
      .plan()
      .fly()
      .until(90);
    expectGated(
      second.warn({ tca: T(300), lastObservedFrom: T(80) }).plan([option("planned", T(255))]),
      "A2",
    );
  });

  it("A3: needs trusted evidence", () => {
    expectGated(alone().warn({ distrust: "it was uploaded in Slack" }).plan(), "A3");
    expectGated(alone().find(heavyLoad(T(78), { distrust: "telemetry is stale" })), "A3");
  });

  it("A4: needs a rota that says that nobody can answer", () => {
    expectGated(burn(shifts({ person: ONCALL, ...span(25, 35) })), "A4");
    expect(burn(shifts({ person: ONCALL, ...span(26, 36) })).verdict.tier).toBe("auto");
    expectGated(
      burn((fleet) => Object.assign(fleet, { rota: undefined })),
      "A4",
    );
    expectGated(burn(shifts({ person: ONCALL, ...span(-100, -10) })), "A4");
  });

  it("A4: a page that goes unanswered never becomes leave to act", () => {
    const timeline = given().warn().plan();
    expectGated(timeline.until(30), "A4");
    expect(timeline.until(40).all("Authorised")).toEqual([]);
  });

  it("A5: not after an abort, nor under a mission note", () => {
    const aborted = burn();
    aborted.stop();
    expectGated(aborted.until(1).warn({ pc: 3e-3 }).plan(), "A5");
    const note =
      (from: number): Edit =>
      (fleet) =>
        fleet.notes.push({ vehicle: "KESTREL-1", text: "Keep still.", ...span(from, 200) });
    expectGated(burn(note(70)), "A5");
    expect(burn(note(90)).verdict.tier).toBe("auto");
  });
});

// Other rules, or the incident's own timers, would hide these branches from a test of the tier.
describe("a rule by itself", () => {
  const [{ proposal, ruleInputs }] = burn().all("Judged");
  const { vehicle, conjunction } = ruleInputs;
  const stillRed = [{ id: "9", pcBefore: 3e-4, outcome: { missM: 200, pc: 2e-4, pc2d: 2e-4 } }];
  const slowerHeater = { ...vehicle, heater: { ...vehicle.heater, timeConstantMin: 16 } };
  const ungranted = { ...vehicle, actions: { [BURN]: { ...vehicle.actions[BURN], standing: undefined } } };

  it.each<[RuleId, RuleStatus, string, Partial<Proposal>, Partial<RuleInputs>]>([
    ["R1", "failed", "a vehicle outside the fleet", {}, { vehicle: undefined }],
    [
      "R2",
      "failed",
      "a message that predates a burn",
      {},
      { conjunction: { ...conjunction, predatesBurn: true } },
    ],
    ["R4", "failed", "a lead time that has changed since the plan", {}, { vehicle: slowerHeater }],
    ["R4", "failed", "a decision that is past due", {}, { now: T(31) }],
    ["R4", "not_checked", "no plan", { plan: undefined }, {}],
    ["R5", "not_checked", "no burn", { option: undefined }, {}],
    ["R6", "not_checked", "no plan", { plan: undefined }, {}],
    ["S3", "failed", "monitoring a red Pc", { action: "monitor" }, {}],
    ["A1", "failed", "advice", { action: "escalate" }, {}],
    ["A1", "failed", "a lock on commanding", {}, { locked: true }],
    ["A2", "failed", "a model's proposal", { source: "model" }, {}],
    ["A2", "failed", "a person's choice", { source: "person" }, {}],
    ["A2", "failed", "a flight rule's proposal", { source: "rule" }, {}],
    ["A2", "failed", "a burn with no envelope", {}, { vehicle: ungranted }],
    ["A2", "failed", "another approach left red", { option: { ...proposal.option, knockOns: stillRed } }, {}],
    ["A5", "failed", "a restored store", {}, { restored: true }],
  ])("%s is %s for %s", (rule, status, _, proposed, situated) => {
    const { checks } = judge({ ...proposal, ...proposed }, { ...ruleInputs, ...situated });
    expect(checks.find((check) => check.rule === rule).status).toBe(status);
  });
});
