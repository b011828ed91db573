import { describe, expect, test } from "vitest";
import { buttonsOf, controlRoom, ONCALL, SCIENTIST, T, words } from "./control-room.ts";

const room = controlRoom();

/** Approves 0.16 m/s at 04:15, loses telemetry once it is loaded, and then hears of this as the last burn. */
async function hearAfterGap(lastBurnAt, lastBurnMps) {
  const linking = (link) => ({
    ...link,
    async latest(...asked) {
      const frame = await link.latest(...asked);
      if (room.sandbox.now < T(74)) return frame;
      if (room.sandbox.now < T(195)) return undefined;
      return { ...frame, values: { ...frame.values, lastBurnAt, lastBurnMps } };
    },
  });
  await room.begin({ linking, edit: (_, vehicle) => (vehicle.propulsion.budgetMps = 2) });
  const id = await room.warn();
  await room.tap("approve");
  await room.at(74);
  await room.restart({ at: 195, linking });
  await room.at(197);
  return async () => (await room.incident(id)).events.filter(({ type }) => type === "BurnFlown");
}

describe("after a gap in telemetry", () => {
  test("a later burn does not confirm ours: a person is asked, and both are counted", async () => {
    const flown = await hearAfterGap(T(190), 0.5);
    expect(await flown()).toEqual([]);
    const asked = room.thread().filter(({ text }) => text.includes("0.5 m/s at 06:10"));
    expect(asked).toHaveLength(1);
    expect(words(asked[0])).toContain(ONCALL);
    expect(buttonsOf(room.card())).toEqual(expect.arrayContaining(["flown", "failed"]));

    await room.tap("flown");
    await room.fill("0.16");
    expect(await flown()).toMatchObject([{ by: ONCALL, burn: { startAt: "2027-01-12T04:15:00.000Z" } }]);
    expect(await room.slash("burn KESTREL-1")).toContain("1.3 m/s left");
  });

  test("a burn on time but three times the size is counted once, on a person's word", async () => {
    const flown = await hearAfterGap(T(75), 0.5);
    expect(await flown()).toEqual([]);
    await room.tap("flown");
    await room.fill("0.5");
    expect(await room.slash("burn KESTREL-1")).toContain("1.5 m/s left");
  });

  test("a burn that came early is not taken for proof that ours did not fire", async () => {
    await hearAfterGap(T(74.5), 0.16);
    expect(room.said()).not.toContain("did not fire");
    expect(buttonsOf(room.card())).toContain("flown");
  });

  test("the burn that was commanded confirms itself", async () => {
    expect(await (await hearAfterGap(T(75), 0.158))()).toHaveLength(1);
  });
});

test("a command that is found by a later look-up is not dated by the look-up", async () => {
  const linking = (link) => ({
    ...link,
    send: async (...command) => ({ ...(await link.send(...command)), status: "unknown" }),
    lookUp: async (...command) =>
      room.sandbox.now < T(65) ? { status: "unknown" } : link.lookUp(...command),
    latest: async () => undefined,
  });
  await room.begin({ linking });
  await room.warn();
  await room.tap("approve");
  await room.at(66);
  const sentAt = new Date(room.sandbox.uplinked[0].sentAt).toISOString().slice(11, 19);
  expect(room.said()).toContain(`commanded at an unknown time between ${sentAt} UTC and 04:05`);
});

describe("/gonogo burn", () => {
  test("refuses what cannot be true, and asks again about what is unlikely", async () => {
    await room.begin();
    expect(await room.slash("burn KESTREL-1 100")).toContain("far over KESTREL-1's cap of 1 m/s");
    expect(await room.slash("burn KESTREL-1 100 confirm")).toContain("31.0 m/s left");
    await room.at(10);
    expect(await room.slash("burn KESTREL-1 100 confirm")).toContain("more than the 31.0 m/s");
    expect(await room.slash("burn KESTREL-1 0.2 2026-01-12 03:00")).toContain("over 30 days ago");
    expect(await room.slash("burn KESTREL-1 1")).toContain("30.0 m/s left");
    expect(await room.slash("burn KESTREL-1 1")).toContain("Burn 2 ended within a minute");
    expect(await room.slash("burn KESTREL-1")).toContain("30.0 m/s left");
  });

  test("corrects or withdraws a mistyped burn, for an approver alone", async () => {
    await room.begin({ edit: (_, vehicle) => (vehicle.propulsion.budgetMps = 2) });
    expect(await room.slash("burn KESTREL-1 0.9")).toContain("burn 1");
    expect(await room.slash("burn KESTREL-1 withdraw 1", SCIENTIST)).toContain("Only the approvers");
    expect(await room.slash("burn KESTREL-1 correct 1 4")).toContain("more than the 2 m/s");
    expect(await room.slash("burn KESTREL-1 correct 1 0.09")).toContain("1.9 m/s left");
    expect(await room.slash("burn KESTREL-1 withdraw 1")).toContain("no burn 1");
    const id = await room.warn();
    expect(await room.slash("burn KESTREL-1 withdraw 2")).toContain("2 m/s left");

    await room.tap("approve", { on: room.cards().find((card) => words(card).includes(id)) });
    await room.at(80);
    expect(room.sent()).toEqual(["preheat", "burn"]);
    expect(await room.slash("burn KESTREL-1 withdraw 3")).toContain(`flown by ${id}`);
  });
});
