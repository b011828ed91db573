import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { expect } from "vitest";
import { MINUTE } from "../../physics/time.ts";
import { fleetOf, ONCALL, persistently, startWorld, takeSnapshot } from "./world.ts";

// A day's work for a small fleet while everything breaks. The seed chooses the faults; their timing is the machine's.

/** Short of the five minutes in which a step can be sent. */
const STEP = 2 * MINUTE;
/** From a warning to the end of its burn. */
const STEPS_A_BURN = 40;

/** The Lehmer generator, in [0, 1). */
function randomFrom(seed: number) {
  let state = seed * 1_000_003;
  return () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
}

function saboteur(world, random, { postgres, redis }) {
  const tally = {};
  const count = (fault) => {
    tally[fault] = (tally[fault] ?? 0) + 1;
  };
  const pick = (list) => list[Math.floor(random() * list.length)];
  const recovering = [];

  function kill(bot, moment) {
    if (!bot || bot.child.killed) return;
    count("kills");
    count(`kills ${moment}`);
    recovering.push(bot.stop("SIGKILL").then(() => world.startBot(bot.settings)));
  }

  const atSend = {
    "before the ground took a command": ({ sender }, moment) => kill(sender, moment),
    "after the ground took a command": ({ take, sender }, moment) => take().then(() => kill(sender, moment)),
    "ground replies lost": ({ take }, fault) => take().then(() => count(fault)),
  };
  const sendFaults = [];
  world.onSend = async (send) => {
    const fault = sendFaults.shift();
    if (!fault) return send.take();
    await atSend[fault](send, fault);
    throw new Error(fault);
  };

  const slackFault = (fault) => () =>
    world.slack.failNext(pick(["chat.postMessage", "chat.update"]), fault, 2);
  const outages = Object.entries({
    "Slack 503s": slackFault("unavailable"),
    "Slack 429s": slackFault("rate_limit"),
    "Slack replies lost": slackFault("lose_reply"),
    ...(redis && { "Redis emptied": () => redis.call("flushall"), "Redis killed": () => redis.restart() }),
    ...(postgres && { "PostgreSQL crashed": () => postgres.restart() }),
  });

  return {
    tally,
    /** The next commands meet these, in turn. Null lets one through. */
    atSends: (faults) => sendFaults.push(...faults),
    spareSends: () => sendFaults.splice(0),
    sendFaultNames: Object.keys(atSend),

    async killAtRandom() {
      const posting = random() < 0.4;
      const delay = setTimeout(random() * 400);
      const posted = new Promise((resolve) => delay.then(world.slack.onChange(() => resolve(true))));
      const midPost = await Promise.race(posting ? [posted, delay] : [delay]);
      kill(
        pick(world.bots.filter(({ child }) => !child.killed)),
        midPost ? "as Slack took a post" : "at a random moment",
      );
    },

    async outage(index) {
      const [name, cause] = outages[index % outages.length];
      count(name);
      await setTimeout(random() * 200);
      await Promise.all(recovering);
      await cause();
    },

    recovered: () => Promise.all(recovering.splice(0)),
  };
}

const repeats = (list) => list.filter((one, index) => list.indexOf(one) !== index);

async function checkPromises(world, { alerts, approaches }) {
  const eventsOf = async (id) => (await world.ask(`/v1/incidents/${id}`)).events;
  const messages = world.slack.messages();
  expect(
    repeats(messages.flatMap(({ metadata }) => metadata?.event_payload.key ?? [])),
    "posted twice",
  ).toEqual([]);
  expect(
    repeats(messages.flatMap(({ files }) => files ?? []).map(({ name }) => name)),
    "shared twice",
  ).toEqual([]);
  expect(repeats(world.handed.map(({ vehicle, name }) => `${vehicle} ${name}`)), "sent twice").toEqual([]);
  expect(
    world.handed.filter(({ at, notAfter }) => at > notAfter),
    "sent late",
  ).toEqual([]);

  const { incidents } = await world.ask("/v1/incidents?limit=200");
  expect(incidents, "incidents").toHaveLength(alerts.size + approaches.length);
  for (const [alertId, incidentId] of alerts) {
    const received = (await eventsOf(incidentId)).filter(({ alert }) => alert?.id === alertId);
    expect(received, `the alert ${alertId}`).toHaveLength(1);
    expect(world.card(incidentId), `the card of ${alertId}`).toBeDefined();
  }

  for (const { id, vehicle, confirmed } of approaches) {
    const events = await eventsOf(id);
    const types = events.map(({ type }) => type);
    const handed = world.handed.filter((command) => command.vehicle === vehicle);
    const denied = events.filter(
      ({ status, commandId }) => status === "not_sent" && handed.some(({ id }) => id === commandId),
    );
    expect(denied, `${id} calls a sent command unsent`).toEqual([]);
    expect(types.includes("Approved"), `the approval of ${id}`).toBe(confirmed);
    if (!confirmed) expect([types.includes("Expired"), handed], `the silence on ${id}`).toEqual([true, []]);
    else if (handed.some(({ name }) => name === "burn"))
      expect(world.said(id)).toContain("Miss distance checked");
    else expect(world.said(id)).toMatch(new RegExp(`<@${ONCALL}>.*Stopped`));
    expect(world.said(id)).toContain("Closed.");
  }
}

