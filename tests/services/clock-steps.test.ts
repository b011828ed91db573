import { appendFileSync, cpSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { expect, onTestFailed, onTestFinished, test } from "vitest";
import { HOUR, MINUTE, SECOND } from "../../physics/time.ts";
import { assetPath } from "../../src/assets.ts";
import { readFleet } from "../../src/fleet/read.ts";
import { cdmText } from "../cdm-builder.ts";
import { serve } from "../sandbox/slack/serve.ts";
import { launch } from "./servers.ts";
import { http, ONCALL, TOKEN, temporaryFolder } from "./world.ts";

const LIMIT = { timeout: 400_000 };
const PATIENCE = { timeout: 60_000, interval: 300 };

/** `gonogo serve` on a machine whose clock the test sets, with a red approach 110 minutes off. Slack's clock is right. */
async function serveWithRedApproach() {
  const dir = temporaryFolder();
  cpSync(assetPath("fixtures/fleet"), join(dir, "fleet"), { recursive: true });
  appendFileSync(join(dir, "fleet/fleet.yaml"), "\nwaive: { pager: a test, heartbeat: a test }\n");
  const { channel, people } = await readFleet(join(dir, "fleet"));

  const clockFile = join(dir, "clock.json");
  const offsets = { wrongMs: 0, skippedMs: 0 };
  const now = () => Date.now() + offsets.skippedMs;
  function setClock(changes) {
    writeFileSync(`${clockFile}.new`, JSON.stringify(Object.assign(offsets, changes)));
    renameSync(`${clockFile}.new`, clockFile);
  }
  setClock({});

  const { slack, server } = await serve({ now });
  slack.reset({ channelId: channel, people });
  server.server.prependListener("request", (_, reply) =>
    reply.setHeader("date", new Date(now()).toUTCString()),
  );
  const env = {
    SLACK_BOT_TOKEN: slack.tokens.bot,
    SLACK_APP_TOKEN: slack.tokens.app,
    SLACK_API_URL: `${server.listeningOrigin}/slack/api/`,
    GONOGO_API_TOKEN: TOKEN,
    STEPPED_CLOCK_FILE: clockFile,
  };
  const stepped = pathToFileURL(assetPath("tests/services/stepped-clock.mjs")).href;
  const args = ["--import", stepped, assetPath("dist/src/cli/main.js"), "serve", "--port", "0"];
  const start = () => launch(process.execPath, args, /taking warnings at/, { cwd: dir, env });
  let bot = await start();
  onTestFinished(() => bot.stop("SIGKILL"));
  onTestFailed(() =>
    console.error([bot.output().slice(-2000), ...slack.messages().map(({ text }) => text)].join("\n")),
  );

  const ask = (path, body) => http(/warnings at (\S+)\/v1/.exec(bot.output())[1], path, body);
  const cardOf = (key) => slack.messages().find(({ metadata }) => metadata?.event_payload.key === key);
  const [id] = (await ask("/v1/cdms", cdmText({ createdAt: now(), tca: now() + 110 * MINUTE }))).incidentIds;
  const site = {
    setClock,
    said: () => slack.messages().reduce((all, { text }) => `${all}\n${text}`, ""),
    offersBurn: () => JSON.stringify(cardOf(id)?.blocks ?? []).includes('"approve"'),
    tapApprove: () => slack.clickStale({ userId: ONCALL, message: cardOf(id), actionId: "approve" }),

    async restart(wrongMs) {
      await bot.stop();
      setClock({ wrongMs });
      bot = await start();
    },

    async expectCardFor(summary) {
      const { incidentIds } = await ask("/v1/alerts", { id: summary, vehicle: "KESTREL-1", summary });
      await expect.poll(() => cardOf(incidentIds[0]), PATIENCE).toBeDefined();
    },

    /** Lets time pass, about thirty times as fast, until the bot has said something. */
    async skipUntil(pattern) {
      const skip = () => void setClock({ skippedMs: offsets.skippedMs + 4 * SECOND }) ?? site.said();
      await expect.poll(skip, { ...PATIENCE, interval: 130 }).toMatch(pattern);
    },

    async expectApprovalToCount() {
      const tap = async () => {
        if (site.offersBurn()) await site.tapApprove();
        return site.said();
      };
      await expect.poll(tap, { ...PATIENCE, interval: 2000 }).toContain("Authorised by");
    },
  };
  await expect.poll(site.offersBurn, PATIENCE).toBe(true);
  return site;
}

test("a clock that is two hours ahead for 5 s locks and pages, and closes nothing", LIMIT, async () => {
  const site = await serveWithRedApproach();
  site.setClock({ wrongMs: 2 * HOUR });
  await setTimeout(5 * SECOND);
  site.setClock({ wrongMs: 0 });
  await expect.poll(site.said, PATIENCE).toMatch(/Commanding is locked.*clock stepped 2 h ahead.*<@U0/s);
  await site.skipUntil(/🔓/);
  expect(site.said()).not.toMatch(/Closed|expired/i);
  await site.expectApprovalToCount();
});

test(
  "Slack goes on through a step back, and commanding stays locked while the clock is wrong",
  LIMIT,
  async () => {
    const site = await serveWithRedApproach();
    site.setClock({ wrongMs: -HOUR });
    await site.expectCardFor("Wheel speed high");
    await expect.poll(site.said, PATIENCE).toMatch(/Commanding is locked.*clock stepped .* back.*<@U0/s);
    await site.tapApprove();
    await expect.poll(site.said, PATIENCE).toContain("Nothing has changed");
    site.setClock({ wrongMs: 0 });
    await site.skipUntil(/🔓/);
  },
);

test("an approach that was closed by a start at the wrong time is opened again", LIMIT, async () => {
  const site = await serveWithRedApproach();
  await site.restart(2 * HOUR);
  await expect.poll(site.said, PATIENCE).toContain("Closed.");

  await site.restart(0);
  await site.expectCardFor("Wheel speed high");
  await expect.poll(site.said, PATIENCE).toMatch(/Commanding is locked.*clock.*<@U0/s);
  await expect.poll(site.said, PATIENCE).toMatch(/<@U0.*Open again/);
  await site.skipUntil(/🔓/);
  await site.expectApprovalToCount();
});
