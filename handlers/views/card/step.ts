import type { KnownBlock } from "@slack/types";
import { magnitude } from "../../../physics/orbit/vector.ts";
import type { Instant } from "../../../physics/time.ts";
import { formatUtc, formatUtcSeconds } from "../../../policy/figures.ts";
import type { IncidentContext } from "../../../policy/incident/context.ts";
import { acceptsConfirmation } from "../../../policy/procedure/by-hand.ts";
import { expectedSendAt } from "../../../policy/procedure/send-times.ts";
import {
  activeCommands,
  type Command,
  expectedAt,
  type Sequence,
} from "../../../policy/procedure/sequence.ts";
import { burnOf, describeCommand } from "../../../policy/procedure/steps.ts";
import { capitalise, defuseText, type Message, messageOf, type TextPart } from "../text.ts";
import { button, buttonRow } from "./buttons.ts";

// How one command looks: on the card, and to the person who sends it by hand.

/** The steps of a drag spell are named for their attitudes alone, such as `high`, which says little in a sentence. */
export function stepName({ name, spell, endsSpell }: Pick<Command, "name" | "spell" | "endsSpell">): string {
  return `${name.replaceAll("_", " ")}${spell || (endsSpell && name === "nominal") ? " drag" : ""}`;
}

export const notAfterPhrase = ({ notAfter }: Command, now: Instant): string =>
  notAfter === undefined ? "Send it now." : `Do not send after ${formatUtcSeconds(notAfter, now)}.`;

/** When the next step that is in hand will leave, if one has yet to. */
export function nextSendAt(sequence: Sequence, now: Instant): Instant | undefined {
  const next = activeCommands(sequence).find(({ status }) => status === "waiting");
  return next && expectedSendAt(sequence, next, now);
}

/** What a command needs a person for, as a headline. */
export function stepNeed(command: Command, { manual }: Sequence): string | undefined {
  const { status, chased, held } = command;
  const name = stepName(command);
  if (status === "offered") return `${name} must be sent by hand`;
  if (status === "unknown") return `check whether ${name} was sent`;
  if (held) return `${name} has not left the ground`;
  if (!chased) return undefined;
  return manual || command.mismatch ? `${name} needs confirming` : `${name} is overdue`;
}

function progress(command: Command, sequence: Sequence, now: Instant): TextPart[] {
  const { says } = command.evidence;
  if (command.held) return [`has not left, because ${command.held}`];
  switch (command.status) {
    case "waiting": {
      if (command.notAfter === undefined && !command.undoes)
        return [`to be sent: ${defuseText(describeCommand(command), 200)}`];
      const at = expectedSendAt(sequence, command, now);
      const how = sequence.manual ? "to be sent by hand" : "to be sent";
      return [at > now ? `${how} at ${formatUtc(at, now)}` : `next ${how}`];
    }
    case "offered":
      return [`somebody must send it. ${notAfterPhrase(command, now)}`];
    case "intended":
      return command.claimedBy ? [{ user: command.claimedBy }, " is sending it"] : ["being sent"];
    case "sent": {
      if (command.mismatch) return ["sent; the last burn in telemetry does not fit it"];
      if (command.evidence.kind === "time")
        return [`sent, to run at ${formatUtc(command.executeAt ?? now, now)}`];
      const due = `${command.chased ? "was" : "is"} due ${command.passes ? "in the pass at" : "at"}`;
      const at = formatUtc(expectedAt(command, sequence.proposal), now);
      const sign = command.evidence.kind === "burn" ? "its telemetry" : `“${says}”`;
      return [`${command.loaded ? "loaded on board" : "sent"}; ${sign} ${due} ${at}`];
    }
    case "unknown":
      return ["not known whether it was sent"];
    case "done":
      return [command.evidence.kind === "burn" ? "flown" : says];
    case "not_sent":
      return ["not sent"];
    case "failed":
      return ["did not work"];
  }
}

export function stepLine(command: Command, sequence: Sequence, now: Instant): TextPart[] {
  const mark = {
    done: "✓",
    waiting: "○",
    not_sent: "✗",
    failed: "✗",
    unknown: "?",
    offered: "▸",
    intended: "▸",
    sent: "▸",
  };
  return [`${mark[command.status]} ${capitalise(stepName(command))}: `, ...progress(command, sequence, now)];
}

/** What a person can do about a command now. */
export function stepButtons(incidentId: string, command: Command, sequence: Sequence): KnownBlock[] {
  const about = { incidentId, commandId: command.id };
  const { status, evidence, claimedBy, chased } = command;
  const name = stepName(command);
  const burn = burnOf(command);
  const wanted = !sequence.stopped || command.undoes !== undefined;
  if (status === "offered")
    return buttonRow(button("claim", `I'll send ${name}`, about, { style: "primary" }));
  if (status === "unknown" || (status === "intended" && claimedBy)) {
    return buttonRow(
      button("sent", `${capitalise(name)} was sent`, about),
      button("not_sent", `${capitalise(name)} was not sent`, about),
      status === "intended" && wanted && button("claim", `Show me ${name}`, about),
    );
  }
  if (!acceptsConfirmation(command, sequence)) return [];
  const sure = (text: string) => ({ confirm: { title: "Does telemetry show it?", text, yes: "Yes" } });
  return buttonRow(
    burn
      ? button("flown", "Burn flown…", {
          ...about,
          commandedMps: magnitude(burn.deltaVMps),
          reportedMps: command.mismatch?.deltaVMps,
        })
      : button(
          "worked",
          `Confirm: ${evidence.says}`,
          about,
          sure(`Confirm only what you have seen: ${evidence.says}.`),
        ),
    (chased || command.undoes !== undefined) &&
      button(
        "failed",
        burn ? "Did not fire" : "It did not work",
        about,
        sure(`The ${name} step did not work.`),
      ),
  );
}

/** The exact command, for the one person who has taken it. */
export function stepMessage({ incident, now }: IncidentContext, command: Command): Message {
  const about = { incidentId: incident.id, commandId: command.id };
  const text = [command.command, ...Object.entries(command.arguments).map((pair) => pair.join("="))].join(
    "\n  ",
  );
  const tag =
    command.executeAt === undefined ? "" : `, time-tagged for ${formatUtcSeconds(command.executeAt, now)}`;
  return messageOf(
    [`Send this to ${incident.vehicle}, once${tag}. `, { bold: notAfterPhrase(command, now) }],
    { type: "rich_text", elements: [{ type: "rich_text_preformatted", elements: [{ type: "text", text }] }] },
    ...buttonRow(
      button("sent", "I sent it", about, { style: "primary" }),
      button("not_sent", "I did not send it", about),
    ),
  );
}
