import type { App, BlockButtonAction } from "@slack/bolt";
import type { ModalView } from "@slack/types";
import type { WebClient } from "@slack/web-api";
import { NOT_APPROVER } from "../../policy/engine/decide.ts";
import { isApprover } from "../../policy/fleet/fleet.ts";
import type { PersonRequest } from "../../policy/incident/inputs.ts";
import type { Services } from "../ports/services.ts";
import { type DecisionServices, loadIncidentContext, submitToIncident } from "../submit.ts";
import { type ButtonId, type ButtonTarget, readTarget } from "../views/card/buttons.ts";
import { renderCard } from "../views/card/card.ts";
import {
  burnFlownModal,
  optionsModal,
  rejectModal,
  resolveModal,
  waitingModal,
  waiverModal,
} from "../views/card/modals.ts";
import { stepMessage } from "../views/card/step.ts";
import { messageOf } from "../views/text.ts";
import { type Asker, refusalMessage, replyPrivately, submitRequest } from "./private-replies.ts";

type Needs = DecisionServices & Pick<Services, "log">;

interface Click extends Asker {
  services: Needs;
  client: WebClient;
  target: ButtonTarget;
  triggerId: string;
  /** Neither the card nor the end of its thread is in view, so nothing would show that the tap counted. */
  apart: boolean;
}

type Listener = (click: Click) => Promise<unknown>;

const submitOnPress =
  (request: (by: string, target: ButtonTarget) => PersonRequest): Listener =>
  async ({ services, client, target, apart, ...asker }) => {
    const input = { ...request(asker.user, target), incidentId: target.incidentId };
    if ((await submitRequest(services, client, asker, input)) && apart)
      await replyPrivately(client, asker, messageOf(["Recorded."]));
  };

/** A form that is asked for under Other options takes that modal's place. */
const openForm =
  (formFor: (target: ButtonTarget, channel: string) => ModalView): Listener =>
  ({ client, target, triggerId, channel, viewId }) => {
    const view = formFor(target, channel);
    return viewId
      ? client.views.update({ view_id: viewId, view })
      : client.views.open({ trigger_id: triggerId, view });
  };

/** A trigger lasts three seconds, so the modal opens before the store is asked. */
const showOptions: Listener = async ({ services, client, target, triggerId, channel, user }) => {
  const { view } = await client.views.open({ trigger_id: triggerId, view: waitingModal() });
  const context = await loadIncidentContext(services, target.incidentId);
  if (view?.id && context)
    await client.views.update({ view_id: view.id, view: optionsModal(context, channel) });
  await submitToIncident(services, { type: "viewOptions", by: user, incidentId: target.incidentId });
};

const takeStep: Listener = async ({ services, client, target: { incidentId, commandId }, ...asker }) => {
  if (
    !(await submitRequest(services, client, asker, { type: "claim", by: asker.user, incidentId, commandId }))
  )
    return;
  const context = await loadIncidentContext(services, incidentId);
  const command = context?.incident.sequence?.commands.find(({ id }) => id === commandId);
  if (context && command) await replyPrivately(client, asker, stepMessage(context, command));
};

/** The card may be screens away on a phone, so whoever takes up a recommendation is handed a copy of it. */
const adopt: Listener = async ({ services, client, target: { incidentId, request }, ...asker }) => {
  if (!(await submitRequest(services, client, asker, { type: "adopt", by: asker.user, incidentId, request })))
    return;
  const context = await loadIncidentContext(services, incidentId);
  if (context) await replyPrivately(client, asker, renderCard(context));
};

const LISTENERS: Record<ButtonId, Listener> = {
  approve: submitOnPress((by, { offer }) => ({ type: "approve", by, offer })),
  abort: submitOnPress((by) => ({ type: "stop", by, reason: "the Abort button was pressed" })),
  replace_rest: submitOnPress((by) => ({ type: "replaceRest", by })),
  on_it: submitOnPress((by) => ({ type: "acknowledge", by })),
  we_move: submitOnPress((by) => ({ type: "recordReply", by, reply: "we_move" })),
  they_move: submitOnPress((by) => ({ type: "recordReply", by, reply: "they_move" })),
  set_aside: submitOnPress((by, { warningId }) => ({ type: "setAside", by, warningId })),
  screening_clear: submitOnPress((by, { offer }) => ({ type: "recordScreeningClear", by, offer })),
  waive_screening: openForm(waiverModal),
  go_on: submitOnPress((by, { offer, step }) => ({ type: "answerStep", by, offer, step, holds: true })),
  check_fails: submitOnPress((by, { offer, step }) => ({
    type: "answerStep",
    by,
    offer,
    step,
    holds: false,
  })),
  sent: submitOnPress((by, { commandId }) => ({ type: "reportSending", by, commandId, sent: true })),
  not_sent: submitOnPress((by, { commandId }) => ({ type: "reportSending", by, commandId, sent: false })),
  worked: submitOnPress((by, { commandId }) => ({ type: "confirm", by, commandId, worked: true })),
  failed: submitOnPress((by, { commandId }) => ({ type: "confirm", by, commandId, worked: false })),
  reject: openForm(rejectModal),
  flown: openForm(burnFlownModal),
  resolve: openForm(resolveModal),
  accept: submitOnPress((by) => ({ type: "accept", by })),
  options: showOptions,
  claim: takeStep,
  adopt,
};

export function listenToButtons(app: App, services: Needs): void {
  for (const [actionId, listener] of Object.entries(LISTENERS)) {
    app.action<BlockButtonAction>(actionId, async ({ ack, action, body, client }) => {
      await ack();
      const { message_ts, thread_ts, is_ephemeral } = body.container;
      const asker = {
        user: body.user.id,
        channel: body.channel?.id ?? services.fleet.channel,
        threadTs: thread_ts === message_ts ? undefined : thread_ts,
        eitherPlace: body.message?.subtype === "thread_broadcast",
        viewId: body.view?.id,
      };
      if (!isApprover(services.fleet, asker.user))
        return replyPrivately(client, asker, refusalMessage(NOT_APPROVER));
      await listener({
        ...asker,
        services,
        client,
        target: readTarget(action.value),
        triggerId: body.trigger_id,
        apart: is_ephemeral || asker.eitherPlace || !!asker.viewId,
      });
    });
  }
}
