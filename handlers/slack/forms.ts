import type { App } from "@slack/bolt";
import { z } from "zod";
import { KINDS } from "../../physics/avoidance/planner.ts";
import type { PersonRequest } from "../../policy/incident/inputs.ts";
import type { Services } from "../ports/services.ts";
import type { DecisionServices } from "../submit.ts";
import type { ButtonTarget } from "../views/card/buttons.ts";
import { FIELD, type FormId, readPlace } from "../views/card/modals.ts";
import { readFormField, submitRequest } from "./private-replies.ts";

type Needs = DecisionServices & Pick<Services, "log">;

/** Each form has one field. Its schema turns what was entered into a request, or says what is wrong with it. */
type Form = (by: string, target: ButtonTarget) => z.ZodType<PersonRequest>;

const words = z.string().min(1, "Say why, in a few words.");

const FORMS: Record<FormId, Form> = {
  reject: (by) => words.transform((reason) => ({ type: "stop", by, reason })),
  waive_screening: (by, { offer }) =>
    words.transform((reason) => ({ type: "waiveScreening", by, offer, reason })),
  resolve: (by) => words.transform((note) => ({ type: "resolve", by, note })),
  options: (by, { request }) => z.enum(KINDS).transform((kind) => ({ type: "choose", by, request, kind })),
  flown: (by, { commandId, commandedMps, reportedMps = 0 }) =>
    z
      .string()
      .transform((text) => Number(text.replace(",", ".").replace(/m\/s/i, "")))
      .pipe(
        z
          .number("Enter a number of m/s, such as 0.16.")
          .positive("Enter more than 0. If nothing fired, use “Did not fire” on the card.")
          .max(
            3 * Math.max(commandedMps, reportedMps),
            "That is over three times what was commanded. Check that it is in m/s.",
          ),
      )
      .transform((deliveredMps) => ({ type: "confirm", by, commandId, worked: true, deliveredMps })),
};

export function listenToForms(app: App, services: Needs): void {
  for (const [callbackId, form] of Object.entries(FORMS)) {
    app.view(callbackId, async ({ ack, view, body, client }) => {
      const { channel, target } = readPlace(view.private_metadata);
      const request = form(body.user.id, target).safeParse(readFormField(view, FIELD));
      if (!request.success) {
        return ack({
          response_action: "errors",
          errors: { [FIELD]: request.error.issues[0]?.message ?? "Check this." },
        });
      }
      await ack();
      await submitRequest(
        services,
        client,
        { user: body.user.id, channel },
        { ...request.data, incidentId: target.incidentId },
      );
    });
  }
}
