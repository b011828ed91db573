import { z } from "zod";
import { parseJson } from "../../../physics/formats/json.ts";
import { type Instant, MINUTE } from "../../../physics/time.ts";
import { fillVehicle } from "../../../policy/fleet/channels.ts";
import type { CosmosChoice } from "../../../policy/fleet/link.ts";
import type { Vehicle } from "../../../policy/fleet/vehicle.ts";
import { RequestError, request } from "../../request.ts";
import { exchange, oneLine, readReply } from "../exchange.ts";
import type { CosmosSettings } from "../settings.ts";

/** One vehicle's COSMOS. */
export interface Cosmos {
  vehicle: Vehicle;
  choice: CosmosChoice;
  settings: CosmosSettings;
  now(): Instant;
  timeoutMs?: number;
}

export const targetOf = ({ choice, vehicle }: Cosmos): string =>
  fillVehicle(choice.target, vehicle).toUpperCase();

/** An error that COSMOS itself reported, and not a proxy in front of it. */
export class CosmosError extends RequestError {
  readonly code: number;
  /** COSMOS's own words. */
  readonly said: string;

  constructor(status: number, code: number, said: string) {
    super(`COSMOS answered ${status}: ${said}`, { status });
    this.code = code;
    this.said = said;
  }
}

/** COSMOS locks everybody out after ten bad passwords in two minutes, so a refused one is not tried again sooner. */
const RETRY_LOGIN_AFTER = MINUTE;

/** The Authorization header for each account, which all its vehicles share. */
const sessions = new Map<string, Promise<string>>();

async function logIn({ url, keycloakUrl, user, password }: CosmosSettings): Promise<string> {
  if (user) {
    const { access_token: token } = await exchange({
      peer: "COSMOS's Keycloak",
      url: `${keycloakUrl}/protocol/openid-connect/token`,
      headers: { "content-type": "application/x-www-form-urlencoded" },
      body: String(
        new URLSearchParams({
          grant_type: "password",
          client_id: "api",
          scope: "openid",
          username: user,
          password,
        }),
      ),
      reply: z.object({ access_token: z.string() }),
    });
    return `Bearer ${token}`;
  }
  const { ok, status, text } = await request(`${url}/openc3-api/auth/verify`, {
    peer: "COSMOS",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ password }),
    maxMb: 0.01,
  });
  if (!ok) throw new RequestError(`COSMOS answered ${status} to the password`, { status });
  if (!/^\S+$/.test(text.trim())) throw new RequestError("COSMOS gave no session token");
  return text.trim();
}

function sessionFor(settings: CosmosSettings, expired?: Promise<string>): Promise<string> {
  const account = JSON.stringify(settings);
  const known = sessions.get(account);
  if (known && known !== expired) return known;
  const session = logIn(settings);
  sessions.set(account, session);
  session.catch(({ status = 500 }: RequestError) => {
    if (status >= 500) sessions.delete(account);
    else setTimeout(() => sessions.delete(account), RETRY_LOGIN_AFTER).unref();
  });
  return session;
}

/** COSMOS writes these words bare, which is not JSON. */
const STRING_OR_NON_FINITE = /("[^"\\]*(?:\\.[^"\\]*)*")|-?Infinity|NaN/g;

function parseReply(text: string): unknown {
  try {
    return parseJson(text.replace(STRING_OR_NON_FINITE, (_, string?: string) => string ?? "null"));
  } catch {
    return undefined;
  }
}

const failure = z.object({ error: z.object({ code: z.number(), message: z.string().transform(oneLine) }) });

interface CosmosCall<Result> {
  method: string;
  params?: unknown[];
  keywords?: object;
  result: z.ZodType<Result>;
}

/** One JSON-RPC request, which is never repeated. */
export async function callOnce<Result>(
  { settings, choice, timeoutMs }: Cosmos,
  { method, params = [], keywords, result }: CosmosCall<Result>,
  session = sessionFor(settings),
): Promise<Result> {
  const { ok, status, text } = await request(`${settings.url}/openc3-api/api`, {
    peer: "COSMOS",
    headers: { authorization: await session, "content-type": "application/json-rpc" },
    body: JSON.stringify({
      jsonrpc: "2.0",
      id: 1,
      method,
      params,
      keyword_params: { ...keywords, scope: choice.scope },
    }),
    timeoutMs,
    maxMb: 10,
  });
  const json = parseReply(text);
  const error = failure.safeParse(json).data?.error;
  if (error) throw new CosmosError(status, error.code, error.message);
  if (!ok) throw new RequestError(`COSMOS answered ${status}`, { status });
  return readReply("COSMOS", json, z.object({ result })).result as Result;
}

/** A request that changes nothing, and so may be made again if the session has expired. */
export async function read<Result>(cosmos: Cosmos, call: CosmosCall<Result>): Promise<Result> {
  const session = sessionFor(cosmos.settings);
  return callOnce(cosmos, call, session).catch((error: unknown) => {
    if (!(error instanceof CosmosError) || error.status !== 401) throw error;
    return callOnce(cosmos, call, sessionFor(cosmos.settings, session));
  });
}
