import { describe, expect, test } from "vitest";
import { renderCard } from "../../handlers/views/card/card.ts";
import { EXPORT_FORMATS } from "../../handlers/views/record/export.ts";
import { renderReplies, replayTransitions } from "../../handlers/views/thread/thread.ts";
import { heavyLoad, leak, nobodyThere, ONCALL, option, T } from "../policy/incident/givens.ts";
import { given, givenManualLink, type Timeline } from "../policy/incident/timeline.ts";

const stored = ({ events }: Timeline) =>
  events.map((event, index) => ({ ...event, version: index + 1, hash: "0".repeat(64) }));

const push = ({ context }: Timeline) => renderCard(context).text;
const headline = ({ context }: Timeline) => renderCard(context).blocks[0].text.text;
const card = ({ context }: Timeline) => JSON.stringify(renderCard(context).blocks);
const replies = (story: Timeline) =>
  renderReplies(replayTransitions(stored(story))).map(({ message }) => message);
const pages = (story: Timeline) => replies(story).flatMap(({ broadcast, text }) => (broadcast ? text : []));
const exported = (story: Timeline) =>
  EXPORT_FORMATS.md.write({
    incident: story.incident,
    events: stored(story),
    pictures: [],
    names: { [ONCALL]: "On-call engineer" },
  });

describe("the card", () => {
  test("a fault's headline names what is to be approved", () => {
    expect(headline(given().find(leak(T(600))))).toMatch(/isolating the fill line needs your go$/);
  });

  test("a burn that falls short says so in the notification and before the tap counts", () => {
    const story = given()
      .warn()
      .plan([option("planned", T(75), 0.16, { reachesTarget: false })]);
    expect(push(story)).toContain("It falls short of the target");
    expect(card(story)).toMatch(/"confirm".*It falls short of the target/);
  });

  test("a mission note in force before the burn ends is quoted above the buttons, as text", () => {
    const noted = (fromMin: number) =>
      given(({ notes }) =>
        notes.push({ vehicle: "KESTREL-1", from: T(fromMin), to: T(500), text: "No thrusting <!channel>" }),
      )
        .warn()
        .plan();
    expect(card(noted(60))).toMatch(
      /Mission note: “No thrusting ‹!channel›”.*"confirm".*Read the mission note first/,
    );
    expect(push(noted(60))).toContain("Read the mission note first");
    expect(card(noted(100))).not.toContain("ission note");
  });

  test("a scheduled burn before closest approach casts doubt on the figures, and a later one does not", () => {
    const withBurnAt = (minute: number) =>
      given((_, { schedule }) =>
        schedule.push({ name: "orbit raise", deltaVMps: 2, from: T(minute), to: T(minute + 1) }),
      )
        .warn()
        .plan();
    expect(card(withBurnAt(20))).toContain("not checked against the scheduled orbit raise");
    expect(card(withBurnAt(500))).not.toContain("orbit raise");
  });

  test("once the other operator has agreed to move, it no longer asks for a go", () => {
    const story = given()
      .warn({ other: { id: 1, name: "SAT", type: "payload", manoeuvrable: "yes" } })
      .plan();
    expect(push(story)).toContain("The other object may manoeuvre too");
    story.tell({ type: "recordReply", by: ONCALL, reply: "they_move" });
    expect(headline(story)).toContain("they move");
    expect(card(story)).toMatch(/"confirm".*agreed that the other operator moves/);
    expect(pages(story.until(25)).at(-1)).toContain("agreed that the other operator moves");
  });

  test("a check that was not made is a warning above the buttons", () => {
    const rescreen = { status: "not_screened", reason: "there is no catalogue" } as const;
    const story = given()
      .warn()
      .plan([option("planned", T(75), 0.16, { rescreen })]);
    expect(card(story)).toMatch(/⚠ Not re-screened.*Approve burn/);
    expect(card(story)).not.toContain("All safety checks passed");
  });

  test("a small Pc that is in doubt never stands unlabelled", () => {
    expect(card(given().warn({ level: "unknown" }).plan([]))).toContain("Pc 1.0e-9 (in doubt)");
  });

  test("a burn that fell short is shown beside what was commanded", () => {
    const story = given().warn().plan().approved().fly(0.05);
    expect(card(story)).toContain("Flown: 0.05 m/s prograde at 04:15 UTC (0.16 m/s was commanded)");
  });

  test("after a late approval, the burn is not promised before the bed is hot", () => {
    // Preheat leaves at 03:29, takes a minute to arrive, and 43.4 min to finish.
    const story = given().warn().plan().until(29).approved();
    expect(card(story)).toContain("Burn: to be sent at 04:13 UTC");
    expect(card(given().warn().plan().approved())).toContain("Burn: to be sent at 04:09 UTC");
  });

  test("a step that waits for a person is the headline", () => {
    const story = givenManualLink().warn().plan().approved().until(26);
    expect(headline(story)).toContain("preheat must be sent by hand");
  });

  test("an action on standing authority says when it begins", () => {
    expect(push(given(nobodyThere).warn().plan())).toContain("going ahead from 03:25 UTC. You can abort it");
  });

  test("a red approach that passed with no burn stays red, and a green one does not", () => {
    const red = given().warn().plan([]).until(121);
    expect(headline(red)).toBe("🔴 KESTREL-1: passed with no burn");
    expect(replies(red).at(-1).text).toContain("check that the vehicle is well");
    const green = given().warn().plan([]).until(5).warn({ level: "green" }).plan([]).until(121);
    expect(card(green)).not.toContain("check that the vehicle");
  });
});

