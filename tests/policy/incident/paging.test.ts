import { describe, expect, it } from "vitest";
import { describeEvents, replayTransitions } from "../../../handlers/views/thread/thread.ts";
import {
  BACKUP,
  type Edit,
  EVERYONE,
  heavyLoad,
  leak,
  ONCALL,
  option,
  shifts,
  span,
  T,
  THIRD,
  type WarningGiven,
} from "./givens.ts";
import { given } from "./timeline.ts";

/** A burn that must be decided by this minute, near enough. */
const decidedBy = (minutes: number, kind: "planned" | "latest" = "planned") =>
  option(kind, T(minutes + 44.41));
const due = (minutes: number, warning: WarningGiven = {}, ...edits: Edit[]) =>
  given(...edits)
    .warn({ tca: T(minutes + 90), ...warning })
    .plan([decidedBy(minutes)]);
const ON_IT = { type: "acknowledge", by: ONCALL } as const;

describe("escalation", () => {
  it("counts back from the deadline: on call, the backup, then everyone", () => {
    expect(due(60).until(61).pages).toEqual([
      [0, ONCALL],
      [40, BACKUP],
      [50, ...EVERYONE],
    ]);
  });

  it("gives each person time to answer while there is any, and goes straight to everyone when there is none", () => {
    expect(due(22).until(23).pages).toEqual([
      [0, ONCALL],
      [5, BACKUP],
      [12, ...EVERYONE],
    ]);
    expect(due(8).until(9).pages).toEqual([[0, ...EVERYONE]]);
  });

  it("ends with a decision", () => {
    const timeline = due(60);
    timeline.stop();
    expect(timeline.until(61).all("Escalated")).toHaveLength(1);
  });

  it("after downtime makes the one page that is due now", () => {
    expect(due(60).restartAt(55).pages).toEqual([
      [0, ONCALL],
      [55, ...EVERYONE],
    ]);
  });

  it("goes to every approver in a gap", () => {
    expect(due(60, {}, (fleet) => Object.assign(fleet, { rota: undefined })).pages).toEqual([
      [0, ...EVERYONE],
    ]);
  });
});

describe("nobody is woken", () => {
  it("for a decision that is due after they are at work", () => {
    expect(due(500).until(400).pages).toEqual([[360, ONCALL]]);
    expect(due(380).pages).toEqual([[0, ONCALL]]);
  });

  it("for yellow, or for element sets", () => {
    expect(due(60, { level: "yellow" }).until(200).pages).toEqual([]);
    expect(due(60, { assumed: true }).until(59).pages).toEqual([]);
  });

  it("for a slow trend, even as its proposal expires", () => {
    expect(
      given()
        .find(leak(T(1440), { urgent: false }))
        .until(1441).pages,
    ).toEqual([[360, ONCALL]]);
  });

  it.each(["red", "unknown"] as const)("again by an update that is still %s", (level) => {
    const timeline = due(60, { level })
      .until(5)
      .warn({ level, tca: T(150), pc: 3e-4 })
      .plan([decidedBy(60)]);
    expect(timeline.pages).toHaveLength(1);
  });
});

