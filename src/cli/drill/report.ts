import { type Instant, MINUTE } from "../../../physics/time.ts";
import type { Fleet } from "../../../policy/fleet/fleet.ts";
import type { DrillReport } from "../../sandbox/drill.ts";
import { table } from "../table.ts";

/** A drill for a terminal: its decisions, its commands, and then each thread, with people by name. */
export function drillText(
  { startedAt, decisions, commands, messages }: DrillReport,
  people: Fleet["people"],
): string {
  const t = (at: Instant | undefined) =>
    at === undefined ? "" : `T+${((at - startedAt) / MINUTE).toFixed(1)}`;
  const named = (text: string) =>
    text.replace(/<@(\w+)>/g, (_, id) => `@${people.find((person) => person.id === id)?.name ?? id}`);
  const threads = messages
    .filter(({ inThread }) => !inThread)
    .map((top) => {
      const replies = messages
        .filter(({ inThread, thread }) => inThread && thread === top.thread)
        .flatMap(({ at, text }) =>
          named(text)
            .split("\n")
            .map((line, index) => [index === 0 ? t(at) : "", line]),
        );
      const heading = `Posted at ${t(top.at)}, and now reads: ${named(top.text)}`;
      return replies.length > 0 ? `${heading}\n${table(["At", "In its thread"], replies)}` : heading;
    });
  return [
    decisions.length > 0
      ? table(
          ["At", "Decision", "Tier", "Must start by", "Incident"],
          decisions.map((one) => [t(one.at), one.action, one.tier, t(one.deadline), one.incidentId]),
        )
      : "Nothing was proposed.",
    commands.length > 0
      ? table(
          ["At", "Command"],
          commands.map((one) => [t(one.sentAt), one.step]),
        )
      : "No command was sent.",
    ...(threads.length > 0 ? threads : ["Nothing was posted in Slack."]),
  ].join("\n\n");
}
