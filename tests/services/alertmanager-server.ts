import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { parse, stringify } from "yaml";
import { assetPath } from "../../src/assets.ts";
import { TOKEN } from "../end-to-end/control-room.ts";

/** The real Alertmanager, with the configuration that docs/alerts.md gives, only quicker. */
export async function startAlertmanager(botOrigin, webhook = {}) {
  const dir = await mkdtemp(join(tmpdir(), "gonogo-alertmanager-"));
  const config = parse(
    /```yaml\n(route:.*?)```/s.exec(await readFile(assetPath("docs/alerts.md"), "utf8"))[1],
  );
  config.route.group_interval = "1s";
  const [hook] = config.receivers[0].webhook_configs;
  hook.url = botOrigin + new URL(hook.url).pathname;
  hook.http_config.authorization.credentials_file = join(dir, "token");
  Object.assign(hook, webhook);
  await writeFile(join(dir, "token"), TOKEN);
  await writeFile(join(dir, "config.yml"), stringify(config));

  const child = spawn("prometheus-alertmanager", [
    `--config.file=${join(dir, "config.yml")}`,
    `--storage.path=${dir}`,
    "--web.listen-address=127.0.0.1:0",
    "--cluster.listen-address=",
  ]);
  await once(child, "spawn");
  onTestFinished(async () => {
    if (child.kill()) await once(child, "close");
    await rm(dir, { recursive: true });
  });
  let log = "";
  child.stderr.on("data", (data) => (log += data));
  const listening = /Listening on" address=(127\.0\.0\.1:\d+)/;
  await expect.poll(() => log).toMatch(listening);

  const address = listening.exec(log)[1];
  const post = async (...alerts) => {
    const reply = await fetch(`http://${address}/api/v2/alerts`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify(alerts),
    });
    expect(reply.status).toBe(200);
  };
  return { address, post };
}
