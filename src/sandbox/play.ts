import { randomBytes } from "node:crypto";
import { mkdir } from "node:fs/promises";
import { readReplay } from "../eval/replay.ts";
import { readFleet } from "../fleet/read.ts";
import { createLog } from "../log.ts";
import { readModels } from "../models.ts";
import { readSettings, sandboxSettings } from "../settings.ts";
import { keepAddress, keptToken } from "../store/store-or-bot.ts";
import { SandboxConsole } from "./console.ts";
import { pageRoutes } from "./page/routes.ts";
import { Sandbox } from "./sandbox.ts";
import { readScenario, SAMPLE_FLEET, scenarioNames } from "./scenario.ts";

export interface PlayOptions {
  port: number;
  data?: string;
  fleet?: string;
  manual?: boolean;
  replay?: string;
}

/** Serves the sandbox's page and the HTTP API on loopback, until `stopped` resolves. */
export async function play(
  { port, data, fleet, manual, replay }: PlayOptions,
  stopped: Promise<unknown>,
): Promise<void> {
  const settings = readSettings(sandboxSettings);
  if (data) await mkdir(data, { recursive: true, mode: 0o700 });
  const token = settings.GONOGO_API_TOKEN ?? (data ? await keptToken(data) : randomBytes(24).toString("hex"));
  const sample = await readFleet(SAMPLE_FLEET);
  const [model] = sample.vehicles;
  if (!model) throw new Error("The sample fleet has no vehicle");
  const names = await scenarioNames();
  const replaying = replay ? await readReplay(replay) : undefined;
  const models = readModels();
  const options = {
    model,
    dir: data,
    fleet: fleet ? await readFleet(fleet) : sample,
    scenarios:
      replaying?.scenarios ??
      new Map(await Promise.all(names.map(async (name) => [name, await readScenario(name)] as const))),
    linking: manual ? () => undefined : undefined,
  };

  const sandbox = await Sandbox.open({
    dir: data,
    token,
    log: createLog(settings.GONOGO_LOG_LEVEL ?? "warn", [token, ...(models?.secrets ?? [])]),
    modelsFor: replaying?.modelsFor ?? (() => models),
    live: true,
  });
  const controls = new SandboxConsole(sandbox, options);
  try {
    await sandbox.server.register(pageRoutes(sandbox.slack, controls));
    const address = await sandbox.server.listen({ host: "127.0.0.1", port });
    if (data) await keepAddress(data, address);
    await controls.start();
    console.log(`The Gonogo sandbox is at ${address}`);
    if (!settings.GONOGO_API_TOKEN) console.log(`Its HTTP API takes this bearer token: ${token}`);
    await stopped;
  } finally {
    await controls.stop();
    await sandbox.close();
  }
}
