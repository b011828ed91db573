import type { FastifyPluginAsync } from "fastify";
import type { Acknowledgement } from "../ports/pager.ts";
import type { Services } from "../ports/services.ts";
import { type DecisionServices, submitToIncident } from "../submit.ts";
import { UNKNOWN_RESPONDER } from "../views/notice.ts";
import { incidentOfPage } from "../views/pages.ts";
import { sendProblem } from "./problem.ts";

type Needs = DecisionServices & Pick<Services, "pager" | "notices">;

const MAX_BYTES = 500_000;

/** Acknowledging a page counts as "I'm on it", for an approver whom the fleet knows by their id in the pager. */
async function recordAcknowledgement(services: Needs, { key, title, user }: Acknowledgement): Promise<void> {
  const incidentId = incidentOfPage(key, title);
  if (!incidentId || !(await services.logs.find(incidentId))) return;
  const person = services.fleet.people.find(
    ({ pagerDutyId, approver }) => approver && pagerDutyId === user.id,
  );
  if (person) await submitToIncident(services, { type: "acknowledge", incidentId, by: person.id });
  else {
    const line = `${incidentId}: no approver in fleet.yaml has the pagerDutyId ${user.id} (${user.name}).`;
    await services.notices.add(UNKNOWN_RESPONDER, line, services.now());
  }
}

/** PagerDuty's webhook. It stands outside `/v1` because it is signed, and PagerDuty need never hold the API token. */
export const pagerDutyRoute =
  (services: () => Needs | undefined): FastifyPluginAsync =>
  async (app) => {
    app.removeAllContentTypeParsers();
    app.addContentTypeParser("*", { parseAs: "buffer" }, async (_: unknown, body: Buffer) => body);
    app.post<{ Body?: Buffer }>("/webhooks/pagerduty", { bodyLimit: MAX_BYTES }, async (request, reply) => {
      const found = services();
      if (!found) return sendProblem(reply, 503, "Gonogo is starting. Send this again in a moment.");
      const signatures = String(request.headers["x-pagerduty-signature"]);
      const heard = found.pager?.readWebhook(request.body ?? Buffer.alloc(0), signatures);
      if (!heard?.signed)
        return sendProblem(reply, 401, "The body is not signed with PAGERDUTY_WEBHOOK_SECRET.");
      if (heard.acknowledgement) await recordAcknowledgement(found, heard.acknowledgement);
      return reply.code(202).send({});
    });
  };