describe("the thread", () => {
  test("whatever goes to the channel names its vehicle, and a page says what it is about", () => {
    const fault = given()
      .find(leak(T(30), { title: "the tank is venting" }))
      .until(25);
    expect(pages(fault).at(-1)).toMatch(/KESTREL-1: .*The tank is venting/);
    const cleared = given().warn().plan().until(5).warn({ level: "yellow" });
    expect(pages(cleared)).toEqual([expect.stringMatching(/^KESTREL-1: .*Now yellow/)]);
  });

  test("a page says that the last offer expired, and why Gonogo cannot act", () => {
    const story = given().warn().plan().until(31).plan([]);
    expect(pages(story).at(-1)).toMatch(
      /the last offer expired\. Gonogo cannot act, .*: no burn can be flown/,
    );
  });

  test("whoever was woken hears once that it is settled, unless they settled it", () => {
    const story = given().warn().plan().until(12);
    story.stop();
    const told = replies(story).filter(({ text }) => text.includes("was paged"));
    expect(told.map(({ text }) => text)).toEqual([expect.stringMatching(/^Rejected.*For <@U0BACKUP>, who/s)]);
    expect(card(story)).toContain("To change your mind, choose under Other options and approve by 03:30 UTC");
    expect(replies(story.until(121)).at(-1).text).toMatch(
      /^KESTREL-1: DEBRIS \(58321\) passed with no burn.*For <@U0ONCALL> to check.*NCR-002/s,
    );
    expect(card(story)).toContain("check that the vehicle is well");
  });

  test("a yellow's commit point does not deny a burn that is approved", () => {
    const story = given()
      .warn({ level: "yellow", pc: 2e-5, tca: T(1000) })
      .plan([option("planned", T(900))]);
    story.tell({ type: "choose", by: ONCALL, request: 1, kind: "planned" });
    story.approved().until(200);
    expect(story.all("CommitPointReached")).toHaveLength(1);
    expect(JSON.stringify(replies(story))).not.toContain("no burn is proposed");
  });

  test("the morning's notice of a watched approach does not ask for a decision yet", () => {
    const story = given()
      .warn({ tca: T(3000) })
      .plan([option("planned", T(2955))])
      .until(361);
    expect(pages(story)).toEqual([expect.stringContaining("watching until")]);
  });

  test("a refusal's checks leave out the rules on acting alone", () => {
    const checks = JSON.stringify(replies(given().warn().plan([]))[0].blocks);
    expect(checks).toContain("Refused by R2");
    expect(checks).not.toMatch(/\bA\d/);
  });
});

describe("an export", () => {
  test("says that an action is under way or still armed, and never that it is done", () => {
    const story = given()
      .find(leak(T(600)))
      .approved()
      .send("arm_valve");
    expect(exported(story)).toContain("## Outcome\n\n- So far: The action is under way.");
    story.stop();
    expect(exported(story)).toContain("The action was stopped, but is still armed.");
  });

  test("does not say that an action was undone when nothing was sent", () => {
    const story = given()
      .find(heavyLoad(T(78)))
      .approved();
    story.stop();
    expect(exported(story)).toContain("Nothing was sent.\n\n## Cost");
  });

  test("says who was called, that a go was asked for, and in which year", () => {
    const story = given().warn().plan().until(5).warn({ level: "green" }).plan([]).until(121);
    expect(exported(story)).toContain("put up for approval at 12 Jan 03:00 UTC");
    expect(exported(story)).toContain(
      "2027-01-12 03:00:00 UTC: The card was posted, calling On-call engineer.",
    );
  });
});
