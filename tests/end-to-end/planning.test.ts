import { describe, expect, it, onTestFinished, vi } from "vitest";
import { buttonsOf, controlRoom, ONCALL, T, words } from "./control-room.ts";

const room = controlRoom();

/** Makes these tasks of the physics workers fail, until the function that it returns is called. */
function breakPhysics(...tasks) {
  const spies = tasks.map((task) =>
    vi.spyOn(room.sandbox.services.physics, task).mockRejectedValue(new Error("The worker timed out")),
  );
  const mend = () => {
    for (const spy of spies.splice(0)) spy.mockRestore();
    room.errors.splice(0);
  };
  onTestFinished(mend);
  return mend;
}

const burnOnCard = () => words(room.card()).match(/Burn [\d.]+ m\/s[^"]*/)?.[0];
const UPDATE = { messageId: "CDM-0413", createdAt: T(2.5) };

describe("when the planner fails", () => {
  it("says so on a first plan, and offers a burn once a retry works", async () => {
    await room.begin();
    const mend = breakPhysics("plan");
    await room.warn();
    expect(room.card().text).toContain("the planner failed; escalated");
    expect(words(room.card())).not.toContain("no burn is possible");

    mend();
    await room.at(5);
    expect(buttonsOf(room.card())).toContain("approve");
    expect(words(room.card())).not.toContain("planner failed");
    expect(room.said()).toContain("The planner works again");
  });

  it.each([
    { tasks: ["plan"], unchecked: false },
    { tasks: ["plan", "review"], unchecked: true },
  ])("keeps the last burn on offer without $tasks", async ({ tasks, unchecked }) => {
    await room.begin();
    await room.warn();
    const burn = burnOnCard();
    expect(burn).toBeDefined();
    await room.at(3);
    const mend = breakPhysics(...tasks);
    await room.warn(UPDATE);

    expect(burnOnCard()).toBe(burn);
    expect(words(room.card())).toContain("The planner failed at 03:03 UTC, and will try again");
    expect(words(room.card()).includes("checked against earlier data only")).toBe(unchecked);
    await room.tap("approve");
    expect(room.said()).toContain("Authorised");
    mend();
  });

  it("keeps an approved burn that still works with the new message", async () => {
    await room.begin();
    await room.warn();
    await room.tap("approve");
    await room.at(3);
    const mend = breakPhysics("plan");
    await room.warn(UPDATE);
    await room.at(80);
    mend();
    expect(room.sent()).toEqual(["preheat", "burn"]);
  });
});

it("keeps a cheap burn among the options after a Reject", async () => {
  await room.begin({ set: [] });
  await room.warn();
  await room.tap("reject");
  await room.fill("Waiting for the next message");
  await room.at(32);
  await room.tap("options");

  const open = JSON.stringify(room.sandbox.slack.modalOf(ONCALL)).matchAll(/([\d.]+) m\/s[^"]*Decide by/g);
  expect(Math.min(...[...open].map(([, mps]) => Number(mps)))).toBeLessThan(0.3);
  expect(room.card().text).toContain("rejected");
});

it("does not offer an approved burn's rough trajectory for screening", async () => {
  await room.begin();
  await room.warn();
  await room.tap("approve");
  const titles = room.files().map(({ title }) => title);
  expect(titles).toContainEqual(expect.stringMatching(/OEM, not for screening/));
  expect([room.said(), ...titles].join()).not.toContain("screening provider");
});
