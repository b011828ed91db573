import OpenAI from "openai";
import { SECOND } from "../../physics/time.ts";
import { readModels } from "../models.ts";
import { checkFailed, checkPassed, type DoctorCheck } from "./check.ts";

/** Asks the server for its list of models, which costs nothing. */
export const checkModels: DoctorCheck = async () => {
  const endpoint = readModels()?.endpoint;
  if (!endpoint) return [checkPassed("models", "none is set, and the bot works without")];
  const { url: baseURL, key: apiKey = "none", roles } = endpoint;
  const client = new OpenAI({
    baseURL,
    apiKey,
    organization: null,
    project: null,
    maxRetries: 0,
    timeout: 10 * SECOND,
  });
  const offered = await client.models.list().then(
    ({ data }) => data.map(({ id }) => id),
    (error: { status?: number }) => error.status ?? "nothing",
  );
  if (!Array.isArray(offered))
    return [
      checkFailed("models", `the server answered ${offered}`, "Check NEBIUS_API_KEY and GONOGO_MODEL_URL."),
    ];
  return Object.entries(roles).map(([role, { id }]) =>
    offered.includes(id)
      ? checkPassed(`${role} model`, id)
      : checkFailed(
          `${role} model`,
          `the server has no ${id}`,
          `Set GONOGO_${role.toUpperCase()}_MODEL to one that it lists.`,
        ),
  );
};
