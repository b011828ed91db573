import { describe, expect, test } from "vitest";
import { noteFacts } from "../../agent/facts/vehicle.ts";
import { loadIncidentContext } from "../../handlers/submit.ts";
import { BACKUP, controlRoom, ONCALL, SCIENTIST, T, words } from "./control-room.ts";

const room = controlRoom();
const channel = () => room.cards().map(({ text }) => text);

/** Nobody is on call before closest approach, so the vehicle's standing authority would act. */
const nobodyThere = (fleet) => {
  fleet.rota.dated = [{ person: ONCALL, from: T(2000), to: T(3000) }];
};

describe("a mission note from Slack", () => {
  test("holds back standing authority across a restart, is read by the card and the model, and lets go when it is ended", async () => {
    await room.begin({ edit: nobodyThere });
    expect(await room.slash("note kestrel-1: Calibrating. <!channel> no burns")).toMatch(
      /Added note 1 for KESTREL-1, until it is ended/,
    );
    expect(channel()).toEqual([
      expect.stringMatching(/note was added.*‹!channel› no burns.*On-call engineer/s),
    ]);
    await room.restart({ at: 3 });
    const id = await room.warn();
    expect(words(room.card(1))).toContain("Calibrating.");
    expect(JSON.stringify(noteFacts(await loadIncidentContext(room.sandbox.services, id)))).toMatch(
      /until it is ended.*Calibrating/,
    );
    await room.slash("note KESTREL-1 2h A second one");
    expect(words(room.card(1))).toContain("A second one");
    await room.slash("note end 2");
    expect(words(room.card(1))).not.toContain("A second one");

    expect(await room.slash("note end 1", SCIENTIST)).toContain("Only the approvers");
    const tiers = async () => (await room.incident(id)).events.flatMap(({ verdict }) => verdict?.tier ?? []);
    expect(await tiers()).not.toContain("auto");
    expect(await room.slash("note end 1", BACKUP)).toContain("Ended note 1");
    expect((await tiers()).at(-1)).toBe("auto");
    expect(await room.slash("note end 1")).toContain("There is no note 1 to end");
    await room.at(10);
    expect(channel().at(-1)).toMatch(/note was ended.*Calibrating.*ended by Backup engineer at 03:03 UTC/s);
  });

  test("stops a burn that Gonogo was about to fly alone", async () => {
    await room.begin({ edit: nobodyThere });
    const id = await room.warn();
    await room.slash("note KESTREL-1 for 1 day Do not fire");
    expect((await room.incident(id)).events).toContainEqual(
      expect.objectContaining({ type: "Stopped", cause: "lapsed" }),
    );
  });

  test("has the span that was typed, and a bad one adds nothing and gives the words back", async () => {
    await room.begin({
      edit: (fleet) => fleet.notes.push({ vehicle: "KESTREL-1", from: T(0), to: T(60), text: "Filed" }),
    });
    for (const [typed, span] of [
      ["90 min Hold", "until 04:32 UTC"],
      ["for 1,5h: Hold", "until 04:32 UTC"],
      ["2D Hold", "until 14 Jan 03:02 UTC"],
      ["until 2027-01-14 18:00 UTC Hold", "until 14 Jan 18:00 UTC"],
      ["until 2027-01-14T18:00+02:00 Hold", "until 14 Jan 16:00 UTC"],
      ["from 2027-01-15 for 6 hours Hold", "from 15 Jan 00:00 UTC until 15 Jan 06:00 UTC"],
    ])
      expect(await room.slash(`note KESTREL-1 ${typed}`)).toContain(`${span}: “Hold”`);
    expect(await room.slash("note KESTREL-1 2 heaters are off")).toContain("ended: “2 heaters are off”");
    for (const typed of ["until 2027-02-30 Hold", "until 2027-01-01 Hold", "0h Hold", "900d Hold", "6h"])
      expect(await room.slash(`note KESTREL-1 ${typed}`)).toMatch(RegExp(`no note was added.*${typed}$`));
    expect(await room.slash("note KESTREL-1 Hold", SCIENTIST)).toContain("Only the approvers");
    expect(await room.slash("note KESTREL-2 Hold")).toContain("Name a vehicle");
    const listed = await room.slash("notes", SCIENTIST);
    expect(listed.match(/•/g)).toHaveLength(8);
    expect(listed).toMatch(/“Filed” \(notes\.yaml\).*\(note 1, by On-call engineer\)/s);
  });
});

describe("a takeover", () => {
  test("ends when the latest one says, and its open incident goes back then", async () => {
    await room.begin();
    await room.warn();
    await room.slash("oncall take 8h", BACKUP);
    expect(await room.slash("oncall take 0.25h", BACKUP)).toMatch(
      /Now to 03:17 UTC: <@U0BACKUP>.*\n03:17 UTC to .*: <@U0ONCALL>/,
    );
    await room.at(18);
    expect(channel()).toContainEqual(expect.stringContaining("on call until 12 Jan 03:17 UTC"));
    expect(room.said()).toContain("<@U0ONCALL> KESTREL-1: you are now on call");
  });

  test("is handed back for good, and whoever gets the shift is mentioned", async () => {
    await room.begin();
    await room.slash("oncall take 8h", BACKUP);
    await room.at(10);
    expect(await room.slash("oncall back", SCIENTIST)).toContain("Only the approvers");
    expect(await room.slash("oncall back")).toContain("You have taken over no shift");
    await room.slash("on-call hand back", BACKUP);
    expect(channel().at(-1)).toMatch(/Backup engineer has handed the shift back\. <@U0ONCALL> is on call/);
    await room.restart({ at: 11 });
    expect(await room.slash("oncall")).toMatch(/^On call\nNow to [^\n]*: <@U0ONCALL>/);
  });

  test("cannot shorten one's own shift, and announces no such end", async () => {
    await room.begin();
    expect(await room.slash("oncall take 1h")).toContain("The rota has you on call until 26 Jan 00:20 UTC");
    expect(await room.slash("oncall back")).toContain("somebody else must take it over");
    expect(channel()).toEqual([]);
  });
});

test("an id is taken in any case, and a command that is not known is called that", async () => {
  await room.begin({ edit: (_, vehicle) => Object.assign(vehicle, { name: "Ørn 1" }) });
  expect(await room.warn()).toBe("Ørn-1-0001");
  expect(await room.slash("plan øRN-1-0001")).toContain("Ørn-1-0001");
  expect(await room.slash("card ørn-1-1")).toContain("already has a card");
  expect((await room.incident("ØRN-1-0001")).id).toBe("Ørn-1-0001");
  expect((await room.http("GET", "/v1/incidents/ørn-1-0001/export?format=json")).json.id).toBe("Ørn-1-0001");
  expect((await room.http("POST", "/v1/incidents/ørn-1-0001/abort", { reason: "no" })).json).toEqual({
    incidentIds: ["Ørn-1-0001"],
  });
  expect(await room.slash("RESOLVE `ørn-1-0001` They move")).toBe("Ørn-1-0001 is resolved.");
  expect(await room.slash("resolve ørn-1-0002 They move")).toContain("no such incident");
  expect(await room.slash("aprove")).toMatch(/^Unknown command “aprove”.*\/gonogo status/s);
  for (const asked of ["", "Help"]) expect(await room.slash(asked)).toMatch(/^\/gonogo status/);
});
