import { createHash, timingSafeEqual } from "node:crypto";
import type { FastifyError, FastifyInstance, FastifyPluginAsync } from "fastify";
import { z } from "zod";
import { CdmError, MAX_CDM_BYTES } from "../../physics/formats/cdm/cdm.ts";
import { cutDeepNesting } from "../../physics/formats/json.ts";
import { isPartnersCopy } from "../../policy/conjunction/own-pair.ts";
import { batchSchema, receiveBatch } from "../alertmanager.ts";
import { alertSchema, receivePostedAlert } from "../alerts.ts";
import { exportRules } from "../flight-rules.ts";
import type { Services } from "../ports/services.ts";
import { receiveCdms } from "../receive-cdms.ts";
import { submitToIncident } from "../submit.ts";
import { UNREADABLE, UNREADABLE_ALERTS } from "../views/notice.ts";
import { incidentJson, withIsoTimes } from "../views/record/incident-json.ts";
import { limitConcurrency } from "./admission.ts";
import { describeProblems, parseJsonBody, reportRefusals, UnreadableBody } from "./bodies.ts";
import { burnRoutes } from "./burns.ts";
import { contactRoutes } from "./contacts.ts";
import { ephemerisRoutes } from "./ephemerides.ts";
import { addMetrics } from "./metrics.ts";
import { pagerDutyRoute } from "./pagerduty.ts";
import { httpError, sendProblem } from "./problem.ts";
import { named, recordRoutes } from "./records.ts";

interface ApiOptions {
  token: string;
  /** Undefined until the bot takes alerts. */
  services(): Services | undefined;
}

const MAX_ALERT_BYTES = 100_000;
const MAX_BATCH_BYTES = 5e6;

const page = z.object({
  limit: z.coerce.number().int().min(1).max(200).default(50),
  before: z.coerce
    .number()
    .int()
    .min(1)
    .max(2 ** 31 - 1)
    .optional(),
});

const abort = z.object({ reason: z.string().trim().min(1).max(500) });

const sha256 = (text: string): Buffer => createHash("sha256").update(text).digest();

function v1({ token, services }: ApiOptions): FastifyPluginAsync {
  const ready = (): Services => {
    const found = services();
    if (!found) throw httpError(503, "Gonogo is starting. Send this again in a moment.");
    return found;
  };

  return async (app) => {
    app.addHook("onRequest", async (request, reply) => {
      const given = /^Bearer +(.+)$/i.exec(request.headers.authorization ?? "")?.[1] ?? "";
      if (!timingSafeEqual(sha256(given), sha256(token))) {
        return sendProblem(
          reply.header("www-authenticate", "Bearer"),
          401,
          "Send the API token as a bearer token.",
        );
      }
      // Senders label CDMs in every way, some of them invalid. Each route knows what it expects.
      request.headers["content-type"] = "application/octet-stream";
      return undefined;
    });
    app.addHook("onRequest", limitConcurrency());
    app.addContentTypeParser(
      "*",
      { parseAs: "buffer", bodyLimit: MAX_CDM_BYTES },
      async (_: unknown, body: Buffer) => new TextDecoder().decode(body),
    );

    app.post("/cdms", reportRefusals(ready, UNREADABLE, MAX_CDM_BYTES), async (request, reply) => {
      const received = await receiveCdms(ready(), String(request.body ?? ""));
      return reply
        .code(202)
        .send({ incidentIds: [...new Set(received.map(({ incidentId }) => incidentId))] });
    });

    app.post("/alerts", { bodyLimit: MAX_ALERT_BYTES }, async (request, reply) => {
      const incidentId = await receivePostedAlert(ready(), alertSchema.parse(parseJsonBody(request.body)));
      return reply.code(202).send({ incidentIds: [incidentId] });
    });

    app.route({
      // Grafana can be set to use PUT.
      method: ["POST", "PUT"],
      url: "/alertmanager",
      ...reportRefusals(ready, UNREADABLE_ALERTS, MAX_BATCH_BYTES),
      async handler(request, reply) {
        const batch = batchSchema.parse(parseJsonBody(cutDeepNesting(String(request.body))));
        const { incidentIds, refusal } = await receiveBatch(ready(), batch);
        if (refusal) throw new UnreadableBody(refusal);
        return reply.code(202).send({ incidentIds });
      },
    });

    app.get("/flight-rules", () => exportRules(ready().fleet, ready().rules));

    app.register(recordRoutes(ready));
    app.register(contactRoutes(ready));
    app.register(ephemerisRoutes(ready));
    app.register(burnRoutes(ready));

    app.get("/incidents", async (request) => {
      const { incidents, next } = await ready().logs.list(page.parse(request.query));
      return {
        incidents: incidents.filter((one) => !isPartnersCopy(one)).map(incidentJson),
        next: next ?? null,
      };
    });

    app.get("/incidents/:id", async (request, reply) => {
      const id = await ready().logs.spellId(named.parse(request.params).id);
      const found = await ready().logs.find(id);
      if (!found) return sendProblem(reply, 404, "There is no such incident.");
      return { ...incidentJson(found.incident), events: withIsoTimes(await ready().logs.eventsOf(id)) };
    });

    app.post("/incidents/:id/abort", async (request, reply) => {
      const incidentId = await ready().logs.spellId(named.parse(request.params).id);
      const refusal = await submitToIncident(ready(), {
        type: "stop",
        incidentId,
        ...abort.parse(parseJsonBody(request.body)),
      });
      if (!refusal || refusal.refused === "already")
        return reply.code(202).send({ incidentIds: [incidentId] });
      return sendProblem(reply, refusal.refused === "unknown" ? 404 : 409, refusal.reason);
    });

    app.get("/backup", async (_, reply) => reply.type("application/gzip").send(await ready().backUp()));

    app.setNotFoundHandler((_, reply) => sendProblem(reply, 404, "There is no such route."));
  };
}

/** The HTTP API. Every error that it gives is a problem document. */
export function addApi(app: FastifyInstance, options: ApiOptions): void {
  app.setNotFoundHandler((_, reply) => sendProblem(reply, 404, "There is no such route."));
  app.setErrorHandler((error: FastifyError, request, reply) => {
    if (error instanceof CdmError)
      return sendProblem(reply, 400, error.message, { field: error.field, line: error.line });
    if (error instanceof z.ZodError) return sendProblem(reply, 400, describeProblems(error));
    if (error.statusCode) return sendProblem(reply, error.statusCode, error.message);
    request.log.error({ err: error }, "a request failed");
    return sendProblem(
      reply,
      500,
      "The request failed and may not have been stored. It is safe to send it again.",
    );
  });
  addMetrics(app, options.services);
  app.get("/healthz", async () => ({ status: "ok" }));
  app.get("/readyz", async (_, reply) => {
    const problems = (await options.services()?.health())?.problems ?? ["Gonogo is starting."];
    return problems.length === 0 ? { status: "ready" } : sendProblem(reply, 503, problems.join(" "));
  });
  app.register(pagerDutyRoute(options.services));
  app.register(v1(options), { prefix: "/v1" });
}
