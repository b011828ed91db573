import { magnitude } from "../../../physics/orbit/vector.ts";
import { type Instant, SECOND } from "../../../physics/time.ts";
import { formatSpeed, formatUtc, formatUtcSeconds } from "../../../policy/figures.ts";
import type { EventOf } from "../../../policy/incident/events.ts";
import type { Incident } from "../../../policy/incident/incident.ts";
import { type Command, expectedAt, mayBeOnBoard } from "../../../policy/procedure/sequence.ts";
import { burnOf } from "../../../policy/procedure/steps.ts";
import { notAfterPhrase, stepButtons, stepName } from "../card/step.ts";
import { burnPhrase, flownPhrase } from "../phrases.ts";
import { capitalise, type TextPart } from "../text.ts";
import { QUESTION_REPLIES } from "./question-replies.ts";
import {
  by,
  byOrOverHttp,
  type ReplyTable,
  say,
  silent,
  type ThreadReply,
  type Transition,
} from "./reply.ts";

const commandIn = ({ sequence }: Incident, commandId: string): Command | undefined =>
  sequence?.commands.find(({ id }) => id === commandId);

/** A reply that asks for something carries the buttons that answer it. */
const asking = ({ id }: Command, text: string): ThreadReply => ({
  parts: [text],
  buttons(incident) {
    const command = commandIn(incident, id);
    return command && incident.sequence ? stepButtons(incident.id, command, incident.sequence) : [];
  },
});

/** A ground link that answers within this long of the intent to send has dated the sending. */
const PROMPT_ANSWER = 30 * SECOND;

/** Word of a sending can come long after it, and then only bounds its time. */
function sentPhrase(before: Command | undefined, { at, by }: EventOf<"CommandMoved">): string {
  const from: Instant = before?.intendedAt ?? at;
  const ownWord = by !== undefined && before?.status === "intended" && before.claimedBy === by;
  return ownWord || at - from <= PROMPT_ANSWER
    ? `at ${formatUtcSeconds(at, at)}`
    : `at an unknown time between ${formatUtcSeconds(from, at)} and ${formatUtcSeconds(at, at)}`;
}

function commandMoved({
  event,
  before,
  after,
}: Transition<EventOf<"CommandMoved">>): ThreadReply | undefined {
  const command = commandIn(after, event.commandId);
  if (!command) return undefined;
  const name = stepName(command);
  const time = formatUtcSeconds(event.at, event.at);
  const because = event.reason ? ` (${event.reason})` : "";
  const word: TextPart[] = event.by ? [", confirmed", ...by(event.by)] : [];
  switch (event.status) {
    case "waiting":
      return undefined;
    case "offered":
      return asking(
        command,
        `somebody must send ${name} by hand${because}. ${notAfterPhrase(command, event.at)}`,
      );
    case "intended":
      return event.by ? say({ user: event.by }, ` is sending ${name}.`) : undefined;
    case "sent": {
      const tag =
        command.executeAt === undefined
          ? ""
          : `, time-tagged for ${formatUtcSeconds(command.executeAt, event.at)}`;
      return say(
        { bold: `${capitalise(name)} commanded` },
        ...by(event.by),
        ` ${sentPhrase(commandIn(before, event.commandId), event)}${tag}.`,
      );
    }
    case "unknown":
      return asking(
        command,
        `It is not known whether ${name} was sent${because}. ${command.undoes ? "" : "It will not be sent again. "}Check the ground system.`,
      );
    case "done":
      return burnOf(command)
        ? undefined
        : say({ bold: capitalise(command.evidence.says) }, ` at ${time}${because}`, ...word, ".");
    case "not_sent":
      return say(`${capitalise(name)} was not sent${because}`, ...word, ".");
    case "failed":
      return say(`${capitalise(name)} did not work${because}`, ...word, ".");
  }
}

function commandOverdue({ event, after }: Transition<EventOf<"CommandOverdue">>): ThreadReply | undefined {
  const command = commandIn(after, event.commandId);
  if (!command || !after.sequence) return undefined;
  const name = stepName(command);
  if (command.status === "offered")
    return asking(command, `nobody has taken ${name} yet. ${notAfterPhrase(command, event.at)}`);
  if (command.status === "intended") return asking(command, `there is still no word that ${name} was sent.`);
  if (command.passes && burnOf(command) && !command.loaded && !after.sequence.manual) {
    const several = after.sequence.commands.filter((one) => burnOf(one) && one.status === "sent").length > 1;
    const what = several ? "every burn that was sent" : `the ${name}`;
    return event.page && asking(command, `telemetry does not show that ${what} is loaded on board.`);
  }
  const due = `“${command.evidence.says}” was due at ${formatUtc(expectedAt(command, after.sequence.proposal), event.at)}`;
  return asking(
    command,
    after.sequence.manual
      ? `${due}. Check telemetry and confirm it.`
      : `overdue: ${due}, and telemetry does not show it.`,
  );
}

