import { expect, test } from "vitest";
import { DAY, SECOND } from "../../physics/time.ts";
import { BACKUP, controlRoom, ONCALL, T } from "./control-room.ts";

const room = controlRoom();

const [FAR_FROM_RED, NEAR_RED, GREEN] = [400, 280, 2000];
/** A run starts on a Tuesday at 03:00 UTC. These are minutes from then. */
const [DIGEST, WEDNESDAY, MONDAY] = [300, 1260, 1260 + 5 * 1440];

/** Shifts change at 00:00, 08:00 and 16:00, and nobody is on call for the last ten minutes of each. */
function threeShiftsADay(fleet) {
  fleet.weeklyReport = true;
  fleet.rota.dated = Array.from({ length: 33 }, (_, turn) => ({
    person: turn % 2 ? BACKUP : ONCALL,
    from: T(480 * turn - 180),
    to: T(480 * turn + 290),
  }));
}

const textsOn = (minute, messages) =>
  messages
    .filter(({ ts }) => Math.floor((Number(ts) * SECOND) / DAY) === Math.floor(T(minute) / DAY))
    .map(({ text }) => text);
const inChannel = () => room.sandbox.slack.messages().filter((one) => !one.threadTs || one.broadcast);
const inThreads = () => room.sandbox.slack.messages().filter((one) => one.threadTs && !one.broadcast);
const handovers = (texts) => texts.filter((text) => text.includes("Handover"));

test("three shifts, gaps in the rota and two yellows near red make two posts a day, and nothing is left unsaid", async () => {
  await room.begin({ edit: threeShiftsADay });
  const near = (otherId, tca) => ({ messageId: `${otherId}`, otherId, missM: NEAR_RED, tca: T(tca) });
  await room.warn({ ...near(1, 3000), missM: FAR_FROM_RED });
  const [first, second] = [await room.warn(near(2, 3100)), await room.warn(near(3, 3200))];
  const { commitAt } = (await room.sandbox.services.logs.find(first)).incident.approach.planning;
  await room.at(WEDNESDAY + 1200);
  await room.warn({ ...near(2, 3100), messageId: "2b", createdAt: T(WEDNESDAY + 1200), missM: GREEN });
  await room.restart();
  await room.at(WEDNESDAY + 1439);

  expect(textsOn(WEDNESDAY, inChannel())).toEqual([
    expect.stringMatching(/Daily digest.*Yellow approaches: 3.*Gaps in the rota/),
    expect.stringContaining("KESTREL-1"),
  ]);
  const card = await room.sandbox.services.posts.get(first);
  expect(Math.abs(Number(card.ts) * SECOND - (commitAt - DAY / 4))).toBeLessThan(SECOND);
  const replies = textsOn(WEDNESDAY, inThreads());
  expect(replies.filter((text) => text.includes("Near red"))).toEqual([expect.stringContaining(second)]);
  expect(handovers(replies)).toHaveLength(3);
  expect([...inChannel(), ...inThreads()].map(({ text }) => text).join()).not.toContain("<@");
});

test("on Monday the report is the second post", async () => {
  await room.begin({ edit: threeShiftsADay });
  await room.restart({ at: MONDAY - 1000 });
  await room.at(MONDAY + 1439);
  expect(textsOn(MONDAY, inChannel()).sort()).toEqual([
    expect.stringContaining("Daily digest"),
    expect.stringContaining("Report"),
  ]);
  expect(handovers(textsOn(MONDAY, inThreads()))).toHaveLength(3);
});

test("with no digest, the day's later handovers go under its first", async () => {
  await room.begin({
    edit(fleet) {
      threeShiftsADay(fleet);
      for (const shift of fleet.rota.dated) shift.to = shift.from + DAY / 3;
    },
  });
  await room.at(WEDNESDAY + 1439);
  expect(textsOn(WEDNESDAY, inChannel())).toEqual([expect.stringContaining("Handover, 13 Jan 00:00")]);
  expect(handovers(textsOn(WEDNESDAY, inThreads()))).toHaveLength(2);
});

test("a handover is in the channel while a red is open", async () => {
  await room.begin({ edit: threeShiftsADay });
  await room.warn({ tca: T(3000) });
  await room.at(DIGEST + 1);
  expect(handovers(textsOn(DIGEST, inChannel()))).toHaveLength(1);
});

test("a yellow is not planned again for other approaches' messages until it has a card", async () => {
  await room.begin();
  const id = await room.warn({ missM: NEAR_RED, tca: T(3000) });
  const countPlans = async () =>
    (await room.incident(id)).events.filter(({ type }) => type === "Planned").length;
  for (const otherId of [1, 2, 3])
    await room.warn({ messageId: `${otherId}`, otherId, missM: GREEN, tca: T(3000 + 100 * otherId) });
  await room.at(600);
  expect(await countPlans()).toBe(1);

  await room.slash(`card ${id}`);
  expect(await countPlans()).toBe(2);
  const { proposals } = (await room.sandbox.services.logs.find(id)).incident.approach.planning;
  expect(proposals.length).toBeGreaterThan(0);
  for (const { option, plan } of proposals) {
    expect(option.knockOns).toHaveLength(3);
    expect(plan.decideBy).toBeGreaterThan(T(600));
  }
});

test("the digest does not call our own burn unusual", async () => {
  await room.begin();
  await room.warn();
  await room.tap("approve");
  await room.at(DIGEST + 1);
  expect(room.sent()).toContain("burn");
  expect(textsOn(DIGEST, inChannel()).join()).not.toContain("Unusual");
});
