import { z } from "zod";
import type { Agent } from "../agent/agent.ts";
import { connectModel, type Endpoint } from "../agent/model/client.ts";
import { ModelOutage } from "../agent/model/model.ts";
import { SECOND } from "../physics/time.ts";
import { request } from "./request.ts";
import { readSettings } from "./settings.ts";
import { tavily } from "./tavily.ts";

const NEBIUS = "https://api.tokenfactory.nebius.com/v1";

const NEMOTRON: Endpoint["roles"] = {
  router: { id: "nvidia/Nemotron-3_5-Lightning", inputUsd: 0.06, outputUsd: 0.24 },
  investigator: { id: "nvidia/Nemotron-3.5-Super-VL", inputUsd: 0.3, outputUsd: 0.9 },
  writer: { id: "nvidia/Nemotron-3-Ultra-550b-a55b", inputUsd: 1, outputUsd: 3 },
};

const address = z.url({ protocol: /^https?$/, error: "must be an http or https address" }).optional();

const modelSettings = z.object({
  NEBIUS_API_KEY: z.string().optional(),
  TAVILY_API_KEY: z.string().optional(),
  GONOGO_MODEL_URL: address,
  GONOGO_MODEL: z.string().optional(),
  GONOGO_ROUTER_MODEL: z.string().optional(),
  GONOGO_INVESTIGATOR_MODEL: z.string().optional(),
  GONOGO_WRITER_MODEL: z.string().optional(),
  GONOGO_MODEL_PRICE: z
    .string()
    .regex(/^\d+(\.\d+)?,\d+(\.\d+)?$/, "must be USD for a million tokens in and out, such as 0.3,0.9")
    .optional(),
  GONOGO_MODEL_DAILY_USD: z.coerce.number("must be a number").min(0).default(2),
  GONOGO_MODEL_TIMEOUT_S: z.coerce.number("must be a number").min(0.1).max(300).optional(),
  GONOGO_MODEL_MAX_TOKENS: z.coerce.number("must be a number").int().min(100).optional(),
  GONOGO_SUN_IMAGE_URL: address,
});

/** The configured models, before a bot adds its daily budget and its stop signal. */
export interface Models extends Omit<Agent, "stopping"> {
  dailyUsd: number;
}

const imageAt =
  (url: string): Agent["sunImage"] =>
  async (signal) => {
    try {
      const options = { peer: "its server", timeoutMs: 300 * SECOND, maxMb: 2, signal };
      const { ok, status, headers, bytes } = await request(url, { ...options, redirect: "follow" });
      const type = headers.get("content-type") ?? "";
      if (!ok || !/^image\/(jpeg|png)$/.test(type)) throw new Error(`${status}, ${type}`);
      return `data:${type};base64,${bytes.toString("base64")}`;
    } catch (error) {
      if (signal.reason?.name === "AbortError") throw error;
      throw new ModelOutage("unreachable", `The Sun's image: ${error}`);
    }
  };

/** The models that the settings name, or undefined if they name none. `only` takes every role. */
export function readModels({
  timeoutS = 60,
  only,
}: {
  timeoutS?: number;
  only?: string;
} = {}): (Models & { name: string; endpoint: Endpoint; secrets: string[] }) | undefined {
  const settings = readSettings(modelSettings);
  const {
    NEBIUS_API_KEY: key,
    TAVILY_API_KEY: searchKey,
    GONOGO_MODEL_URL: url,
    GONOGO_SUN_IMAGE_URL: sunUrl,
  } = settings;
  if (!key && !url) return undefined;
  const [inputUsd, outputUsd] = settings.GONOGO_MODEL_PRICE?.split(",").map(Number) ?? [];
  const role = (usual: Endpoint["roles"]["router"], id: string | undefined) => {
    const chosen = only ?? id ?? settings.GONOGO_MODEL ?? usual.id;
    const listed = Object.values(NEMOTRON).find((one) => one.id === chosen) ?? usual;
    return { id: chosen, inputUsd: inputUsd ?? listed.inputUsd, outputUsd: outputUsd ?? listed.outputUsd };
  };
  const roles = {
    router: role(NEMOTRON.router, settings.GONOGO_ROUTER_MODEL),
    investigator: role(NEMOTRON.investigator, settings.GONOGO_INVESTIGATOR_MODEL),
    writer: role(NEMOTRON.writer, settings.GONOGO_WRITER_MODEL),
  };
  const timeoutMs = Math.round((settings.GONOGO_MODEL_TIMEOUT_S ?? timeoutS) * SECOND);
  const endpoint = {
    url: url ?? NEBIUS,
    key,
    roles,
    timeoutMs,
    mostTokens: settings.GONOGO_MODEL_MAX_TOKENS,
  };
  return {
    name: roles.investigator.id,
    endpoint,
    model: connectModel(endpoint),
    longestMs: 4 * timeoutMs,
    search: searchKey ? tavily(searchKey) : undefined,
    sunImage: sunUrl ? imageAt(sunUrl) : undefined,
    dailyUsd: settings.GONOGO_MODEL_DAILY_USD,
    secrets: [key, searchKey].filter((secret) => secret !== undefined),
  };
}