function burnMismatched({ event, after }: Transition<EventOf<"BurnMismatched">>): ThreadReply | undefined {
  const command = commandIn(after, event.commandId);
  const burn = command && burnOf(command);
  if (!burn) return undefined;
  const { reported, at } = event;
  const counted =
    event.endedAt === undefined ? "" : " It is now counted against the budget as a burn of its own.";
  return asking(
    command,
    `the last burn in telemetry, ${formatSpeed(reported.deltaVMps)} at ${formatUtcSeconds(reported.startAt, at)}, does not fit the ${formatSpeed(magnitude(burn.deltaVMps))} commanded for ${formatUtcSeconds(burn.startAt, at)}.${counted} Check the vehicle's history, and say whether the commanded burn was flown.`,
  );
}

function burnFlown({ event, after }: Transition<EventOf<"BurnFlown">>): ThreadReply {
  if (event.burn.isDrag) {
    const unseen = event.unseen
      ? " That is as commanded: telemetry did not show the attitude during it."
      : "";
    return say(
      { bold: "Drag spell flown" },
      `: ${burnPhrase(event.burn, event.at)}. It cost no delta-v.${unseen}`,
    );
  }
  const command = after.sequence?.commands.find(
    (one) => burnOf(one) && one.id === (event.commandId ?? one.id),
  );
  const commanded = command && !after.sequence?.stopped ? burnOf(command) : undefined;
  return say(
    { bold: capitalise(command?.evidence.says ?? "burn flown") },
    `: ${flownPhrase([event.burn], commanded ? [commanded] : [], event.at)}`,
    ...(event.by ? [", confirmed", ...by(event.by)] : []),
    event.unseen
      ? ". That is as commanded, not as measured: it is no longer on board, and telemetry shows only a later burn."
      : ".",
  );
}

function stopped({ event, before }: Transition<EventOf<"Stopped">>): ThreadReply {
  const verb = { aborted: "Aborted", lapsed: "The approval has lapsed", failed: "Stopped" }[event.cause];
  const who = event.cause === "aborted" ? byOrOverHttp(event.by) : [];
  const taken = before.sequence?.commands.find(({ status, claimedBy }) => status === "intended" && claimedBy);
  const hold = taken ? ` Do not send ${stepName(taken)}.` : "";
  const armed =
    event.undos.length > 0
      ? `Still armed until ${[...new Set(event.undos.map(({ evidence }) => `“${evidence.says}”`))].join(" and ")}.`
      : before.sequence?.commands.some(mayBeOnBoard)
        ? "What was sent has no undo."
        : "Nothing was sent.";
  return {
    parts: [{ bold: verb }, ...who, `: ${event.reason}.${hold} ${armed}`],
    broadcast: event.cause === "lapsed",
  };
}

function commandHeld({ event, after }: Transition<EventOf<"CommandHeld">>): ThreadReply | undefined {
  const command = commandIn(after, event.commandId);
  const last =
    command?.notAfter === undefined
      ? ""
      : ` It must leave by ${formatUtcSeconds(command.notAfter, event.at)}.`;
  return (
    command && say(`${stepName(command)} has not left the ground system, because ${event.reason}.${last}`)
  );
}

const lockChanged = ({ event: { reason } }: Transition<EventOf<"LockChanged">>): ThreadReply =>
  reason
    ? say(
        { bold: "Commanding is locked" },
        `: ${reason}. Nothing can be approved, and nothing but an undo may be sent.`,
      )
    : say({ bold: "Commanding is unlocked" }, ".");

export const COMMAND_REPLIES = {
  ...QUESTION_REPLIES,
  CommandHeld: commandHeld,
  CommandFaulted: ({ event }) =>
    say(`The ground system reports that the burn failed (${event.reason}). It may be on board all the same.`),
  LockChanged: lockChanged,
  Restored: silent,
  ClockCorrected: ({ before }) =>
    before.closedAt === undefined
      ? say("Gonogo's clock was ahead and has gone back, so the options and deadlines are worked out again.")
      : say({ bold: "Open again" }, ": Gonogo's clock was ahead, and closest approach is still to come."),
  CommandMoved: commandMoved,
  CommandOverdue: commandOverdue,
  BurnMismatched: burnMismatched,
  CommandLoaded: ({ event, after }) => {
    const command = commandIn(after, event.commandId);
    return (
      command &&
      say(
        { bold: "Loaded on board" },
        `: telemetry shows the ${stepName(command)} command at ${formatUtc(event.at, event.at)}.`,
      )
    );
  },
  Stopped: stopped,
  AbortWindowClosed: silent,
  BurnFlown: burnFlown,
  Ended: ({ after }) =>
    after.sequence?.commands.some(({ undoes }) => undoes) ? say("Nothing is armed any more.") : undefined,
} satisfies Partial<ReplyTable>;
