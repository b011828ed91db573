import { describe, expect, it } from "vitest";
import { governingAssessment } from "../../../policy/conjunction/approach.ts";
import { screenedApproaches } from "../../../policy/conjunction/messages.ts";
import { BACKUP, ONCALL, option, span, T, type WarningGiven, withStation } from "./givens.ts";
import { given, givenManualLink } from "./timeline.ts";

const UPLOAD = "it was uploaded in Slack";
const [FIRST, SECOND] = ["KESTREL-1-0001", "KESTREL-1-0002"];

describe("the message that governs", () => {
  it.each<[string, WarningGiven, WarningGiven, string]>([
    ["a newer one from the same originator", {}, {}, "2"],
    ["not an older one that comes late", {}, { createdAt: T(-60) }, "1"],
    ["not another originator's milder one", {}, { originator: "EUSST" }, "1"],
    ["not a milder upload", {}, { distrust: UPLOAD }, "1"],
    ["not a milder upload after one in doubt", { level: "unknown" }, { distrust: UPLOAD }, "1"],
    ["not a milder one from the future", {}, { createdAt: T(600) }, "1"],
    ["a worse upload", { level: "yellow" }, { level: "red", distrust: UPLOAD }, "2"],
    ["any trusted one after element sets", { assumed: true, originator: "the screen" }, {}, "2"],
  ])("is %s", (_, first, second, id) => {
    const { incident } = given()
      .warn(first)
      .until(10)
      .warn({ level: "green", ...second });
    expect(governingAssessment(incident).id).toBe(id);
  });
});

describe("an approach", () => {
  it("has one incident, and the same object's next pass has another", () => {
    expect(
      given()
        .warn()
        .warn({ tca: T(121) })
        .warn({ tca: T(168) }).state.incidents,
    ).toHaveLength(2);
  });

  it("from element sets is followed by the screen until it is green, or a message takes it over", () => {
    const screened = { assumed: true, originator: "the screen" };
    const found = () => given().warn(screened).until(10);
    expect(screenedApproaches(found().state)).toEqual([{ id: 58321, tca: T(120) }]);
    expect(screenedApproaches(found().warn({ ...screened, level: "green" }).state)).toEqual([]);
    expect(screenedApproaches(found().warn().state)).toEqual([]);
  });

  it("gets no card while it is green", () => {
    expect(given().warn({ level: "green" }).plan().incident.announced).toBe(false);
  });

  it("ignores options that were worked out for an earlier message", () => {
    const timeline = given().warn().until(1).warn();
    timeline.tell({
      type: "receivePlannerResult",
      request: 1,
      basis: "",
      options: [option("planned", T(75))],
    });
    expect(timeline.incident.offer).toBeUndefined();
  });

  it("that has closed pages again if a red message puts it still ahead", () => {
    const timeline = given()
      .warn({ level: "yellow" })
      .plan()
      .until(121)
      .warn({ tca: T(133) })
      .plan([]);
    expect(timeline.focus).toBe(SECOND);
    expect(timeline.pages).toHaveLength(1);
    expect(timeline.until(122).warn({ tca: T(133) }).focus).toBe(SECOND);
  });

  it("that has closed wakes nobody for a message that is past or replaced", () => {
    const timeline = given().warn({ level: "yellow" }).plan().until(121);
    timeline.warn().warn({ tca: T(133), createdAt: T(-60) });
    expect(timeline.state.incidents).toHaveLength(1);
    expect(timeline.pages).toEqual([]);
  });
});

