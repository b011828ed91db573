import { describe, expect, test } from "vitest";
import { cdmText } from "../cdm-builder.ts";
import { BACKUP, buttonsOf, controlRoom, ONCALL, SCIENTIST, T, words } from "./control-room.ts";

const room = controlRoom();
const [YELLOW, GREEN] = [400, 1000];

describe("one approach over many messages", () => {
  test("they share one card whatever their order, and the newest governs", async () => {
    await room.begin();
    await room.at(10);
    const ids = [
      await room.warn({ messageId: "2", createdAt: T(5), missM: 150 }),
      await room.warn({ messageId: "3", createdAt: T(9), missM: YELLOW, tca: T(120.05), swap: true }),
      await room.warn({ messageId: "1", createdAt: T(1) }),
      await room.warn({ messageId: "1", createdAt: T(1) }),
    ];
    expect(new Set(ids).size).toBe(1);
    expect(room.cards()).toHaveLength(1);
    expect((await room.incident(ids[0])).conjunction).toMatchObject({ messageId: "3", level: "yellow" });
    expect(room.said()).toMatch(
      /Now yellow, was red; Pc .* → .*; miss 150 m → 400 m; closest approach 3 s later/,
    );
    expect(room.said().match(/A newer message has already replaced it/g)).toHaveLength(1);
    expect(buttonsOf(room.card())).not.toContain("approve");
  });

  test("the same pair one orbit later is another incident", async () => {
    await room.begin();
    expect(await room.warn()).not.toBe(await room.warn({ messageId: "next", tca: T(215) }));
  });

  test.each([
    ["another originator", { originator: "OTHER", createdAt: T(3) }, "still governs"],
    ["a date in the future", { createdAt: T(60) }, "dated in the future"],
    ["a default covariance", { createdAt: T(3), defaultCovariance: true }, "cannot lower the risk"],
  ])("a green message with %s does not lower the risk", async (_, overrides, reason) => {
    await room.begin();
    const id = await room.warn();
    await room.at(3);
    await room.warn({ messageId: "green", missM: GREEN, ...overrides });
    expect((await room.incident(id)).conjunction.level).toBe("red");
    expect(room.said()).toContain(reason);
  });

  test("green and yellow get no card until they turn red", async () => {
    await room.begin();
    await room.warn({ missM: GREEN });
    expect(room.cards()).toEqual([]);
    await room.warn({ messageId: "2", createdAt: T(2.5), missM: YELLOW });
    expect(room.cards()).toEqual([]);
    await room.warn({ messageId: "3", createdAt: T(3) });
    expect(room.card().text).toMatch(/approve .*<@U0ONCALL>$/s);
    expect(room.said()).not.toContain("yellow");
  });

  test("yellows are in one digest, and one gets its card on request", async () => {
    await room.begin();
    const id = await room.warn({ missM: YELLOW, tca: T(3000) });
    const cleared = await room.warn({ messageId: "b", missM: YELLOW, tca: T(3095) });
    await room.warn({ messageId: "b2", createdAt: T(2.5), missM: GREEN, tca: T(3095) });
    await room.at(301);
    expect(room.cards().map(({ text }) => text)).toEqual([
      expect.stringMatching(/^Daily digest. Yellow approaches: 1/),
    ]);
    expect(words(room.card())).toContain(id);
    expect(await room.slash("card")).toContain(id);
    expect(await room.slash(`card ${cleared}`)).toContain("It is green");
    await room.slash(`card ${id.toLowerCase()}`, SCIENTIST);
    expect(room.card(1).text).toMatch(/watching[^@]*$/);
    await room.warn({ messageId: "a2", createdAt: T(300), missM: GREEN, tca: T(3000) });
    expect(room.said(1)).toMatch(/^a2 .*Now green, was yellow/m);
  });

  test("days ahead, a red card watches and wakes nobody before the working day", async () => {
    await room.begin();
    await room.warn({ tca: T(3 * 1440) });
    expect(room.card().text).toMatch(/watching[^@]*$/);
    await room.at(359);
    expect(room.said()).not.toContain("<@");
    await room.at(360);
    expect(room.said()).toContain("<@U0ONCALL>");
  });

  test("an approval survives data that its burn still answers, and cancellation is offered when the risk clears", async () => {
    await room.begin();
    await room.warn();
    await room.tap("approve");
    await room.warn({ messageId: "2", createdAt: T(3), missM: GREEN });
    expect(room.said()).toMatch(/The approval stands.*you may abort/);
    expect(buttonsOf(room.card())).toEqual(["abort"]);
  });

  test("an approval lapses when new data would send the burn into the object", async () => {
    await room.begin();
    const id = await room.warn({ missM: 20 });
    await room.tap("approve");
    await room.warn({ messageId: "2", createdAt: T(3), missM: 20, sigmaScale: 8, hbrM: 60 });
    await room.at(80);
    expect(room.said()).toMatch(/The approval has lapsed: with the new data this burn leaves Pc at/);
    expect(room.sent()).toEqual([]);
    expect((await room.incident(id)).events.filter(({ type }) => type === "Authorised")).toHaveLength(1);
  });

  test("after the burn, only a message from later tracking counts, and then the miss is measured", async () => {
    await room.begin();
    await room.warn();
    await room.tap("approve");
    await room.at(80);
    await room.warn({ messageId: "old", createdAt: T(79), lastObservedFrom: T(60), missM: 30 });
    expect(room.said()).toContain("predates the burn");
    expect(room.card().text).toContain("(predicted)");
    await room.warn({ messageId: "new", createdAt: T(80), lastObservedFrom: T(78), missM: 1250 });
    expect(room.card().text).toContain("(measured)");
    await room.at(130);
    expect(room.sent()).toEqual(["preheat", "burn"]);
  });

  test("a burn flown outside Gonogo spends delta-v, and the burn on offer is checked against it", async () => {
    await room.begin();
    const id = await room.warn();
    expect(await room.slash("burn kestrel-1 2,5", SCIENTIST)).toContain("Only the approvers");
    expect(await room.slash("burn kestrel-1 2,5")).toContain("128.5 m/s left");
    expect((await room.incident(id)).tier).toBe("gated");
    expect(words(room.card())).toContain("The message may lack the burn of 2.5");
  });
});