describe("the engineer is paged again", () => {
  const update = (warning: WarningGiven, by: number, first: WarningGiven = {}) =>
    due(60, first)
      .until(5)
      .warn({ tca: T(150), ...warning })
      .plan([decidedBy(by)]);

  it("when it turns red, when Pc grows tenfold, and when the deadline moves earlier", () => {
    const worse = [update({}, 60, { level: "yellow" }), update({ pc: 2.1e-3 }, 60), update({}, 50)];
    expect(worse.map(({ pages }) => pages.at(-1))).toEqual(Array(3).fill([5, ONCALL]));
  });

  it("when it turns red once more, though they were on it the first time", () => {
    const timeline = given().warn().plan([]);
    timeline.tell(ON_IT);
    expect(
      timeline.until(5).warn({ level: "yellow" }).plan([]).until(10).warn().plan([]).pages.at(-1),
    ).toEqual([10, ONCALL]);
  });

  it("for a later burn, when everyone was paged for an earlier one", () => {
    const timeline = given()
      .warn({ tca: T(400) })
      .plan([decidedBy(8), decidedBy(300, "latest")]);
    timeline.tell({ type: "choose", by: ONCALL, request: 1, kind: "latest" });
    expect(timeline.until(301).pages.slice(1)).toEqual([
      [280, BACKUP],
      [290, ...EVERYONE],
    ]);
  });

  it("when a burn that was refused becomes possible", () => {
    const timeline = given()
      .find(heavyLoad(T(80)))
      .approved()
      .warn({ tca: T(150) })
      .plan([decidedBy(60)]);
    timeline.tell(ON_IT);
    timeline.until(5).on("KESTREL-1-0001").stop();
    expect(timeline.on("KESTREL-1-0002").pages).toEqual([
      [0, ONCALL],
      [5, ONCALL],
    ]);
  });

  it("once before the last burn of a red approach that was rejected", () => {
    const timeline = given()
      .warn({ tca: T(400) })
      .plan([decidedBy(60), decidedBy(300, "latest")]);
    timeline.stop();
    timeline.until(60).plan([decidedBy(300, "latest")]);
    expect(timeline.until(400).pages).toEqual([
      [0, ONCALL],
      [280, ONCALL],
    ]);
  });
});

describe("a red that nobody answers", () => {
  const later = decidedBy(300, "latest");
  const ignored = (...edits: Edit[]) =>
    given(...edits)
      .warn({ tca: T(400) })
      .plan([decidedBy(60), later])
      .until(61)
      .plan([decidedBy(120), later])
      .until(121);

  it("pages each person three times at most, and keeps a page for the last burn", () => {
    expect(ignored().plan([later]).until(301).plan([]).until(401).pages).toEqual([
      [0, ONCALL],
      [40, BACKUP],
      [50, ...EVERYONE],
      [110, THIRD],
      [275, ONCALL],
      [280, BACKUP],
      [290, THIRD],
    ]);
  });

  it("keeps to three pages however often the shift changes", () => {
    const alternating = Array.from({ length: 14 }, (_, turn) => ({
      person: turn % 2 ? THIRD : ONCALL,
      ...span(30 * turn - 15, 30 * turn + 15),
    }));
    const { pages } = ignored(shifts(...alternating))
      .plan([later])
      .until(301);
    for (const person of [ONCALL, THIRD]) {
      const times = pages.filter((page) => page.includes(person)).map(([minute]) => minute);
      expect(times).toEqual([expect.any(Number), expect.any(Number), expect.any(Number)]);
      expect(times.at(-1)).toBeGreaterThanOrEqual(275);
    }
  });

  it("says what changed after a stage in which nobody had a page left", () => {
    const rota = shifts(
      { person: THIRD, ...span(-60, 10) },
      { person: BACKUP, ...span(10, 15) },
      { person: THIRD, ...span(15, 20) },
      { person: ONCALL, backup: THIRD, ...span(20, 2000) },
    );
    const last = decidedBy(1900, "latest");
    const timeline = given(rota)
      .warn({ tca: T(2000) })
      .plan([decidedBy(100), last])
      .until(85)
      .warn({ tca: T(2000), pc: 2.1e-4 })
      .plan([decidedBy(1500), last])
      .until(1499);
    const pages = describeEvents(replayTransitions(timeline.events.filter(({ incidentId }) => incidentId)))
      .filter(({ parts }) => parts.some(({ user }) => user === ONCALL))
      .map(({ parts }) => parts.at(-1));
    expect(pages[0]).toMatch(/you are now on call/);
    expect(pages[1]).toMatch(/^nobody has answered/);
  });

  it("pages for an offer that becomes the last one late, when the later burn is lost", () => {
    const timeline = given()
      .warn({ tca: T(400) })
      .plan([decidedBy(60), later])
      .until(61)
      .plan([decidedBy(120), later])
      .until(100)
      .warn({ tca: T(400) })
      .plan([decidedBy(120)]);
    expect(timeline.pages.at(-1)).toEqual([100, ONCALL]);
  });

  it("pages past the limit for a burn that is found after what seemed the last", () => {
    const timeline = ignored()
      .plan([later])
      .until(301)
      .plan([decidedBy(340, "latest")]);
    expect(timeline.until(339).pages.slice(7)).toEqual([[315, ONCALL]]);
  });

  it("does not page past the limit for a burn that falls short, after the last that would do", () => {
    const weak = option("latest", T(384), 1, { reachesTarget: false });
    expect(ignored().plan([later]).until(301).plan([weak]).until(339).pages.slice(7)).toEqual([]);
  });

  it("pages afresh if Pc has grown tenfold since the last page, though that offer has expired", () => {
    const timeline = ignored()
      .warn({ tca: T(400), pc: 1e-2 })
      .plan([decidedBy(200), later]);
    expect(timeline.pages.at(-1)).toEqual([121, ONCALL]);
  });
});

