import { join } from "node:path";
import { expect, test } from "vitest";
import { fleetOf, persistently, startWorld, takeSnapshot } from "./world.ts";

const LIMIT = { timeout: 300_000 };
const QUARANTINED = /Commanding is locked.*reconcile.*<@U0/s;

/** A bot with one approved burn, which is 75 minutes off. Its preheat is due in 26. */
async function startWithApprovedBurn() {
  const world = await startWorld(await fleetOf(1));
  const dir = join(world.dir, "data");
  const start = () => world.startBot({ store: { dir } });
  await start();
  const id = await world.warn(0);
  await world.approve(id);

  /** Restarts the bot, doing something to its folder while it is down. */
  async function restart(meanwhile) {
    await world.bots[0].stop();
    const result = meanwhile(dir);
    const bot = await start();
    await persistently(() => bot.output().includes("connected") || world.slack.down);
    await world.settle();
    return result;
  }
  const steps = () => world.handed.filter(({ undoes }) => !undoes).map(({ name }) => name);
  return { world, id, restart, steps };
}

test(
  "a burn that was aborted after the snapshot is not sent, even if Slack is slow to return",
  LIMIT,
  async () => {
    const { world, id, restart, steps } = await startWithApprovedBurn();
    const putBack = await restart(takeSnapshot);
    expect(world.channel()).not.toContain("locked");
    await world.abort(id);

    await restart(() => {
      putBack();
      world.slack.down = true;
    });
    await world.advance(41);
    expect(steps()).toEqual([]);
    world.slack.down = false;
    await expect.poll(world.channel, { timeout: 60_000 }).toMatch(QUARANTINED);

    const [, code] = /reconcile (\d{4})/.exec(await persistently(() => world.slash("reconcile")));
    expect(await world.slash(`reconcile ${code}`)).toBe("Reconciled. Commanding is unlocked.");
    await restart(() => {});
    expect(await world.slash("reconcile")).toContain("nothing to reconcile");
    await world.advance(40);
    expect(steps()).toEqual([]);
  },
);

test("a step that only the ground system knows of is not requested twice", LIMIT, async () => {
  const { world, restart, steps } = await startWithApprovedBurn();
  await world.advance(24);
  expect(steps()).toEqual([]);
  const putBack = await restart(takeSnapshot);
  world.slack.down = true;
  while (steps().length === 0) await world.advance(1);

  await restart(() => {
    putBack();
    world.slack.down = false;
  });
  await world.advance(3);
  expect(steps()).toEqual(["preheat"]);
  await expect.poll(world.channel, { timeout: 60_000 }).toMatch(QUARANTINED);
});

test("a store that could not be checked at its start goes on by itself once it has been", LIMIT, async () => {
  const { world, id, restart, steps } = await startWithApprovedBurn();
  await restart(() => (world.slack.down = true));
  world.slack.down = false;
  await expect.poll(() => world.said(id), { timeout: 60_000 }).toContain("Commanding is unlocked");
  await world.advance(76);
  expect(steps()).toEqual(["preheat", "burn"]);
});