/** The embedded store's bot is killed for a snapshot, and again to put it back. On PostgreSQL the bots run on. */
async function snapshotStore(world, postgres) {
  if (postgres) return postgres.takeSnapshot();
  const [{ settings }] = world.bots;
  async function whileKilled(action) {
    await world.bots[0].stop("SIGKILL");
    const result = action();
    await world.startBot(settings);
    return result;
  }
  const putBack = await whileKilled(() => takeSnapshot(settings.store.dir));
  return () => whileKilled(putBack);
}

/** Approves two burns and takes a snapshot. One is aborted and the other begun, and then the snapshot is put back. */
async function rollBack(world, random, postgres, vehicleIndices) {
  const ids = [];
  for (const index of vehicleIndices) ids.push(await world.warn(index));
  for (const id of ids) await world.approve(id);
  const sentFor = (id) => world.handed.filter(({ incidentId }) => incidentId === id).map(({ name }) => name);
  async function run(steps) {
    for (let step = 0; step < steps; step++) {
      world.setClock(world.now() + STEP);
      await world.settle();
    }
  }

  await run(Math.floor(random() * 10));
  const putBack = await snapshotStore(world, postgres);
  await world.abort(ids[0]);
  // The preheat's time to send is still open when the store forgets that it was sent.
  while (sentFor(ids[1]).length === 0) await run(1);
  await putBack();
  await run(STEPS_A_BURN / 2);
  expect(ids.map(sentFor), "sent around the rollback").toEqual([[], ["preheat"]]);
  await expect.poll(world.channel).toMatch(/The store was rolled back.*reconcile/);
}

/** Runs the ordeal, checks each promise, and gives a tally of what was done and what came of it. */
export async function ordeal({ seed, kills, vehicles, postgres, redis }) {
  const random = randomFrom(seed);
  const fleet = await fleetOf(vehicles + 2);
  const world = await startWorld(fleet);
  const shared = postgres && {
    store: { url: await postgres.database() },
    queueing: { redisUrl: redis?.url, leaseMs: 2000 },
  };
  await Promise.all(
    (shared ? [shared, shared] : [{ store: { dir: join(world.dir, "data") } }]).map((one) =>
      world.startBot(one),
    ),
  );
  const faults = saboteur(world, random, { postgres, redis });
  const [before, after, lost] = faults.sendFaultNames;
  for (let round = 0; round < vehicles; round += 4) faults.atSends([after, null, lost, before, null]);

  const alerts = new Map();
  const approaches = [];
  async function work(step) {
    if (step % 2 === 0) {
      const alert = {
        id: `alert-${step}`,
        vehicle: `SAT-${step % vehicles}`,
        summary: `Limit ${step} crossed`,
      };
      alerts.set(alert.id, (await world.ask("/v1/alerts", alert)).incidentIds[0]);
    }
    if (step < vehicles) {
      const approach = { id: await world.warn(step), vehicle: `SAT-${step}`, confirmed: step % 4 !== 3 };
      if (approach.confirmed) await world.approve(approach.id);
      approaches.push(approach);
    }
  }

  const steps = vehicles + STEPS_A_BURN;
  for (let step = 0; step < steps; step++) {
    world.setClock(world.now() + STEP);
    const sabotage = async () => {
      if (step % 4 === 1) await faults.outage((step - 1) / 4);
      while ((faults.tally.kills ?? 0) < Math.round((kills * (step + 1)) / steps)) {
        await faults.killAtRandom();
        await faults.recovered();
      }
    };
    await Promise.all([work(step), sabotage()]);
    await world.settle();
    await faults.recovered();
    await world.settle();
  }

  for (let step = 0; step < 6; step++) {
    world.setClock(world.now() + 10 * MINUTE);
    await world.settle();
  }
  await persistently(async () => (await world.ask("/test/work")).length === 0);
  await checkPromises(world, { alerts, approaches });
  expect(world.channel(), "a crash taken for a rollback").not.toContain("reconcile");
  const tally = { ...faults.tally, commands: world.handed.length };
  faults.spareSends();
  await rollBack(world, random, postgres, [vehicles, vehicles + 1]);
  expect(world.slack.refusals).toEqual([]);
  expect(world.bots, "processes still up").toHaveLength(shared ? 2 : 1);
  const burns = world.handed.filter(({ name }) => name === "burn").length;
  const approvals = approaches.filter(({ confirmed }) => confirmed).length;
  return { ...tally, alerts: alerts.size, approvals, burns };
}
