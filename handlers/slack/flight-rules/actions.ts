import type { App, BlockButtonAction } from "@slack/bolt";
import type { ModalView } from "@slack/types";
import type { WebClient } from "@slack/web-api";
import { vehicleNamed } from "../../../policy/fleet/fleet.ts";
import type { Vehicle } from "../../../policy/fleet/vehicle.ts";
import { recordingsOf } from "../../../policy/flight-rules/checks.ts";
import type { RuleInput } from "../../../policy/flight-rules/decide.ts";
import { findRuleObstacle } from "../../../policy/flight-rules/effects.ts";
import { type CheckedRule, checkSchema, fieldsOf } from "../../../policy/flight-rules/rule.ts";
import type { Recording } from "../../../policy/flight-rules/simulation.ts";
import { REPLAY_H, readRecordingFromTelemetry, replaySpan, submitRule } from "../../flight-rules.ts";
import type { Services } from "../../ports/services.ts";
import { type RuleButtonId, type RuleTarget, readRuleTarget } from "../../views/flight-rules/card.ts";
import {
  draftForm,
  type FormChoice,
  type RuleFormId,
  type RuleSuggestion,
  rejectionForm,
  ruleNote,
  suggestion,
} from "../../views/flight-rules/form.ts";
import { messageOf } from "../../views/text.ts";
import { readFormField, refusalMessage, replyPrivately } from "../private-replies.ts";

type Needs = Pick<Services, "now" | "fleet" | "telemetryOf" | "logs" | "rules" | "log" | "ruleSuggestions">;

/** Somebody's click or form, and what it is about. */
interface Call {
  services: Needs;
  client: WebClient;
  user: string;
  target: RuleTarget;
}

/** The card confirms a request that counts. Any other gets a private answer. */
async function submitAndReply(
  { services, client, user, target }: Call,
  input: () => RuleInput | Promise<RuleInput>,
): Promise<void> {
  const problem = await (async () => submitRule(services, target.vehicle, await input()))().then(
    ({ refusal }) => refusal && refusalMessage(refusal),
    (error: unknown) => {
      services.log.error({ err: error, ...target }, "a request about a rule failed");
      return messageOf(["That failed, so nothing has changed. Try again."]);
    },
  );
  if (problem) await replyPrivately(client, { user, channel: services.fleet.channel }, problem);
}

/** What a draft can be tried on, the likeliest first. */
function anomalies(
  services: Needs,
  vehicle: Vehicle,
  { incidentId }: RuleTarget,
): (FormChoice & { load(checked: CheckedRule): Promise<Recording> })[] {
  const { fleet, logs } = services;
  const kept = recordingsOf(fleet, vehicle, "anomaly").map((recording) => ({
    value: recording.name.slice(-150),
    label: recording.name,
    load: async () => recording,
  }));
  if (!services.telemetryOf(vehicle)) return kept;
  const live = {
    value: "link",
    label: incidentId ? `The telemetry of ${incidentId}` : `The last ${REPLAY_H} hours of telemetry`,
    async load(checked: CheckedRule) {
      const found = incidentId === undefined ? undefined : await logs.find(incidentId);
      return readRecordingFromTelemetry(
        services,
        vehicle,
        checked,
        replaySpan(services.now(), found?.incident),
      );
    },
  };
  return incidentId ? [live, ...kept] : [...kept, live];
}

async function loadFormValues(
  services: Needs,
  { vehicle, ruleId, suggestionId }: RuleTarget,
): Promise<RuleSuggestion> {
  if (suggestionId) return suggestion.parse((await services.ruleSuggestions.find(suggestionId)) ?? {});
  return (await services.rules.load(vehicle)).entries.find(({ id }) => id === ruleId)?.checked?.rule ?? {};
}

async function buildForm({ services, target }: Call): Promise<ModalView> {
  const vehicle = vehicleNamed(services.fleet, target.vehicle);
  if (!vehicle) return ruleNote(`${target.vehicle} is not in the fleet.`);
  const obstacle = findRuleObstacle(vehicle);
  if (obstacle) return ruleNote(obstacle);
  const choices = anomalies(services, vehicle, target);
  if (choices.length === 0)
    return ruleNote(
      "There is no anomaly to try a rule on. Put one, as CSV, in the fleet's telemetry folder.",
    );
  return draftForm(vehicle, target, await loadFormValues(services, target), choices);
}

