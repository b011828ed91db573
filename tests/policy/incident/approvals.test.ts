import { describe, expect, it } from "vitest";
import {
  BACKUP,
  type Edit,
  heavyLoad,
  leak,
  minute,
  nobodyThere,
  ONCALL,
  option,
  SCIENTIST,
  T,
  THIRD,
} from "./givens.ts";
import { given } from "./timeline.ts";

const OPTIONS = [option("planned", T(75)), option("latest", T(110), 0.4)];
const asked = (...edits: Edit[]) =>
  given(...edits)
    .warn()
    .plan(OPTIONS);
const choose = { type: "choose", by: ONCALL, request: 1, kind: "latest" } as const;

describe("an approval", () => {
  it("freezes the exact commands and their times", () => {
    const { commands } = asked().approved().incident.sequence;
    expect(
      commands.map(({ command, sendAt, notAfter }) => [command, minute(sendAt), minute(notAfter)]),
    ).toEqual([
      ["CATBED_HEATER_ON", 25.6, 30.6],
      ["BURN_LOAD", 69, 76],
    ]);
    expect(commands[1].arguments).toMatchObject({ START: "2027-01-12T04:15:00.000Z", DV_T: "0.1600" });
  });

  it("counts once, and only from an approver", () => {
    const timeline = asked();
    expect(timeline.approve(SCIENTIST)?.refused).toBe("not_approver");
    expect(timeline.approved().approve(BACKUP)).toMatchObject({ refused: "already", by: [ONCALL] });
    expect(timeline.all("Authorised")).toHaveLength(1);
  });

  it("is refused after the deadline, however late the timer is", () => {
    const timeline = asked();
    timeline.now = T(31);
    expect(timeline.approve()?.refused).toBe("too_late");
    expect(timeline.all("Expired")).toHaveLength(1);
  });

  it("is refused from a card with other commands, and while new data is being checked", () => {
    const timeline = asked().until(1).warn();
    expect(timeline.approve(ONCALL, 1)?.refused).toBe("busy");
    expect(timeline.plan([option("planned", T(75), 0.2)]).approve(ONCALL, 1)?.refused).toBe("stale");
  });

  it("can need two people, who must approve the same commands", () => {
    const timeline = asked((_, { actions }) =>
      Object.assign(actions.collision_avoidance_burn, { approvers: 2 }),
    );
    expect(timeline.approved().approve()?.refused).toBe("already");
    expect(timeline.pages.at(-1)).toEqual([0, BACKUP, THIRD]);
    timeline.tell(choose);
    timeline.approve(BACKUP);
    expect(timeline.incident.sequence).toBeUndefined();
    expect(timeline.approved().incident.sequence.approvedBy).toEqual([BACKUP, ONCALL]);
  });

  it("survives new data while its burn meets the target, and lapses when it does not", () => {
    const update = (pc: number) => {
      const rechecked = option("planned", T(75), 0.16, { outcome: { missM: 900, pc, pc2d: pc } });
      return asked().approved().until(5).warn().plan([], { rechecked }).incident.sequence.stopped?.cause;
    };
    expect([update(3e-6), update(4e-6)]).toEqual([undefined, "lapsed"]);
  });

  it("lapses when its approver is no longer one, or the vehicle burns meanwhile", () => {
    const demoted = asked().approved();
    demoted.fleet.people[0].approver = false;
    expect(demoted.until(26).step("intend", "preheat")).toBeDefined();
    const moved = asked().approved();
    moved.submit({ type: "recordBurn", by: BACKUP, deltaVMps: 0.1, endedAt: T(0) });
    for (const timeline of [demoted, moved.plan([])])
      expect(timeline.all("Stopped")).toMatchObject([{ cause: "lapsed" }]);
  });

  it("is not lapsed by another action that was approved long after its proposal", () => {
    const timeline = given()
      .warn({ tca: T(2000) })
      .plan([option("planned", T(1955))])
      .approved();
    timeline
      .find(leak(T(600)))
      .until(60)
      .approved()
      .send("arm_valve")
      .until(62)
      .see({ isolationArmed: 1 });
    timeline.send("isolate").until(64).see({ leakIsolated: 1 });
    expect(timeline.incident.sequence.ended).toBe(true);
    expect(timeline.on("KESTREL-1-0001").all("Stopped")).toEqual([]);
  });

  it("lapses at its time to send if another action is still stuck, and not before", () => {
    const timeline = asked()
      .approved()
      .find(heavyLoad(T(10)))
      .approved()
      .until(4)
      .send("shed")
      .on("KESTREL-1-0001");
    expect(timeline.until(25).all("Stopped")).toEqual([]);
    expect(timeline.until(26).step("intend", "preheat")).toBeDefined();
    expect(timeline.all("Stopped")[0].reason).toContain("(R6)");
  });
});

describe("silence", () => {
  it("sends nothing, and the next option is offered under new command ids", () => {
    const timeline = asked().until(31).plan(OPTIONS);
    expect(timeline.incident.sequence).toBeUndefined();
    expect(timeline.incident.offer.proposal.option.kind).toBe("latest");
    expect(timeline.approved().incident.sequence.commands[0].id).toBe("KESTREL-1-0001.2.preheat");
  });
});

describe("a no", () => {
  it("holds until the risk has grown tenfold, or somebody chooses a burn", () => {
    const timeline = asked();
    timeline.stop(BACKUP);
    expect(timeline.approve()).toMatchObject({ refused: "already", by: [BACKUP] });
    expect(timeline.until(1).warn({ pc: 1.9e-3 }).plan().incident.offer.status).toBe("rejected");
    expect(timeline.until(2).warn({ pc: 2.1e-3 }).plan().incident.offer.status).toBe("open");
    const chosen = asked();
    chosen.stop();
    chosen.tell(choose);
    expect(chosen.approve()).toBeUndefined();
  });

  it("that comes before the card stops an auto burn, and the incident still gets its card", () => {
    const timeline = given(nobodyThere).warn();
    timeline.tell({ type: "stop", reason: "handled elsewhere" });
    expect(timeline.plan().incident).toMatchObject({ announced: true });
    expect(timeline.until(120).all("Authorised")).toEqual([]);
    expect(timeline.all("LastCallMade")).toHaveLength(1);
  });

  it("is too late once the action has been carried out", () => {
    const timeline = asked().approved().fly();
    expect(timeline.stop()?.refused).toBe("too_late");
    expect(timeline.incident.declined).toBeUndefined();
  });

  it("gives the same burn new command ids when it is approved again", () => {
    const timeline = asked().approved();
    timeline.stop();
    timeline.plan(OPTIONS).tell({ ...choose, request: 2, kind: "planned" });
    const ids = timeline
      .approved()
      .all("Authorised")
      .flatMap(({ commands }) => commands.map(({ id }) => id));
    expect(new Set(ids).size).toBe(4);
  });
});
