import type { ChangedChannel } from "../../../physics/telemetry/unusual.ts";
import type { Instant } from "../../../physics/time.ts";
import type { AlertLink } from "../../../policy/anomaly/fault.ts";
import { formatDuration, formatUtc } from "../../../policy/figures.ts";
import type { Channel } from "../../../policy/fleet/channels.ts";
import type { EventOf } from "../../../policy/incident/events.ts";
import type { Incident } from "../../../policy/incident/incident.ts";
import type { Command } from "../../../policy/procedure/sequence.ts";
import { describeCommand } from "../../../policy/procedure/steps.ts";
import { actionOutcome } from "../record/summary.ts";
import { capitalise, defuseText, firstFew, type Message, messageOf, type TextPart } from "../text.ts";

// The one reply that puts a fault's evidence in its thread.

export const SHOWN = 3;

export interface ChannelChanges {
  changed: (ChangedChannel & { channel: Channel })[];
  judged: number;
  /** Channels with too few samples, or whose samples did not come in time. */
  unjudged: number;
}

export interface SentCommand {
  incidentId: string;
  command: Command;
  at: Instant;
}

export interface EarlierIncident {
  incident: Incident;
  closing?: EventOf<"Closed">;
}

interface FaultEvidence {
  /** Why there is no chart, or what to bear in mind about it. */
  chartNote?: string;
  /** Absent without telemetry. */
  changes?: ChannelChanges;
  commands: SentCommand[];
  earlier: EarlierIncident[];
  links: AlertLink[];
  /** The next faults will not get their evidence unasked. */
  isLastOfFlood: boolean;
}

export const nameChannel = ({ says, unit }: Channel): string => `${capitalise(says)}${unit && ` (${unit})`}`;

/** Each link shows its host, because whoever wrote the alert chose where it leads. */
export const linkParts = (links: AlertLink[]): TextPart[] =>
  links.flatMap(({ label, url }, index) => [
    index > 0 ? " · " : "",
    { bold: label, url },
    ` (${new URL(url).host})`,
  ]);

const section = (title: string, lines: string[], none: string): TextPart[] => [
  "\n",
  { bold: title },
  lines.length > 0 ? lines.map((line) => `\n• ${line}`).join("") : `: ${none}`,
];

function describeChanges({ changed, judged, unjudged }: ChannelChanges, now: Instant): TextPart[] {
  const lines = changed
    .slice(0, SHOWN)
    .map(({ channel, from, says }) => `${nameChannel(channel)}, from ${formatUtc(from, now)}. ${says}`);
  const none = judged > 0 ? `none of the ${judged} compared.` : "unknown.";
  const left = `Not compared, for want of samples: ${unjudged} ${unjudged === 1 ? "channel" : "channels"}.`;
  if (judged + unjudged === 0) return [];
  return [...section("Other channels that changed", lines, none), unjudged > 0 ? `\n${left}` : ""];
}

function describeSent({ command, at, incidentId }: SentCommand, now: Instant): string {
  const outcome =
    command.status === "done" ? "confirmed" : command.status === "failed" ? "failed" : "not confirmed";
  return `${formatUtc(at, now)}: ${defuseText(describeCommand(command), 100)}, ${outcome} (${incidentId})`;
}

export function describeEarlier({ incident, closing }: EarlierIncident, now: Instant): string {
  const { id, openedAt, closedAt = now, sequence, declined } = incident;
  const refusal =
    declined &&
    `${declined.resolved ? "Resolved by hand" : "Turned down"}: “${defuseText(declined.reason, 150)}”.`;
  const note = closing?.note && defuseText(closing.note, 150);
  const cleared = closing?.cleared ? "It cleared." : "";
  const ending = note ? (closing.by ? `Resolved by hand: “${note}”.` : `${capitalise(note)}.`) : cleared;
  const story = [actionOutcome(sequence), refusal, ending].filter(Boolean).join(" ");
  return `${id}, ${formatUtc(openedAt, now)}, open for ${formatDuration(closedAt - openedAt)}. ${story}`;
}

export function evidenceMessage(evidence: FaultEvidence, now: Instant): Message {
  const { chartNote, changes, commands, earlier, links, isLastOfFlood } = evidence;
  const sent = firstFew(
    commands.map((one) => describeSent(one, now)),
    SHOWN,
  );
  const stories = earlier.map((one) => describeEarlier(one, now));
  return messageOf([
    { bold: "Evidence" },
    chartNote ? `\n${chartNote}` : "",
    ...(changes ? describeChanges(changes, now) : []),
    ...section("Commands in the last day", sent, "none through Gonogo."),
    ...section("Earlier incidents of this kind", stories, "none on this vehicle."),
    ...(links.length > 0 ? ["\n", ...linkParts(links)] : []),
    isLastOfFlood
      ? "\nMany faults are coming in. For the next one's evidence, tap “I'm on it” on its card."
      : "",
  ]);
}
