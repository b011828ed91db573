import type { FastifyPluginAsync } from "fastify";
import { MAX_REQUEST_BYTES } from "../../policy/planned-burn/read-requests.ts";
import { receivePlannedBurns } from "../planned-burns.ts";
import type { DecisionServices } from "../submit.ts";
import { sendProblem } from "./problem.ts";

export const burnRoutes =
  (ready: () => DecisionServices): FastifyPluginAsync =>
  async (app) => {
    app.post("/burns", { bodyLimit: MAX_REQUEST_BYTES }, async (request, reply) => {
      const received = await receivePlannedBurns(ready(), String(request.body ?? ""), {
        source: "over HTTP",
      });
      const incidentIds = received.flatMap(({ incidentId, refusal }) => (refusal ? [] : (incidentId ?? [])));
      const refusals = received.flatMap(({ refusal }) => refusal ?? []);
      if (refusals.length === 0) return reply.code(202).send({ incidentIds });
      const status = refusals.some(({ refused }) => refused === "too_late") ? 400 : 409;
      return sendProblem(reply, status, refusals.map(({ reason }) => reason).join(" "), { incidentIds });
    });
  };
