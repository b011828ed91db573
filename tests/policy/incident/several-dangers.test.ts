import { describe, expect, it } from "vitest";
import { governingAssessment } from "../../../policy/conjunction/approach.ts";
import { listEarlierBurns } from "../../../policy/conjunction/earlier-burns.ts";
import { ONCALL, option, T } from "./givens.ts";
import { given } from "./timeline.ts";

// What is done about one message must not hide another series, or another approach.

const [FIRST, SECOND] = ["KESTREL-1-0001", "KESTREL-1-0002"];
const OTHER_SERIES = { originator: "EUSST", pc: 1.5e-4 };
const outcome = (pc) => ({ missM: 900, pc, pc2d: pc });

/** A burn has been flown at T+75 for an approach at `tca`, and it is now T+90. */
const afterBurn = (tca = T(120)) => given().warn({ tca }).plan().approved().fly().plan([]).until(90);

/** A burn at T+255 that allows for the earlier ones. */
function laterBurn(timeline) {
  const earlier = listEarlierBurns(timeline.context, governingAssessment(timeline.incident));
  return option("planned", T(255), 0.16, { checked: { burns: earlier.map(({ name }) => name), series: [] } });
}

describe("an approved burn", () => {
  const leaving = (pc) =>
    option("planned", T(75), 0.16, { checked: { burns: [], series: [{ id: "2", outcome: outcome(pc) }] } });

  it.each([
    [1.5e-4, ["lapsed"]],
    [1e-8, []],
  ])("that leaves a new series at %d is stopped as: %j", (pc, causes) => {
    const timeline = given().warn().plan().approved().until(5).warn(OTHER_SERIES);
    timeline.plan([], { rechecked: leaving(pc) });
    expect(timeline.all("Stopped").map(({ cause }) => cause)).toEqual(causes);
  });

  it("stands if that series was already red after it when it was approved", () => {
    const timeline = given()
      .warn()
      .warn(OTHER_SERIES)
      .plan([leaving(1.5e-4)])
      .approved()
      .until(5)
      .warn();
    expect(timeline.plan([], { rechecked: leaving(1.5e-4) }).all("Stopped")).toEqual([]);
  });
});

describe("a burn for another approach", () => {
  const later = { tca: T(300) };

  it("does not answer for a red series that it was not checked against", () => {
    const knockOns = [{ id: "2", pcBefore: 2e-4, outcome: outcome(1e-8) }];
    const timeline = given()
      .warn()
      .warn(later, "rocket body")
      .warn({ ...later, ...OTHER_SERIES }, "rocket body");
    timeline
      .on(FIRST)
      .plan([option("planned", T(75), 0.16, { knockOns })])
      .approved();
    timeline.on(SECOND).plan([]);
    expect(timeline.incident.approach.planning.obstacle).toContain("not checked against CDM-3 from EUSST");
    expect(timeline.pages).toEqual([[0, ONCALL]]);
  });

  it("does not let one series' green hide a red that another wrote after it", () => {
    const { incident } = afterBurn()
      .warn({ ...later, level: "green", lastObservedFrom: T(80) }, "rocket body")
      .warn({ ...later, ...OTHER_SERIES }, "rocket body");
    expect(governingAssessment(incident).level).toBe("red");
  });

  it.each([
    [400, "failed"],
    [120, "passed"],
  ])("may be undone by a second burn: with its approach at T+%d, A3 has %s", (tcaMin, status) => {
    const timeline = afterBurn(T(tcaMin)).warn(later, "rocket body");
    const { checks } = timeline.plan([laterBurn(timeline)]).incident.offer.verdict;
    expect(checks.find(({ rule }) => rule === "A3").status).toBe(status);
  });
});
