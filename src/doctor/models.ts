import OpenAI from "openai";
import { z } from "zod";
import type { Endpoint } from "../../agent/model/client.ts";
import { Conversation, parseReply } from "../../agent/model/conversation.ts";
import { catchOutage, type Role } from "../../agent/model/model.ts";
import { requestCall } from "../../agent/tools/calling.ts";
import { SECOND } from "../../physics/time.ts";
import type { ModelFailure } from "../../policy/advice/advice.ts";
import { readModels } from "../models.ts";
import { type CheckResult, checkFailed, checkPassed, type DoctorCheck } from "./check.ts";

type Cause = ModelFailure["cause"];

/** Fixed words, since a server's own may repeat the key. */
const PROBLEMS: Record<Cause, { detail: string; fix: string }> = {
  no_model: { detail: "is not set", fix: "Set NEBIUS_API_KEY or GONOGO_MODEL_URL." },
  unreachable: { detail: "cannot be reached", fix: "Check GONOGO_MODEL_URL." },
  slow: { detail: "did not answer in time", fix: "Raise GONOGO_MODEL_TIMEOUT_S, or choose a faster model." },
  busy: { detail: "is overloaded or failing", fix: "Try again, and look at the server's log." },
  budget: { detail: "has no credit left", fix: "Add credit to the account of NEBIUS_API_KEY." },
  refused: {
    detail: "refused a small request",
    fix: "Check NEBIUS_API_KEY. If the server's context is small, set GONOGO_MODEL_MAX_TOKENS.",
  },
  garbled: {
    detail: "did not answer in the form that was asked for",
    fix: "Choose a larger model. For vLLM, see the flags in docs/agent.md.",
  },
};

const READY = z.object({ ready: z.boolean() });

/** The kind of call that the role makes in an incident: a tool call from the router, and JSON from the others. */
async function tryRole(conversation: Conversation, role: Role): Promise<Cause | undefined> {
  if (role !== "router") {
    const content = 'Answer in JSON only: {"ready": true}';
    await conversation.structured(role, [{ role: "user", content }], READY);
    return undefined;
  }
  const tool = { name: "report", description: "Reports whether you are ready.", parameters: READY };
  const content = "Call report with ready set to true.";
  const { said, rejected } = await requestCall(conversation, role, tool, [{ role: "user", content }]);
  return rejected || "error" in parseReply(READY, said) ? "garbled" : undefined;
}

/** The server's models, or the status with which it refuses to list them. */
function listModels({
  url: baseURL,
  key: apiKey = "none",
}: Endpoint): Promise<string[] | number | undefined> {
  const options = { baseURL, apiKey, organization: null, project: null, maxRetries: 0, timeout: 10 * SECOND };
  return new OpenAI(options).models.list().then(
    ({ data }) => data.map(({ id }) => id),
    (error: { status?: number }) => error.status,
  );
}

/** The list is read only to explain a refusal. Some servers have none, and some answer to ids that are not on it. */
async function explainFailure(endpoint: Endpoint, role: Role, cause: Cause): Promise<CheckResult> {
  const [name, { id }] = [`${role} model`, endpoint.roles[role]];
  const listed = cause === "refused" ? await listModels(endpoint) : undefined;
  if (listed === 401 || listed === 403)
    return checkFailed(name, `the server answered ${listed}`, "Check NEBIUS_API_KEY and GONOGO_MODEL_URL.");
  if (Array.isArray(listed) && !listed.includes(id))
    return checkFailed(
      name,
      `the server has no ${id}`,
      `Set GONOGO_${role.toUpperCase()}_MODEL to one that it lists.`,
    );
  return checkFailed(name, `${id} ${PROBLEMS[cause].detail}`, PROBLEMS[cause].fix);
}

/** Makes one small real call for each role. */
export const checkModels: DoctorCheck = async () => {
  const models = readModels();
  if (!models) return [checkPassed("models", "none is set, and the bot works without")];
  const { endpoint } = models;
  const results: CheckResult[] = [];
  for (const role of Object.keys(endpoint.roles) as Role[]) {
    const conversation = new Conversation({ ...models, stopping: new AbortController().signal });
    const cause = await catchOutage(
      () => tryRole(conversation, role),
      (outage) => outage.cause,
    );
    results.push(
      cause
        ? await explainFailure(endpoint, role, cause)
        : checkPassed(`${role} model`, `${endpoint.roles[role].id} answered`),
    );
  }
  return results;
};
