import formbody from "@fastify/formbody";
import type { FastifyPluginAsync, FastifyReply, FastifyRequest } from "fastify";
import { z } from "zod";
import type { ApiCall, Method } from "./methods/method.ts";
import { SlackError, type SlackRefusal } from "./refusal.ts";

/** `lose_reply` does the work and drops the connection. The others answer 429 and 503 and do nothing. */
export type InjectedFault = "lose_reply" | "rate_limit" | "unavailable";

export interface Tokens {
  bot: string;
  app: string;
}

interface WebApi {
  methods: Record<string, Method>;
  tokens: Tokens;
  scopes: string[];
  scopeFor(method: string): string | undefined;
  takeFault(method: string): InjectedFault | undefined;
  refused(refusal: SlackRefusal): void;
}

type ApiRequest = FastifyRequest<{ Params: { method: string } }>;

const tokenArgument = z.object({ token: z.string() });

function authenticate(request: ApiRequest, tokens: Tokens): string {
  const token =
    request.headers.authorization?.replace(/^Bearer /, "") ??
    tokenArgument.safeParse(request.body).data?.token;
  if (!token) throw new SlackError("not_authed");
  if (token !== tokens.bot && token !== tokens.app) throw new SlackError("invalid_auth");
  const expected = request.params.method === "apps.connections.open" ? tokens.app : tokens.bot;
  if (token !== expected) throw new SlackError("not_allowed_token_type");
  return token;
}

function authorize(method: string, api: WebApi): void {
  const needed = api.scopeFor(method);
  if (!needed || api.scopes.includes(needed)) return;
  const fields = { needed, provided: api.scopes.join(",") };
  throw new SlackError("missing_scope", [`[ERROR] the manifest lacks ${needed}`], fields);
}

function answer(request: ApiRequest, reply: FastifyReply, api: WebApi): object {
  const { method } = request.params;
  let warning = {};
  const warn: ApiCall["warn"] = (code, messages) => {
    api.refused({ method, error: code, messages });
    warning = { warning: code, response_metadata: { warnings: [code], messages } };
  };
  try {
    const token = authenticate(request, api.tokens);
    reply.header("x-oauth-scopes", token === api.tokens.app ? "connections:write" : api.scopes.join(","));
    const run = Object.hasOwn(api.methods, method) ? api.methods[method] : undefined;
    if (!run) throw new SlackError("unknown_method");
    authorize(method, api);
    const result = run(request.body ?? {}, { host: request.host, warn });
    return { ok: true, ...result, ...warning };
  } catch (error) {
    if (!(error instanceof SlackError)) throw error;
    api.refused({ method, error: error.message, messages: error.details });
    return {
      ok: false,
      error: error.message,
      ...error.fields,
      response_metadata: { messages: error.details },
    };
  }
}

/** Serves the methods as Slack does: a refusal is a 200 with `ok: false`. */
export const webApiRoutes =
  (api: WebApi): FastifyPluginAsync =>
  async (app) => {
    await app.register(formbody);
    app.post("/slack/api/:method", (request: ApiRequest, reply) => {
      const fault = api.takeFault(request.params.method);
      if (fault === "unavailable") return reply.code(503).send({ ok: false, error: "service_unavailable" });
      if (fault === "rate_limit") {
        return reply.code(429).header("retry-after", "1").send({ ok: false, error: "ratelimited" });
      }
      const result = answer(request, reply, api);
      if (fault !== "lose_reply") return reply.send(result);
      reply.hijack();
      request.socket.destroy();
      return reply;
    });
  };
