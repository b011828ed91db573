import { expect, test } from "vitest";
import { filledIn, installation } from "./installation.ts";

test("serve outlives a revoked app token, and stops cleanly, but does not start with one", async () => {
  const { slack, tokens, start, edit } = await installation();
  await edit("fleet.yaml", filledIn);
  await edit("rota.yaml", filledIn);
  const run = start(["serve", "--port", "0"], tokens);
  await expect.poll(() => run.stdout, { timeout: 90_000 }).toContain("taking warnings");
  const origin = /http:\/\/[\d.:]+/.exec(run.stdout)[0];
  const statusOf = async (path) => (await fetch(origin + path)).status;
  await expect.poll(() => statusOf("/readyz")).toBe(200);

  slack.tokens.app = "xapp-the-old-one-is-revoked";
  slack.disconnect();
  await expect.poll(() => run.stderr.match(/invalid_auth/g)?.length).toBeGreaterThan(1);
  expect([await statusOf("/healthz"), await statusOf("/readyz")]).toEqual([200, 503]);
  run.stop();
  expect(await run.status).toBe(0);

  const again = start(["serve", "--port", "0"], tokens);
  expect([await again.status, again.stderr]).toEqual([1, expect.stringContaining("refuses SLACK_APP_TOKEN")]);
});
