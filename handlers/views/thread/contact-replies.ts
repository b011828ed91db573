import type { Instant } from "../../../physics/time.ts";
import { formatUtc } from "../../../policy/figures.ts";
import type { EventOf } from "../../../policy/incident/events.ts";
import type { Incident } from "../../../policy/incident/incident.ts";
import { activeCommands, isUnsent } from "../../../policy/procedure/sequence.ts";
import { findContact } from "../../../policy/schedule/contacts.ts";
import { type ReplyTable, say, type ThreadReply, type Transition } from "./reply.ts";

/** When the next command will leave. */
function nextSendAt({ sequence }: Incident, now: Instant): Instant | undefined {
  const command = sequence && activeCommands(sequence).find(isUnsent);
  return command && findContact(sequence.proposal.plan, Math.max(now, command.sendAt));
}

function passesChanged({
  event,
  before,
  after,
}: Transition<EventOf<"PassesChanged">>): ThreadReply | undefined {
  const { bookBy, at, page } = event;
  if (bookBy !== undefined) {
    const what = after.sequence?.stopped ? "the commands that undo this" : "the rest of the commands";
    return (
      page &&
      say(`no booked contact can carry ${what}. Book one that begins before ${formatUtc(bookBy, at)}.`)
    );
  }
  const sendAt = nextSendAt(after, at);
  return sendAt === undefined || sendAt === nextSendAt(before, at)
    ? undefined
    : say(
        `The contacts have changed. The next command now goes at ${formatUtc(sendAt, at)}, and needs no new approval.`,
      );
}

function commandDeferred({ event, after }: Transition<EventOf<"CommandDeferred">>): ThreadReply {
  const { commandId, reason, sendAt, isLastPass, at } = event;
  const name = after.sequence?.commands.find(({ id }) => id === commandId)?.name;
  return say(
    { bold: "Pass missed" },
    `: the ${name} step did not leave (${reason ?? "no reason given"}). The approval stands, and it goes in the pass at ${formatUtc(sendAt, at)}.`,
    isLastPass ? " That is the last pass that can carry it." : "",
  );
}

export const CONTACT_REPLIES = {
  PassesChanged: passesChanged,
  CommandDeferred: commandDeferred,
  ContactNeeded: ({ event }) =>
    say(
      `no booked contact is early enough for a burn that reaches the target. Book one that begins by ${formatUtc(event.bookBy, event.at)}.`,
    ),
} satisfies Partial<ReplyTable>;
