import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { sendHeartbeat } from "../../handlers/jobs/heartbeat.ts";
import { createLog } from "../../src/log.ts";
import { Sandbox } from "../../src/sandbox/sandbox.ts";
import { readScenario } from "../../src/sandbox/scenario.ts";

const disk = vi.hoisted(() => ({ bsize: 4096, bavail: 1e6 }));
vi.mock("node:fs/promises", async (original) => ({ ...(await original()), statfs: async () => disk }));

test("on a full disk the bot is not ready and sends no heartbeat, until there is room again", async () => {
  const dir = await mkdtemp(join(tmpdir(), "gonogo-full-"));
  const sandbox = await Sandbox.open({ dir, token: "a-token-for-the-tests", log: createLog("silent") });
  onTestFinished(() => sandbox.close().then(() => rm(dir, { recursive: true })));
  const origin = await sandbox.server.listen({ host: "127.0.0.1", port: 0 });
  await sandbox.start(await readScenario("conjunction"));
  const readiness = async () => (await fetch(`${origin}/readyz`)).json();
  sandbox.services.heartbeat = vi.fn(async () => {});

  disk.bavail = 0;
  await expect
    .poll(readiness)
    .toMatchObject({ status: 503, detail: expect.stringContaining("disk is full") });
  await sendHeartbeat(sandbox.services);
  expect(sandbox.services.heartbeat).not.toHaveBeenCalled();
  expect(await (await fetch(`${origin}/metrics`)).text()).toContain("\ngonogo_ready 0\n");

  disk.bavail = 1e6;
  await expect.poll(readiness).toEqual({ status: "ready" });
});