describe("after a burn", () => {
  const tca = T(300);
  const tracked = { tca, lastObservedFrom: T(80) };
  const again = [option("planned", T(255))];
  const flown = () => given().warn({ tca }).plan().approved().fly().plan([]).until(90);

  it("a message without tracking from after it justifies no other", () => {
    const timeline = flown()
      .warn({ tca, pc: 1e-2, lastObservedFrom: T(70) })
      .warn({ tca, pc: 1e-2 })
      .plan(again);
    expect(timeline.all("CdmReceived").map(({ predatesBurn }) => predatesBurn)).toEqual([false, true, true]);
    expect(timeline.all("Judged")).toHaveLength(1);
  });

  it.each(["red", "unknown"] as const)("a message that reflects it and is %s pages", (level) => {
    expect(
      flown()
        .warn({ ...tracked, level })
        .plan(again)
        .pages.at(-1),
    ).toEqual([90, ONCALL]);
  });

  it("a second burn is withdrawn when the risk clears", () => {
    const timeline = flown()
      .warn(tracked)
      .plan(again)
      .until(95)
      .warn({ ...tracked, level: "green" })
      .plan([]);
    expect(timeline.verdict.action).toBe("monitor");
  });

  it("a green upload is no measurement of it", () => {
    const { incident } = flown().warn({ ...tracked, level: "green", distrust: UPLOAD });
    expect(incident.approach).toMatchObject({ governingId: "1", predatesBurn: true });
  });

  it("a red message that came before its confirmation pages, and is not predicted away", () => {
    const timeline = givenManualLink()
      .warn({ tca })
      .plan()
      .approved()
      .load()
      .until(90)
      .warn(tracked)
      .plan(again);
    timeline.until(95).confirm("burn").plan(again);
    expect(timeline.pages.at(-1)).toEqual([95, ONCALL]);
    expect(timeline.incident.approach.flown.warningId).toBeUndefined();
  });

  it("a prediction that is still red pages", () => {
    const timeline = flown();
    timeline.tell({ type: "recordPrediction", outcome: { missM: 200, pc: 1e-4, pc2d: 1e-4 } });
    expect(timeline.pages.at(-1)).toEqual([90, ONCALL]);
  });
});

describe("two approaches of one vehicle", () => {
  const own = [option("planned", T(255))];

  /** The first has an approved burn, which leaves the second at this Pc. */
  function both(pc: number, options = own) {
    const knockOns = [{ id: "2", pcBefore: 2e-4, outcome: { missM: 900, pc, pc2d: pc } }];
    const timeline = given()
      .warn()
      .warn({ tca: T(300) }, "rocket body");
    return timeline
      .on(FIRST)
      .plan([option("planned", T(75), 0.16, { knockOns })])
      .approved()
      .on(SECOND)
      .plan(options);
  }

  it("have no second burn authorised before the first one's closest approach", () => {
    expect(both(5e-5, [option("planned", T(150))]).approve()?.reason).toContain("(R6)");
  });

  it("lose the approval of the later burn when the earlier one flies", () => {
    const timeline = both(5e-5).approved().on(FIRST).fly().on(SECOND).plan([]);
    expect(timeline.all("Stopped")).toMatchObject([{ cause: "lapsed" }]);
    expect(timeline.plan([]).pages.at(-1)).toEqual([76, ONCALL]);
  });

  it("have no second burn loaded in a pass before the first has flown", () => {
    const passes = [span(10, 20), span(400, 410)];
    const timeline = given(withStation)
      .warn()
      .warn({ tca: T(300) }, "rocket body");
    timeline
      .on(FIRST)
      .plan([option("planned", T(75))], { passes })
      .approved()
      .on(SECOND)
      .plan(own, { passes });
    expect(timeline.approve()?.reason).toContain("(R6)");
  });

  it("share a burn that clears both, until it is aborted", () => {
    const timeline = both(1e-8);
    expect(timeline.until(10).pages).toEqual([]);
    timeline.on(FIRST).stop(BACKUP);
    expect(timeline.on(SECOND).plan(own).pages).toEqual([[10, ONCALL]]);
  });

  it.each([
    [0.16, []],
    [0.08, [[76, ONCALL]]],
  ])("share a burn only if it flew as planned: %d of 0.16 m/s", (deliveredMps, pages) => {
    expect(both(1e-8).on(FIRST).fly(deliveredMps).on(SECOND).plan([]).pages).toEqual(pages);
  });
});

describe("an approach that passes while the bot is down", () => {
  const closingPage = (timeline) => timeline.all("Closed").map(({ page }) => page);

  it.each<[string, WarningGiven, string[] | undefined]>([
    ["pages if it was red", {}, [ONCALL]],
    ["pages if its risk was unknown", { level: "unknown" }, [ONCALL]],
    ["does not page if it was yellow", { level: "yellow" }, undefined],
    ["does not page if only element sets made it red", { assumed: true }, undefined],
  ])("%s", (_, message, page) => {
    expect(closingPage(given().warn(message).plan([]).restartAt(200))).toEqual([page]);
  });

  it("does not page if a person had turned the burn down, or if it was flown", () => {
    const declined = given().warn().plan();
    declined.stop();
    expect(closingPage(declined.restartAt(200))).toEqual([undefined]);
    expect(closingPage(given().warn().plan().approved().fly().restartAt(200))).toEqual([undefined]);
  });

  it("is not confused with one that everybody was paged for until it passed", () => {
    expect(closingPage(given().warn().plan([]).until(200))).toEqual([undefined]);
  });
});
