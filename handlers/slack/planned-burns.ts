import type { App, BlockButtonAction } from "@slack/bolt";
import { z } from "zod";
import { NOT_APPROVER } from "../../policy/engine/decide.ts";
import { isApprover, vehicleNamed } from "../../policy/fleet/fleet.ts";
import {
  BurnRequestError,
  describeRequest,
  findTimingProblem,
} from "../../policy/planned-burn/read-requests.ts";
import { readTypedBurns } from "../../policy/planned-burn/typed-burns.ts";
import { type ReceivedBurn, receivePlannedBurn, receivePlannedBurns } from "../planned-burns.ts";
import type { Services } from "../ports/services.ts";
import type { DecisionServices } from "../submit.ts";
import { CHANGE_BURN } from "../views/card/burn-change.ts";
import { OWN_BURN, ownBurnForm, PLAN_BURN, planBurnForm } from "../views/card/burn-forms.ts";
import { manoeuvrePhrase } from "../views/phrases.ts";
import { firstFew, messageOf } from "../views/text.ts";
import { readFormField, refusalMessage, replyPrivately, submitRequest } from "./private-replies.ts";

type Needs = DecisionServices & Pick<Services, "log">;

const MAX_LINES = 10;

const readVehicle = (json: string | undefined): string =>
  z.object({ vehicle: z.string() }).parse(JSON.parse(json ?? "null")).vehicle;

const readApproach = (json: string | undefined) =>
  z.object({ incidentId: z.string(), vehicle: z.string() }).parse(JSON.parse(json ?? "null"));

const describeReceipt = ({ request, incidentId, refusal }: ReceivedBurn): string =>
  `${request.name}, ${manoeuvrePhrase(request.burns)}: ${refusal ? `not taken. ${refusal.reason}` : `filed under ${incidentId}.`}`;

/** What to say of a file of planned burns that an approver has shared. */
export async function takeSharedBurns(
  services: Needs,
  name: string,
  text: string,
  by: string,
): Promise<string> {
  try {
    const received = await receivePlannedBurns(services, text, { source: "as a file in Slack", by });
    return firstFew(received.map(describeReceipt), MAX_LINES).join("\n");
  } catch (error) {
    if (error instanceof BurnRequestError) return `No planned burn was taken from ${name}. ${error.message}`;
    throw error;
  }
}

function readForm(
  { fleet, now }: Needs,
  vehicleName: string,
  given: { id?: string; name?: string; text: string },
) {
  const vehicle = vehicleNamed(fleet, vehicleName);
  if (!vehicle) return `${vehicleName} is no longer in the fleet.`;
  try {
    const read = describeRequest(vehicle, { ...given, burns: readTypedBurns(given.text) });
    return findTimingProblem(read.request.burns, now()) ?? read;
  } catch (error) {
    if (error instanceof BurnRequestError) return error.message;
    throw error;
  }
}

export function listenToPlannedBurns(app: App, services: Needs): void {
  const forms = {
    [PLAN_BURN]: (about?: string) => planBurnForm(readVehicle(about)),
    [OWN_BURN]: (about?: string) => ownBurnForm(readApproach(about)),
  };
  for (const [id, buildForm] of Object.entries(forms)) {
    app.action<BlockButtonAction>(id, async ({ ack, action, body, client }) => {
      await ack();
      const asker = { user: body.user.id, channel: services.fleet.channel };
      if (!isApprover(services.fleet, asker.user))
        return replyPrivately(client, asker, refusalMessage(NOT_APPROVER));
      await client.views.open({ trigger_id: body.trigger_id, view: buildForm(action.value) });
    });
  }

  app.view(OWN_BURN, async ({ ack, view, body, client }) => {
    const { incidentId, vehicle } = readApproach(view.private_metadata);
    const read = readForm(services, vehicle, { text: readFormField(view, "burns") });
    if (typeof read === "string") return ack({ response_action: "errors", errors: { burns: read } });
    await ack();
    const asker = { user: body.user.id, channel: services.fleet.channel };
    await submitRequest(services, client, asker, {
      type: "enterOwnBurn",
      incidentId,
      by: asker.user,
      burns: read.request.burns,
    });
  });

  app.action<BlockButtonAction>(CHANGE_BURN, async ({ ack, action, body, client }) => {
    await ack();
    const asker = { user: body.user.id, channel: services.fleet.channel, viewId: body.view?.id };
    const target = z
      .object({ incidentId: z.string(), key: z.string() })
      .parse(JSON.parse(action.value ?? "null"));
    if (await submitRequest(services, client, asker, { type: "takeBurnChange", by: asker.user, ...target }))
      await replyPrivately(
        client,
        asker,
        messageOf([`Done. See the card of ${target.incidentId} for what comes next.`]),
      );
  });

  app.view(PLAN_BURN, async ({ ack, view, body, client }) => {
    // Slack may deliver a submission twice, and the form's own id makes that one request.
    const given = { id: view.id, name: readFormField(view, "name"), text: readFormField(view, "burns") };
    const read = readForm(services, readVehicle(view.private_metadata), given);
    if (typeof read === "string") return ack({ response_action: "errors", errors: { burns: read } });
    await ack();
    const request = { ...read.request, source: "from a form in Slack" };
    const said = await receivePlannedBurn(services, read.vehicle, request, body.user.id).then(
      describeReceipt,
      (error: unknown) => {
        services.log.error({ err: error }, "a planned burn could not be stored");
        return `That could not be stored. If no card comes, enter it again:\n${given.text}`;
      },
    );
    await replyPrivately(client, { user: body.user.id, channel: services.fleet.channel }, messageOf([said]));
  });
}
