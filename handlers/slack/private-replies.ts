import type { ViewOutput } from "@slack/bolt";
import type { WebClient } from "@slack/web-api";
import type { Refusal } from "../../policy/incident/context.ts";
import type { IncidentInput } from "../../policy/incident/inputs.ts";
import type { Services } from "../ports/services.ts";
import { type DecisionServices, submitToIncident } from "../submit.ts";
import { modal } from "../views/forms.ts";
import { type Message, messageOf, people } from "../views/text.ts";

/** Who asked, and where they are looking. */
export interface Asker {
  user: string;
  channel: string;
  threadTs?: string;
  /** They tapped a reply that shows both in its thread and in the channel, and Slack does not say where. */
  eitherPlace?: boolean;
  /** The modal that they tapped in, which hides the channel. */
  viewId?: string;
}

/** A reply that only the asker sees. */
export async function replyPrivately(
  client: WebClient,
  { user, channel, threadTs, eitherPlace, viewId }: Asker,
  { text, blocks }: Message,
): Promise<void> {
  if (viewId) return void (await client.views.update({ view_id: viewId, view: modal("Gonogo", blocks) }));
  const message = { channel, user, text, blocks };
  if (threadTs) await client.chat.postEphemeral({ ...message, thread_ts: threadTs });
  if (!threadTs || eitherPlace) await client.chat.postEphemeral(message);
}

export function refusalMessage({ reason, by }: Refusal): Message {
  return messageOf(by ? [reason, ...(by.length > 0 ? [" by ", ...people(by)] : []), "."] : [reason]);
}

/** Submits a person's request. The card confirms one that counts; any other gets a private answer. */
export async function submitRequest(
  services: DecisionServices & Pick<Services, "log">,
  client: WebClient,
  asker: Asker,
  input: IncidentInput,
): Promise<boolean> {
  const problem = await submitToIncident(services, input).then(
    (refusal) => refusal && refusalMessage(refusal),
    (error: unknown) => {
      services.log.error({ err: error, incidentId: input.incidentId }, "a click could not be stored");
      return messageOf(["Your tap could not be stored, so it has not counted. Try again."]);
    },
  );
  if (problem) await replyPrivately(client, asker, problem);
  return !problem;
}

/** What somebody typed in a message or a command, without Slack's escapes. */
export const unescapeSlackText = (text: string): string =>
  text.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&").trim();

/** What was typed or chosen in one field of a form. */
export function readFormField({ state }: ViewOutput, id: string): string {
  const input = state.values[id]?.[id];
  return (input?.selected_option?.value ?? input?.value ?? "").trim();
}