const submitOnPress = (type: "approve" | "publish" | "retire") => (call: Call) =>
  submitAndReply(call, () => ({ type, by: call.user, ruleId: call.target.ruleId ?? "" }));

const BUTTONS: Record<RuleButtonId, (call: Call, triggerId: string) => Promise<unknown>> = {
  rule_approve: submitOnPress("approve"),
  rule_publish: submitOnPress("publish"),
  rule_retire: submitOnPress("retire"),
  rule_reject: ({ client, target }, trigger_id) =>
    client.views.open({ trigger_id, view: rejectionForm(target) }),
  // A trigger lasts three seconds, so the modal opens before the store is asked.
  async rule_write(call, trigger_id) {
    const { view } = await call.client.views.open({ trigger_id, view: ruleNote("One moment…") });
    if (view?.id) await call.client.views.update({ view_id: view.id, view: await buildForm(call) });
  },
};

type Entered = (id: string) => string;

/** A value as typed. A comma before exactly three digits could mean two things, so it is refused. */
function typedValue(typed: string, unit = ""): number | boolean | undefined {
  const text = typed.toLowerCase().endsWith(unit.toLowerCase())
    ? typed.slice(0, typed.length - unit.length).trim()
    : typed;
  if (/^(true|false)$/i.test(text)) return text.toLowerCase() === "true";
  const number = /^[+-]?\d*(\.|,(?!\d{3}\b))?\d+(e[+-]?\d+)?(?= ?%?$)/i.exec(text)?.[0];
  return number === undefined ? undefined : Number(number.replace(",", "."));
}

/** Each form gives a request, or what is wrong with its fields. */
type Form = (call: Call, entered: Entered) => (() => RuleInput | Promise<RuleInput>) | Record<string, string>;

function submitDraft({ services, user, target }: Call, entered: Entered): ReturnType<Form> {
  const vehicle = vehicleNamed(services.fleet, target.vehicle);
  const anomaly =
    vehicle && anomalies(services, vehicle, target).find(({ value }) => value === entered("anomaly"));
  if (!vehicle || !anomaly) return { anomaly: "That is no longer in the fleet." };
  const value = typedValue(entered("value"), fieldsOf(vehicle).get(entered("field"))?.unit);
  if (value === undefined) return { value: "Enter a plain number such as 21.5, or true or false." };
  const draft = {
    name: entered("name"),
    condition: { field: entered("field"), operator: entered("operator"), value },
    action: entered("action"),
    requires_human_go: true,
    rationale: entered("rationale"),
  };
  const checked = checkSchema(vehicle, draft);
  if ("reason" in checked) return { value: checked.reason };
  const origin = { by: user, model: target.model, fromIncident: target.incidentId };
  return async () => ({ type: "draft", draft, origin, anomaly: await anomaly.load(checked) });
}

const FORMS: Record<RuleFormId, Form> = {
  rule_draft: submitDraft,
  rule_rejection:
    ({ user, target }, entered) =>
    () => ({ type: "reject", by: user, ruleId: target.ruleId ?? "", reason: entered("reason") }),
};

/** The buttons on a rule's card, and the forms that they open. */
export function listenToRules(app: App, services: Needs): void {
  for (const [actionId, listener] of Object.entries(BUTTONS)) {
    app.action<BlockButtonAction>(actionId, async ({ ack, action, body, client }) => {
      await ack();
      await listener(
        { services, client, user: body.user.id, target: readRuleTarget(action.value) },
        body.trigger_id,
      );
    });
  }
  for (const [callbackId, form] of Object.entries(FORMS)) {
    app.view(callbackId, async ({ ack, view, body, client }) => {
      const call = { services, client, user: body.user.id, target: readRuleTarget(view.private_metadata) };
      const result = form(call, (id) => readFormField(view, id));
      if (typeof result !== "function") return ack({ response_action: "errors", errors: result });
      await ack();
      await submitAndReply(call, result);
    });
  }
}
