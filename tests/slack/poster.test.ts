import { fastify } from "fastify";
import { pino } from "pino";
import { afterAll, afterEach, beforeAll, beforeEach, expect, test, vi } from "vitest";
import { slackClient } from "../../handlers/slack/app.ts";
import { Poster } from "../../handlers/slack/posting/poster.ts";
import { SlackRateLimit } from "../../handlers/slack/posting/rate-limit.ts";
import { messageOf } from "../../handlers/views/text.ts";
import { SlackStandIn } from "../../src/sandbox/slack/stand-in.ts";
import type { Database } from "../../src/store/database.ts";
import { openDatabase, wipe } from "../../src/store/open.ts";
import { openPosts } from "../../src/store/tables/posts.ts";
import { openRateLimiter } from "../../src/store/tables/rate-limits.ts";

const CHANNEL = "C0FLIGHTOPS";
const log = pino({ level: "silent" });
const slack = new SlackStandIn({ now: Date.now });
const server = fastify().register(slack.routes);
let database: Database;

beforeAll(async () => {
  database = await openDatabase({ mode: "simulated", log });
  await server.listen({ host: "127.0.0.1", port: 0 });
});
afterAll(() => Promise.all([database.close(), server.close()]));
beforeEach(() => {
  slack.reset({ channelId: CHANNEL, people: [] });
  // The embedded store's clock is this one.
  vi.useFakeTimers({ toFake: ["Date"] });
});
afterEach(() => wipe(database).then(vi.useRealTimers));

const paceOf = (urgency) => new SlackRateLimit(openRateLimiter(database), urgency, AbortSignal.abort());
const texts = () => slack.messages().map(({ text }) => text);

function poster(pace?: SlackRateLimit) {
  const settings = {
    botToken: slack.tokens.bot,
    appToken: "",
    apiUrl: `${server.listeningOrigin}/slack/api/`,
  };
  return new Poster(slackClient(settings, log), openPosts(database), () => CHANNEL, pace);
}
const show = (key, pace?: SlackRateLimit) => poster(pace).show(key, messageOf([key]), { edit: false });

async function turnsTaken(pace: SlackRateLimit) {
  let taken = 0;
  while (await pace.take("post")) taken++;
  return taken;
}

test("two processes that post one thing at once post it once", async () => {
  await Promise.allSettled([show("card"), show("card")]);
  expect(texts()).toEqual(["card"]);
});

test("a dead process's try is given 15 s to arrive before the post is made again", async () => {
  await openPosts(database).intend("card", CHANNEL, 0, 15_000);
  await expect(show("card")).rejects.toThrow("may still arrive");
  vi.advanceTimersByTime(15_001);
  await show("card");
  expect(texts()).toEqual(["card"]);
});

test("after a restore a reply that Slack has is not repeated, and other words under its key are not dropped", async () => {
  const card = await show("card");
  await poster().reply("card/2", card, messageOf(["Authorised"]));
  await poster().reply("card/3", card, messageOf(["Sent"]));
  await database.query("delete from posts; insert into doubted_posts values ('card')");
  expect(await show("card")).toEqual(card);
  await poster().reply("card/2", card, messageOf(["Authorised"]));
  await poster().reply("card/3", card, messageOf(["Unknown"]));
  expect(texts()).toEqual(["card", "Authorised", "Sent", "Unknown"]);
});

test("routine posts leave urgent ones five turns of a burst, and a turn comes back each second", async () => {
  expect([await turnsTaken(paceOf("routine")), await turnsTaken(paceOf("urgent"))]).toEqual([3, 5]);
  vi.advanceTimersByTime(2000);
  expect([await turnsTaken(paceOf("routine")), await turnsTaken(paceOf("urgent"))]).toEqual([0, 2]);
});

test("one 429 holds every post for its Retry-After", async () => {
  slack.failNext("chat.postMessage", "rate_limit");
  await expect(show("card", paceOf("routine"))).rejects.toThrow("rate-limit");
  vi.advanceTimersByTime(999);
  expect(await turnsTaken(paceOf("urgent"))).toBe(0);
  vi.advanceTimersByTime(1);
  expect(await turnsTaken(paceOf("urgent"))).toBe(1);
});