it("choosing an earlier burn pages nobody while the chooser is there, and the others still before it is due", () => {
  const timeline = given()
    .warn({ tca: T(400) })
    .plan([decidedBy(60), option("min_dv", T(22 + 44.41))])
    .until(6);
  timeline.tell({ type: "choose", by: ONCALL, request: 1, kind: "min_dv" });
  expect(timeline.until(21).pages).toEqual([
    [0, ONCALL],
    [17, ...EVERYONE],
  ]);
});

describe("a yellow gets a card", () => {
  const yellow = (warning: WarningGiven = {}) =>
    given()
      .warn({ level: "yellow", tca: T(3000), ...warning })
      .plan([]);
  const cardTimes = (timeline: ReturnType<typeof given>) => timeline.all("Announced").map(({ at }) => at);

  it("never, if it stays far from red", () => {
    expect(cardTimes(yellow().until(3001))).toEqual([]);
  });

  it("at once if the originator says red", () => {
    expect(cardTimes(yellow({ originatorSaysRed: true }))).toEqual([T(0)]);
  });

  it("with its burn, when it turns red", () => {
    const timeline = yellow()
      .until(5)
      .warn({ tca: T(3000) });
    expect(cardTimes(timeline)).toEqual([]);
    expect(cardTimes(timeline.plan([decidedBy(2900)]))).toEqual([T(5)]);
  });
});

describe("I'm on it", () => {
  it("pauses escalation for 15 minutes", () => {
    const timeline = due(60).until(30);
    timeline.tell(ON_IT);
    expect(timeline.until(61).pages.slice(1)).toEqual([
      [45, BACKUP],
      [50, ...EVERYONE],
    ]);
  });

  it("lapses in time for somebody else to answer, and cannot be renewed then", () => {
    const timeline = due(60).until(48);
    timeline.tell(ON_IT);
    expect(timeline.until(56).pages.at(-1)).toEqual([55, ...EVERYONE]);
    expect(timeline.tell(ON_IT)?.refused).toBe("too_late");
  });

  it("does not hold back worse news", () => {
    const timeline = due(60);
    timeline.tell(ON_IT);
    expect(
      timeline
        .until(5)
        .warn({ tca: T(150), pc: 1e-2 })
        .plan([decidedBy(60)])
        .pages.at(-1),
    ).toEqual([5, ONCALL]);
  });
});

describe("at a shift change", () => {
  const changeAt = (minutes: number) =>
    shifts({ person: ONCALL, ...span(-100, minutes) }, { person: THIRD, ...span(minutes, 9000) });

  it("the incoming engineer is woken for what cannot wait", () => {
    expect(due(60, {}, changeAt(20)).until(45).pages).toEqual([
      [0, ONCALL],
      [20, THIRD],
    ]);
  });

  it("what can wait moves to them at once, and is put to them at work", () => {
    const timeline = given(changeAt(1260))
      .find(leak(T(2000)))
      .until(1300);
    expect(timeline.incident.owner).toBe(THIRD);
    expect(timeline.until(1900).pages).toEqual([
      [360, ONCALL],
      [1800, THIRD],
    ]);
  });

  it("an urgent fault is put to them unless somebody has taken it", () => {
    const found = () => given(changeAt(100)).find(leak(T(60), { remedy: undefined }));
    expect(found().until(101).pages.at(-1)).toEqual([100, THIRD]);
    const taken = found();
    taken.tell(ON_IT);
    expect(taken.until(101).pages).toEqual([[0, ONCALL]]);
  });
});
