import { describe, expect, test } from "vitest";
import { BACKUP, buttonsOf, controlRoom, ONCALL, SCIENTIST, T, words } from "./control-room.ts";

const room = controlRoom();

async function warned(options) {
  await room.begin(options);
  return room.warn();
}

describe("a decision", () => {
  test("the notification alone is enough to act on", async () => {
    await warned();
    expect(room.card().text).toMatch(
      /^KESTREL-1: approve a 0\.\d+ m\/s burn by 03:43 UTC \(41 min\)\. Pc 2\.1e-4 <@U0ONCALL>$/,
    );
    expect(buttonsOf(room.card())).toEqual(["approve", "reject", "options", "on_it"]);
  });

  test("the card says what the build record changes, and cites it", async () => {
    await warned({ set: [] });
    expect(words(room.card())).toContain(
      "preheat takes 43.4 min, not 30\\n(NCR-002: heater 52 Ω, drawing 46 ± 2)",
    );
    expect(words(room.card())).toContain("Decide by 03:30 UTC");
  });

  test("an approved burn is preheated, flown and checked, with each stage in the thread", async () => {
    await warned();
    await room.tap("approve");
    await room.at(38);
    expect(room.sent()).toEqual([]);
    await room.at(130);
    expect(room.sent()).toEqual(["preheat", "burn"]);
    expect(room.said()).toMatch(
      /Authorised by <@U0ONCALL>.*Preheat commanded.*Bed at 315 °C.*Burn commanded.*Burn flown.*Miss distance checked \(predicted\): miss 1\.2 km.*Closed/s,
    );
    expect(room.files().map(({ name }) => name.replace(/^KESTREL-1-0001-|-\d+/g, ""))).toEqual([
      "encounter.png",
      "timing.png",
      "ephemerides.opm",
      "ephemerides.oem",
    ]);
  });

  test("a planned lead that falls in a star-tracker outage gives way to a burn after it", async () => {
    const truth = { exclusionDeg: 46, sunAngle: { meanDeg: 62, swingDeg: 22, leastAtMin: 62 } };
    await room.begin({ watched: true, truth });
    const { events } = await room.incident(await room.warn());
    const { proposal, verdict } = events.find(({ type }) => type === "Judged");
    expect(new Date(proposal.option.burns[0].startAt).getTime()).toBeGreaterThan(T(83));
    expect(verdict.checks).toContainEqual(expect.objectContaining({ rule: "R6", status: "passed" }));
  });

  test("an approval in the last second still flies", async () => {
    await warned();
    await room.at(43.98);
    await room.tap("approve");
    await room.at(80);
    expect(room.said()).toContain("Miss distance checked");
  });

  test("somebody who is not an approver gets a private reply and changes nothing", async () => {
    const id = await warned();
    for (const button of ["approve", "reject", "options"]) await room.tap(button, { as: SCIENTIST });
    expect(room.privateTo(SCIENTIST).map(({ text }) => text)).toEqual(
      Array(3).fill(expect.stringContaining("Only the approvers")),
    );
    expect(room.sandbox.slack.modalOf(SCIENTIST)).toBeUndefined();
    expect((await room.incident(id)).status).toBe("awaiting_decision");
  });

  test("a double tap and a second person at once give one approval, and the others are told", async () => {
    const id = await warned();
    const on = room.card();
    await Promise.all([ONCALL, ONCALL, BACKUP].map((as) => room.tap("approve", { as, on })));
    await room.at(80);
    expect((await room.incident(id)).events.filter(({ type }) => type === "Authorised")).toHaveLength(1);
    expect(room.sent()).toEqual(["preheat", "burn"]);
    const told = [...room.privateTo(ONCALL), ...room.privateTo(BACKUP)].map(({ text }) => text);
    expect(told).toEqual(Array(2).fill(expect.stringMatching(/already been authorised by <@U0/)));
  });

  test("a stale card approves nothing, but can still reject", async () => {
    await warned();
    const on = room.card();
    await room.at(5);
    await room.warn({ messageId: "B", createdAt: T(5), missM: 100 });
    await room.tap("approve", { on });
    expect(room.privateTo(ONCALL)[0].text).toContain("approved nothing");
    await room.tap("reject", { on });
    await room.fill("The owner moves");
    await room.at(130);
    expect(room.said()).toContain("Rejected by <@U0ONCALL>: The owner moves");
    expect(room.sent()).toEqual([]);
  });

  test("silence escalates, expires and offers the next burn; a late tap is told so", async () => {
    await warned();
    const on = room.card();
    await room.at(44);
    await room.tap("approve", { on });
    expect(room.said()).toMatch(
      /<@U0BACKUP> KESTREL-1: nobody has answered.*<@U0ONCALL> <@U0BACKUP>.*Expired.*Proposed/s,
    );
    expect(room.privateTo(ONCALL)[0].text).toContain("expired");
    await room.at(130);
    expect(room.sent()).toEqual([]);
  });

  test("a rejection needs a reason, and a red approach still gets one last call", async () => {
    await warned();
    await room.tap("reject");
    expect((await room.fill("  ")).errors).toBeDefined();
    await room.fill("Waiting for the next message");
    await room.at(130);
    expect(room.said().match(/last call/g)).toHaveLength(1);
    expect(room.sent()).toEqual([]);
  });

  test("another option goes on the card, and is the one flown", async () => {
    await warned();
    await room.tap("options");
    expect(JSON.stringify(room.sandbox.slack.modalOf(ONCALL))).toMatch(/Planned lead.*Least delta-v.*Latest/);
    await room.fill("latest");
    await room.tap("approve");
    await room.at(119);
    expect(room.sandbox.uplinked.at(-1).burn.startAt).toBeGreaterThan(T(90));
    expect(room.files().map(({ name }) => name)).toContainEqual(expect.stringContaining("trade"));
  });

  test("a vehicle that needs two approvers is not moved by one person tapping twice", async () => {
    const id = await warned({
      edit: (_, vehicle) => Object.assign(vehicle.actions.collision_avoidance_burn, { approvers: 2 }),
    });
    await room.tap("approve");
    await room.tap("approve");
    expect((await room.incident(id)).status).toBe("awaiting_decision");
    await room.tap("approve", { as: BACKUP });
    expect(room.said()).toContain("Authorised by <@U0ONCALL> and <@U0BACKUP>");
  });

  test("“I'm on it” pauses escalation, and lapses", async () => {
    await warned();
    await room.at(20);
    await room.tap("on_it");
    await room.at(34);
    expect(room.said()).not.toContain("nobody has answered");
    await room.at(36);
    expect(room.said()).toContain("nobody has answered");
  });
});

