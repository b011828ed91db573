import { describe, expect, test } from "vitest";
import { buttonsOf, controlRoom, ONCALL, SCIENTIST, T, words } from "./control-room.ts";

const room = controlRoom();

const attended = (fleet) => {
  fleet.rota = { weekly: [], dated: [{ person: ONCALL, from: T(-60), to: T(20_000) }] };
};

describe("a flight rule", () => {
  // The charge is 30.7 % at T+0 and falls by 0.30 a minute: past 22 % near T+29, and the limit of 15 % near T+52.
  async function publish(value) {
    await room.slash("rule", SCIENTIST);
    await room.tap("rule_write", { as: SCIENTIST, on: room.privateTo(SCIENTIST).at(-1) });
    const condition = { field: "battery_soc", operator: "<", value };
    const values = { name: "Low battery", ...condition, action: "disable_payload", rationale: "Margin." };
    await room.sandbox.slack.submit({ userId: SCIENTIST, values });
    await room.sandbox.settle();
    for (const step of ["rule_approve", "rule_publish"]) await room.tap(step, { on: room.cards().at(-1) });
  }

  async function fire() {
    await room.begin({ name: "battery-drain", set: [], edit: attended });
    await publish("22");
    await room.at(32);
  }

  test("that is replaced or retired while it fires does not close as recovered", async () => {
    await fire();
    await publish("24");
    await room.at(34);
    expect(room.said(1)).toMatch(/Closed: .*v1 was replaced.*not a recovery/);
    await room.tap("rule_retire", { on: room.card(2) });
    expect(room.said(3)).toMatch(/v2 was retired.*not a recovery, so this stays open/);
    expect(room.said(1) + room.said(3)).not.toContain("no longer finds");
  });

  test("that is retired while it cannot see does not close as recovered", async () => {
    await room.begin({ name: "battery-drain", set: [], truth: { dropouts: [{ fromMin: 2, toMin: 60 }] } });
    await publish("22");
    await room.restart({ at: 35 });
    await room.tap("rule_retire");
    const blind = room.cards().findIndex(({ text }) => text.includes("flight rule cannot see"));
    expect(room.said(blind)).toMatch(/Closed: .*retired while it could not see.*not a recovery/);
  });

  test("shows its latest reading, and asks again at the limit although it was rejected", async () => {
    await fire();
    await room.tap("reject", { on: room.card(1) });
    await room.fill("It will recover");
    await room.at(45);
    expect(words(room.card(1))).toMatch(/Latest reading: 1[78]\.?\d* %/);
    expect(buttonsOf(room.card(1))).not.toContain("approve");
    await room.at(55);
    expect(words(room.card(1))).toMatch(/Latest reading: 14\.?\d* %.*past its limit of 15 %/);
    expect(room.said(1).match(/has passed its limit/g)).toHaveLength(1);
    expect(buttonsOf(room.card(1))).toContain("approve");
  });
});

test("a shed that nobody approved stays open while the load runs, and does not close as recovered", async () => {
  await room.begin({ name: "weak-cells", set: [], edit: attended });
  await room.at(81);
  expect(room.said()).toContain("Expired");
  expect(room.said()).not.toContain("Closed");
  await room.at(130);
  expect(room.said()).toMatch(/Closed: the time for shedding .* passed.*not a recovery/);
});

describe("a leak", () => {
  const begin = async () => {
    await room.begin({ name: "slow-leak", set: [], edit: attended });
    await room.at(10);
  };

  test("is offered again a day after a no, and two days after the next", async () => {
    await begin();
    const offersAt = async (hours) => {
      await room.restart({ at: hours * 60 });
      return buttonsOf(room.card()).includes("approve");
    };
    await room.tap("reject");
    await room.fill("Not tonight");
    expect(words(room.card())).toContain("If it goes on, it is raised again");
    expect([await offersAt(23), await offersAt(25)]).toEqual([false, true]);
    expect(room.said()).toMatch(/still going on.*tank pressure is falling/i);
    expect(room.sent()).toEqual([]);

    await room.tap("approve");
    await room.tap("abort");
    await room.at(25 * 60 + 10);
    expect([await offersAt(72), await offersAt(74)]).toEqual([false, true]);
  });

  test("whose tank is taken out of the vehicle's file does not close as recovered", async () => {
    await begin();
    await room.restart({ at: 20, edit: (_, vehicle) => Object.assign(vehicle, { tank: undefined }) });
    expect(room.said()).toMatch(/vehicle's file no longer.*not a recovery, so this stays open/);
  });

  test("goes into the record with its disposition open, since nobody chose one", async () => {
    await begin();
    await room.slash("resolve KESTREL-1-0001 Known");
    await room.tap("accept", { on: room.thread().find(({ text }) => text.includes("Draft flight")) });
    expect(room.said()).toContain("disposition is open");
    const file = room.files().find(({ name }) => name.endsWith(".csv"));
    expect(room.sandbox.slack.fileBytes(file.id).toString()).toContain('"in orbit","open"');
  });
});
