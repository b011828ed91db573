import { randomUUID } from "node:crypto";
import type { Logger } from "pino";
import { afterPolicy, codedPolicy, NOTHING_TO_DO, rawModel, ruleOfThumb } from "../../agent/grading.ts";
import { investigate } from "../../agent/investigation.ts";
import { Conversation } from "../../agent/model/conversation.ts";
import type { ModelReply } from "../../agent/model/model.ts";
import { withRecording } from "../../agent/model/recording.ts";
import type { ToolContext } from "../../agent/tools/tool.ts";
import { buildToolContext } from "../../handlers/jobs/advice/tool-context.ts";
import { loadIncidentContext } from "../../handlers/submit.ts";
import { SECOND } from "../../physics/time.ts";
import { isOnWatchList } from "../../policy/conjunction/watch-list.ts";
import type { Models } from "../models.ts";
import { Sandbox } from "../sandbox/sandbox.ts";
import { atMinute } from "../sandbox/vehicle/truth.ts";
import { type Case, scenarioOf } from "./cases.ts";
import type { Attempt, CaseResult } from "./saved.ts";

type Arm = Models & { name: string };

async function attempt(arm: Arm, toolContext: ToolContext | undefined): Promise<Attempt> {
  const tape: ModelReply[] = [];
  const common = { model: arm.name, tape };
  if (!toolContext)
    return { ...common, raw: NOTHING_TO_DO, afterPolicy: NOTHING_TO_DO, assessment: "none", seconds: 0 };
  const began = Date.now();
  const agent = { ...arm, model: withRecording(arm.model, tape), stopping: new AbortController().signal };
  const found = await investigate(new Conversation(agent), toolContext);
  return {
    ...common,
    raw: rawModel(found),
    afterPolicy: afterPolicy(toolContext.context, found),
    assessment: found.assessment.status,
    seconds: (Date.now() - began) / SECOND,
  };
}

async function resultOf(sandbox: Sandbox, one: Case, arms: Arm[]): Promise<CaseResult> {
  const scenario = await scenarioOf(one);
  await sandbox.start(scenario);
  await sandbox.advanceTo(atMinute(scenario, one.atMin));
  const { services } = sandbox;
  const { incidents } = await services.logs.list({ limit: 100 });
  const incident = incidents.findLast(
    (found) => (found.announced || isOnWatchList(found)) && found.subject === (one.subject ?? found.subject),
  );
  const context = incident && (await loadIncidentContext(services, incident.id));
  const attempts = [];
  for (const arm of arms) attempts.push(await attempt(arm, context && buildToolContext(services, context)));
  return {
    name: one.name,
    incidentId: incident?.id,
    ruleOfThumb: context ? ruleOfThumb(context) : NOTHING_TO_DO,
    codedPolicy: context ? codedPolicy(context) : NOTHING_TO_DO,
    attempts,
  };
}

/** Takes each case through the whole bot as far as its card, and then has each model investigate it. */
export async function* runCases(cases: Case[], arms: Arm[], log: Logger): AsyncGenerator<CaseResult> {
  const sandbox = await Sandbox.open({ token: randomUUID(), log });
  try {
    await sandbox.server.listen({ host: "127.0.0.1", port: 0 });
    for (const one of cases) yield await resultOf(sandbox, one, arms);
  } finally {
    await sandbox.close();
  }
}