describe("other objects", () => {
  test("a vehicle that is not in the fleet gets an assessment and an escalation, never a command", async () => {
    await room.begin();
    const id = await room.warn({ ourId: 12345, ourName: "STRANGER" });
    expect(await room.incident(id)).toMatchObject({
      vehicle: "STRANGER",
      action: "escalate",
      conjunction: { level: "red" },
    });
    expect(words(room.card())).toMatch(/escalated.*<@U0ONCALL>.*not in the fleet/s);
    expect(buttonsOf(room.card())).toEqual(["on_it"]);
  });

  test("a stranger with one of our names is still a stranger", async () => {
    await room.begin();
    expect((await room.incident(await room.warn({ ourId: 12345 }))).action).toBe("escalate");
  });

  test("when the other object can move, the burn is gated even with nobody on call, and the agreement is recorded", async () => {
    await room.begin({ edit: (fleet) => Object.assign(fleet.rota.dated[0], { from: T(500) }) });
    const id = await room.warn({ manoeuvrable: true });
    expect((await room.incident(id)).tier).toBe("gated");
    await room.tapOther("they_move", { as: BACKUP });
    expect(room.said()).toContain("they move");
  });

  test("one burn clears two approaches, and the second card says so instead of asking again", async () => {
    await room.begin();
    await room.warn();
    await room.warn({ messageId: "second", otherId: 777, otherName: "SECOND DEB", tca: T(120.5) });
    await room.tap("approve");
    expect(room.card(1).text).toContain("cleared by another burn");
    await room.at(119);
    expect(room.card(1).text).toContain("cleared by another burn");
    expect(room.sent()).toEqual(["preheat", "burn"]);
  });

  test("outside text can neither mention nor link", async () => {
    await room.begin();
    const bait = "<!channel> <@U0BACKUP> @here <https://evil.example|tap>";
    await room.warn({ otherName: bait, originator: bait, messageId: bait });
    await room.warn({ ourId: 5, ourName: bait });
    await room.tap("reject");
    await room.fill(bait);
    await room.http("POST", "/v1/alerts", { id: bait, vehicle: bait, summary: bait, severity: "<!here>" });
    await room.http("POST", "/v1/cdms", cdmText().replace(/^TCA.*/m, `TCA = ${bait}`));
    expect(JSON.stringify(room.sandbox.slack.messages())).not.toMatch(
      /<!(channel|here)|<@U0BACKUP> @|@here|https:\/\/evil/,
    );
    expect(room.cards()).toHaveLength(4);
  });
});

describe("a CDM shared in the channel", () => {
  async function share(userId, text, name = "warning.cdm") {
    await room.sandbox.slack.say({ userId, text: "", file: { name, bytes: Buffer.from(text) } });
    await room.sandbox.settle();
    return room.sandbox.slack.messages().filter(({ user }) => !user);
  }

  test("is assessed in its thread, and its burn is never auto", async () => {
    await room.begin({ edit: (fleet) => Object.assign(fleet.rota.dated[0], { from: T(500) }) });
    const said = await share(ONCALL, cdmText());
    expect(said.map(({ text }) => text)).toContainEqual(
      expect.stringMatching(/red, miss 180 m, Pc 2\.1e-4\. Filed under KESTREL-1-0001/),
    );
    expect(words(room.card())).toContain("It needs a go because it was uploaded in Slack");
  });

  test("is refused with its cause when damaged, and ignored when it is some other file or somebody else's", async () => {
    await room.begin();
    expect(await share(ONCALL, "minutes of the meeting", "notes.txt")).toEqual([]);
    expect((await share(SCIENTIST, cdmText())).map(({ onlyFor }) => onlyFor)).toEqual([SCIENTIST]);
    expect((await share(ONCALL, cdmText().replace(/^TCA.*\n/m, ""))).at(-1).text).toMatch(
      /risk is unknown.*TCA/,
    );
  });
});
