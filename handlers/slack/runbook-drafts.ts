import type { App, BlockButtonAction } from "@slack/bolt";
import type { WebClient } from "@slack/web-api";
import { stringify } from "yaml";
import { isUnknownAlert } from "../../agent/facts/event.ts";
import { Conversation } from "../../agent/model/conversation.ts";
import { draftRunbook, type WorkDone, wordManualSteps } from "../../agent/runbook-draft.ts";
import { isListed } from "../../policy/fleet/fleet.ts";
import { stepsOf, undoOf } from "../../policy/procedure/sequence.ts";
import type { StoredEvent } from "../ports/logs.ts";
import type { Services } from "../ports/services.ts";
import { type DecisionServices, loadIncidentContext } from "../submit.ts";
import { readTarget } from "../views/card/buttons.ts";
import { type Message, messageOf } from "../views/text.ts";
import { replayTransitions } from "../views/thread/thread.ts";
import type { Poster } from "./posting/poster.ts";
import { readThread } from "./posting/read-thread.ts";
import { replyPrivately } from "./private-replies.ts";

type DraftServices = DecisionServices & Pick<Services, "agent" | "posts" | "log">;

function findWorkDone(incident: WorkDone["incident"], events: StoredEvent[]): WorkDone {
  // An incident keeps only its latest action, so each earlier one is taken as it last stood.
  const sequences = new Map(
    replayTransitions(events).flatMap(({ after: { sequence } }) =>
      sequence ? [[sequence.commands[0]?.id, sequence]] : [],
    ),
  );
  const commands = [...sequences.values()].flatMap((sequence) =>
    stepsOf(sequence).filter((command) => command.status === "done" && !undoOf(sequence, command)),
  );
  const closing = events.findLast((event) => event.type === "Closed");
  const resolved = incident.declined?.resolved ? incident.declined.reason : undefined;
  const approvers = Math.max(1, ...[...sequences.values()].map(({ approvedBy }) => approvedBy.length));
  return { incident, commands, approvers, note: closing?.by ? closing.note : resolved };
}

function writeHeader(incidentId: string, isModelWorded: boolean): string {
  const lines = [
    `A draft from what was done in ${incidentId}. It does nothing until it is in the fleet's runbooks folder.`,
    "Check each step and their order, and give the file a name of its own.",
    ...(isModelWorded ? ["A model worded the by_hand steps from the thread. Nothing has checked them."] : []),
  ];
  return lines.map((line) => `# ${line}\n`).join("");
}

/** Puts a draft in the incident's thread. Resolves to what to tell the asker if there is none. */
export async function shareRunbookDraft(
  services: DraftServices,
  { client, poster }: { client: WebClient; poster: Poster },
  incidentId: string,
  user: string,
): Promise<Message | undefined> {
  if (!isListed(services.fleet, user))
    return messageOf(["Only the people listed in the fleet can ask for a draft."]);
  const [context, card] = [
    await loadIncidentContext(services, incidentId),
    await services.posts.get(incidentId),
  ];
  const { incident, vehicle } = context ?? {};
  if (!card?.ts || !vehicle || incident?.kind !== "anomaly" || !isUnknownAlert(incident))
    return messageOf([
      "A runbook is drafted only for a vehicle of the fleet, and an alert that no runbook knows.",
    ]);
  if (incident.closedAt === undefined)
    return messageOf(["Resolve the incident first, and say what was done."]);
  const work = findWorkDone(incident, await services.logs.eventsOf(incidentId));
  if (work.commands.length === 0 && !work.note)
    return messageOf(["There is nothing to draft from: no command worked, and nobody said what was done."]);

  const key = `${incidentId}/runbook`;
  if ((await services.posts.get(key))?.ts) return messageOf(["The draft is already in this thread."]);
  const thread = { channel: card.channel, ts: card.ts };
  await poster.share(key, thread, async () => {
    const { agent } = services;
    const manualSteps = agent
      ? await wordManualSteps(new Conversation(agent), work.note, await readThread(services, client, thread))
      : [];
    const contents =
      writeHeader(incidentId, manualSteps.length > 0) +
      stringify(draftRunbook(work, vehicle.name, manualSteps));
    return [{ ending: "yaml", title: "Draft runbook, to review and commit", contents }];
  });
  return undefined;
}

export function listenToRunbookDrafts(app: App, services: DraftServices, poster: Poster): void {
  app.action<BlockButtonAction>("draft_runbook", async ({ ack, action, body, client }) => {
    await ack();
    const user = body.user.id;
    const problem = await shareRunbookDraft(
      services,
      { client, poster },
      readTarget(action.value).incidentId,
      user,
    );
    const channel = body.channel?.id ?? services.fleet.channel;
    if (problem) await replyPrivately(client, { user, channel, threadTs: body.container.thread_ts }, problem);
  });
}
