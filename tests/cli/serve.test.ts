import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { channel, manifestWith } from "../sandbox/slack/serve.ts";
import { installation, unwaived } from "./installation.ts";

test("serve names every missing or unsafe setting at once, and no value", async () => {
  const { start, edit } = await installation();
  await edit("fleet.yaml", unwaived);
  const run = start(["serve", "--port", "0"], {
    GONOGO_API_TOKEN: "hunter2",
    PAGERDUTY_ROUTING_KEY_U0LEAD: "hunter2",
    GONOGO_ROTA_URL: "ftp://127.0.0.1/hunter2",
    REDIS_URL: "redis://:hunter2@127.0.0.1:9",
  });
  expect(await run.status).toBe(1);
  expect(run.stderr.match(/^\w+/gm).sort()).toEqual([
    "DATABASE_URL",
    "GONOGO_API_TOKEN",
    "GONOGO_HEARTBEAT_URL",
    "GONOGO_ROTA_URL",
    "PAGERDUTY_ROUTING_KEY",
    "PAGERDUTY_ROUTING_KEY_U0LEAD",
    "SLACK_APP_TOKEN",
    "SLACK_BOT_TOKEN",
  ]);
  expect(run.stderr).not.toContain("hunter2");
});

test("the waivers that init writes end when a vehicle gets standing authority", async () => {
  const { start, edit, tokens } = await installation();
  await edit("vehicles/my-sat-1.yaml", (text) => text.replace("# standing:", "standing:"));
  const run = start(["serve", "--port", "0"], tokens);
  expect(await run.status).toBe(1);
  expect(run.stderr.match(/^\w+/gm)).toEqual(["PAGERDUTY_ROUTING_KEY", "GONOGO_HEARTBEAT_URL"]);
});

test("doctor says how to fix each problem, and posts nothing", async () => {
  const { cwd, slack, tokens, doctor, edit } = await installation(
    manifestWith(["channels:history", "commands"]),
  );
  await edit("fleet.yaml", (text) => `${text.replace("C0REPLACEME", channel)}sky: { catalogs: [sky.tle] }`);
  await writeFile(join(cwd, ".env"), `\uFEFFSLACK_BOT_TOKEN=${tokens.SLACK_BOT_TOKEN}\r\nDATABASE_URL=\r\n`);
  slack.channel.isMember = false;
  const { status, findings, problems } = await doctor({ SLACK_APP_TOKEN: "xapp-revoked" });
  expect(status).toBe(1);
  expect(problems).toMatchObject([
    { name: "placeholders", detail: expect.stringContaining("U0REPLACEME1") },
    { name: "placeholders", detail: expect.stringContaining("REPLACE_BURN_LOAD") },
    { name: "app token", fix: expect.stringContaining("connections:write") },
    { name: "scopes", detail: expect.stringContaining("chat:write") },
    { name: "channel", fix: expect.stringContaining("/invite") },
    { name: "catalogue", detail: expect.stringContaining("sky.tle: no such file") },
    { name: "pager", detail: expect.stringContaining("only for a trial") },
    { name: "heartbeat", detail: expect.stringContaining("only for a trial") },
  ]);
  expect(findings).toContainEqual({ name: "queue", ok: true, detail: "delivers a job" });
  expect(slack.messages()).toEqual([]);
});
