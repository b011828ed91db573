import { describe, expect, test } from "vitest";
import { BACKUP, controlRoom, ONCALL, SCIENTIST, T, words } from "./control-room.ts";

const room = controlRoom();

const CLOCK = { cause: "clock", reason: "the database's clock is 9.0 s behind Gonogo's", since: T(0) };
const RESTORED = { cause: "restored", reason: "the store was restored from a backup", since: T(0) };

const impose = (lock) => room.sandbox.services.locks.impose(lock).then(() => room.sandbox.settle());
const lift = (lock) => room.sandbox.services.locks.lift(lock).then(() => room.sandbox.settle());
const channel = () =>
  room
    .cards()
    .map(({ text }) => text)
    .join("\n");
const nobodyOnCall = (fleet) => Object.assign(fleet.rota.dated[0], { from: T(500) });

const unsure = (link) => ({ ...link, lookUp: async () => ({ status: "unknown" }) });

async function approved(options) {
  await room.begin(options);
  await room.warn();
  await room.tap("approve");
}

async function reconciled() {
  const [, code] = /reconcile (\d{4})/.exec(await room.slash("reconcile"));
  return room.slash(`reconcile ${code}`);
}

describe("while commanding is locked", () => {
  test("the card says why, people are paged, and an approval counts only afterwards", async () => {
    await room.begin();
    await room.warn();
    await impose(CLOCK);
    expect(words(room.card())).toContain("Commanding is locked: the database's clock is 9.0 s behind");
    expect(channel()).toMatch(/🔒.*9\.0 s behind.*<@U0ONCALL>/s);
    await room.tap("approve");
    expect(room.privateTo(ONCALL).at(-1).text).toContain("Commanding is locked");
    await lift(CLOCK);
    expect(words(room.card())).not.toContain("locked");
    await room.tap("approve");
    await room.at(39);
    expect(room.sent()).toEqual(["preheat"]);
  });

  test("standing authority is not used, and people are asked instead", async () => {
    await room.begin({ edit: nobodyOnCall });
    await impose(CLOCK);
    await room.warn();
    await room.at(40);
    expect(room.sent()).toEqual([]);
    expect(words(room.card(1))).toContain("commanding is locked");
    expect(room.said(1)).toMatch(/<@U0BACKUP>.*Approve or reject/);
  });

  test("a step is held, even on standing authority, and goes if the lock lifts in time", async () => {
    await room.begin({ edit: nobodyOnCall });
    await room.warn();
    await impose(CLOCK);
    await room.at(41);
    expect(room.sent()).toEqual([]);
    await lift(CLOCK);
    expect(room.sent()).toEqual(["preheat"]);
  });

  test("an undo is sent, and the burn is not", async () => {
    await approved();
    await room.at(39);
    await impose(CLOCK);
    await room.restart({ at: 72 });
    await room.at(80);
    expect(room.said()).toContain("<@U0ONCALL> KESTREL-1: Commanding is locked");
    expect(room.sent()).toEqual(["preheat", "heater_off"]);
  });

  test("nobody is shown a step to send by hand", async () => {
    await approved({ linking: () => undefined });
    await room.at(39);
    await impose(CLOCK);
    await room.tap("claim");
    expect(room.privateTo(ONCALL).at(-1).text).toContain("Commanding is locked");
  });
});

describe("a restored store", () => {
  test("is unlocked only by an approver who has seen what it believes", async () => {
    await approved({ linking: unsure });
    await impose(RESTORED);
    expect(await room.slash("reconcile", SCIENTIST)).toContain("Only the approvers");
    const shown = await room.slash("reconcile");
    expect(shown).toMatch(/131(\.0)? m\/s left; no burn on record.*KESTREL-1-0001: a 0\.16 m\/s burn/s);

    await room.slash("burn KESTREL-1 2");
    const again = await room.slash(`reconcile ${/\d{4}$/.exec(shown)}`, BACKUP);
    expect(again).toMatch(/still locked.*129(\.0)? m\/s left; last burn ended/s);
    expect(await reconciled()).toBe("Reconciled. Commanding is unlocked.");
    expect(await room.slash("reconcile")).toContain("nothing to reconcile");
  });

  test("never goes on with a sequence from before, even once it is reconciled", async () => {
    await approved({ linking: unsure });
    await impose(RESTORED);
    await reconciled();
    expect(room.said()).toMatch(
      /not known whether preheat was sent \(the store was restored.*not known whether burn was sent/s,
    );
    await room.restart({ at: 39, linking: unsure });
    await room.at(41);
    await room.tap("abort");
    expect(room.said()).toContain("somebody must send cancel burn by hand");
    expect(room.sent()).toEqual([]);
  });

  test("learns from telemetry of a burn that flew after its backup, and counts it", async () => {
    const values = { bedTempC: 30, burnLoaded: 0, lastBurnAt: T(75), lastBurnMps: 0.16 };
    const linking = (link) => ({
      ...unsure(link),
      latest: async () => ({ generatedAt: room.sandbox.now, values }),
    });
    await approved();
    const { locks } = room.sandbox.services;
    await room.sandbox.downUntil(T(90));
    await locks.impose(RESTORED);
    await room.restart({ linking });
    expect(room.said()).toContain("Burn flown: 0.16 m/s");
    expect(await room.slash("reconcile")).toContain("0.16 m/s flown");
    expect(room.sent()).toEqual([]);
  });

  test("does not offer a step by hand again when its sender says that it never went", async () => {
    await approved({ linking: () => undefined });
    await room.at(39);
    await room.tap("claim");
    const on = room.privateTo(ONCALL).at(-1);
    await impose(RESTORED);
    await reconciled();
    await room.tap("not_sent", { on });
    expect(room.said()).toMatch(/Preheat was not sent.*Stopped/s);
    expect(room.said().match(/must send preheat/g)).toHaveLength(1);
  });

  test("does not act alone on an incident that was open in it", async () => {
    await room.begin({ edit: nobodyOnCall });
    await impose(RESTORED);
    await room.warn();
    await reconciled();
    await room.at(40);
    expect(room.sent()).toEqual([]);
    expect(words(room.card(1))).toContain("the store was restored while this incident was open");
  });
});