describe("stopping", () => {
  test.each([
    [10, []],
    [50, ["preheat", "heater_off"]],
    [72, ["preheat", "burn", "cancel_burn", "heater_off"]],
  ])("an abort at T+%i undoes what was sent", async (minute, sent) => {
    await warned();
    await room.tap("approve");
    await room.at(minute);
    await room.tap("abort");
    expect(room.card().text.includes("still armed")).toBe(sent.length > 0);
    await room.at(80);
    expect(room.sent()).toEqual(sent);
    expect(room.card().text).toContain("aborted");
    expect(room.said()).not.toContain("Burn flown");
  });

  test("an abort that cannot reach the vehicle in time is refused, over HTTP too", async () => {
    const id = await warned();
    await room.tap("approve");
    await room.at(72);
    const on = room.card();
    await room.at(74.5);
    expect(buttonsOf(room.card())).toEqual([]);
    await room.tap("abort", { on });
    expect(room.privateTo(ONCALL)[0].text).toContain("Too late");
    expect((await room.http("POST", `/v1/incidents/${id}/abort`, { reason: "No" })).status).toBe(409);
  });

  test("a bed that heats too slowly holds the burn, turns the heater off and pages", async () => {
    await warned({ truth: { heaterResistanceOhm: 54 } });
    await room.tap("approve");
    await room.at(80);
    expect(room.sent()).toEqual(["preheat", "heater_off"]);
    expect(room.said()).toMatch(
      /<@U0ONCALL> KESTREL-1: overdue.*<@U0ONCALL> KESTREL-1: Stopped: the burn is held/s,
    );
  });

  test("a heater that can never reach temperature gives no burn, and a page", async () => {
    const id = await warned({ set: [["heater.resistanceOhm", 58]] });
    expect(await room.incident(id)).toMatchObject({ tier: "refused", status: "escalated" });
    expect(words(room.card())).toMatch(/<@U0ONCALL>.*never reaches 315 °C/s);
    expect(buttonsOf(room.card())).not.toContain("approve");
  });

  test("a weak burn that leaves Pc red says so, and pages", async () => {
    await warned({ truth: { thrustShare: 0.02 } });
    await room.tap("approve");
    await room.at(80);
    expect(room.card().text).toContain("still red");
    expect(room.said()).toMatch(/<@U0ONCALL> KESTREL-1: Miss distance checked/);
  });

  test("an approval lapses when its approver is taken off the list", async () => {
    await warned();
    await room.tap("approve", { as: BACKUP });
    await room.restart({ at: 10, edit: (fleet) => Object.assign(fleet.people[1], { approver: false }) });
    await room.at(80);
    expect(room.said()).toContain("no longer an approver");
    expect(room.sent()).toEqual([]);
  });

  test("a bot that was down across a deadline sends nothing late, and says what was missed", async () => {
    await warned();
    await room.tap("approve");
    await room.restart({ at: 50 });
    expect(room.said()).toContain("the preheat is held, because it was not sent by 03:43 UTC");
    expect(room.sent()).toEqual([]);
  });
});
