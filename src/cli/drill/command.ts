import { randomUUID } from "node:crypto";
import { Command, InvalidArgumentError, Option } from "commander";
import { withIsoTimes } from "../../../handlers/views/record/incident-json.ts";
import { createLog } from "../../log.ts";
import { ANSWERS, drill, type EngineerAnswer } from "../../sandbox/drill.ts";
import { readScenario } from "../../sandbox/scenario.ts";
import { WHAT_IF_NAMES, type WhatIf, withChanges } from "../../sandbox/what-if.ts";
import { readSettings, sandboxSettings } from "../../settings.ts";
import { positiveNumber } from "../arguments.ts";
import { drillText } from "./report.ts";

/** A drill waits for its model, so it gives up on a silent one sooner than the bot does. */
const MODEL_TIMEOUT_S = 20;

function whatIf(text: string, earlier: WhatIf[]): WhatIf[] {
  const [given, value = ""] = text.split(/=(.*)/);
  const name = WHAT_IF_NAMES.find((known) => known === given);
  if (!name) throw new InvalidArgumentError(`Give NAME=VALUE, with one of ${WHAT_IF_NAMES.join(", ")}.`);
  return [...earlier, [name, name.endsWith("Min") && value === "0" ? 0 : positiveNumber(value)]];
}

async function run(
  name: string,
  options: { set: WhatIf[]; answer: EngineerAnswer; json?: boolean },
): Promise<void> {
  const scenario = withChanges(await readScenario(name), options.set);
  if (scenario.rotaDoubt) console.error(`Somebody is taken to be on call, because ${scenario.rotaDoubt}.`);
  const log = createLog(readSettings(sandboxSettings).GONOGO_LOG_LEVEL ?? "warn");
  const { Sandbox } = await import("../../sandbox/sandbox.ts");
  const { readModels } = await import("../../models.ts");
  const models = readModels({ timeoutS: MODEL_TIMEOUT_S });
  const sandbox = await Sandbox.open({ token: randomUUID(), log, modelsFor: () => models });
  try {
    await sandbox.server.listen({ host: "127.0.0.1", port: 0 });
    const report = await drill(sandbox, scenario, options.answer);
    const decisions = report.decisions.map((decision) => ({
      ...decision,
      deadline: decision.deadline ?? null,
    }));
    console.log(
      options.json
        ? JSON.stringify(withIsoTimes({ ...report, decisions }), null, 2)
        : drillText(report, sandbox.services.fleet.people),
    );
  } finally {
    await sandbox.close();
  }
}

export function drillCommand(): Command {
  return new Command("drill")
    .description("run one scenario through the whole bot, without a browser")
    .argument("<SCENARIO>", "a scenario's name, or the path of your own")
    .addOption(
      new Option("--set <NAME=VALUE>", `change ${WHAT_IF_NAMES.join(", ")}`)
        .argParser(whatIf)
        .default([], "nothing"),
    )
    .addOption(
      new Option("--answer <ANSWER>", "what the on-call engineer does").choices(ANSWERS).default("none"),
    )
    .option("--json", "print one JSON document")
    .action(run);
}
