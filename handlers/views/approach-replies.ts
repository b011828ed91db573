import { SECOND } from "../../physics/time.ts";
import { distance } from "../../policy/figures.ts";
import type { EventOf } from "../../policy/incident/events.ts";
import { governing } from "../../policy/incident/incident.ts";
import { CLOCK_SKEW, supersedes, type Warning } from "../../policy/incident/warning.ts";
import { LEVEL_ICON, OPERATOR_REPLY, pcPhrase, riskPhrase } from "./phrases.ts";
import { by, type Reply, say, silent, type Turn, type Wordings } from "./wording.ts";

function whatChanged(old: Warning, now: Warning): string {
  const change = (name: string, from: string, to: string) =>
    from === to ? `${name} still ${to}` : `${name} ${from} → ${to}`;
  const figure = (one: Warning) => pcPhrase(one.risk.pc, one).slice("Pc ".length);
  const shiftS = Math.round((now.tca - old.tca) / SECOND);
  return [
    now.level === old.level
      ? `Still ${now.level}`
      : `${LEVEL_ICON[now.level]} Now ${now.level}, was ${old.level}`,
    change("Pc", figure(old), figure(now)),
    change("miss", distance(old.risk.missM), distance(now.risk.missM)),
    ...(shiftS === 0 ? [] : [`closest approach ${Math.abs(shiftS)} s ${shiftS > 0 ? "later" : "earlier"}`]),
  ].join("; ");
}

function whyNotCounted({
  event: { warning, predatesBurn },
  after,
}: Turn<EventOf<"WarningReceived">>): string {
  const ruling = governing(after);
  if (predatesBurn)
    return "It predates the burn, or does not show tracking from after it, so it does not count.";
  if (after.approach?.warnings.some((other) => supersedes(other, warning)))
    return "A newer message has already replaced it.";
  if (warning.createdAt > warning.receivedAt + CLOCK_SKEW)
    return "It is dated in the future, so it cannot lower the risk.";
  if (warning.distrust) return `It cannot lower the risk, because ${warning.distrust}.`;
  return `${ruling?.messageId} from ${ruling?.originator} is no better, and still governs.`;
}

function warningReceived(turn: Turn<EventOf<"WarningReceived">>): Reply | undefined {
  const { event, before, after } = turn;
  const { warning } = event;
  const [old, ruling] = [governing(before), governing(after)];
  if (!old || !ruling || !before.announced) return undefined;
  const source = `${warning.messageId} from ${warning.originator}`;
  if (ruling.id === old.id)
    return say(`${source}: ${riskPhrase(warning.risk, warning)}. ${whyNotCounted(turn)}`);
  if (after.approach?.flown && !event.stale) {
    return say(
      { bold: "Miss distance checked (measured)" },
      `: ${riskPhrase(ruling.risk, ruling)}, ${ruling.level}, in ${source}.`,
    );
  }
  const instead =
    ruling.id === warning.id ? "" : ` ${ruling.messageId} from ${ruling.originator} now governs.`;
  const stale = event.stale ? " It predates the burn, so it cannot justify another." : "";
  return {
    parts: [`${source}.${instead} ${whatChanged(old, ruling)}.${stale}`],
    // The channel's last word must not be a page for a decision that is no longer needed.
    broadcast: (old.notable && !ruling.notable) || (!!before.escalation && !after.escalation),
  };
}

function planned({ event: { planning }, before }: Turn<EventOf<"Planned">>): Reply | undefined {
  const { cover, failures } = planning;
  const last = before.approach?.planning;
  if (cover && cover.incidentId !== last?.cover?.incidentId)
    return say(`The burn of ${cover.incidentId} clears this approach too: ${riskPhrase(cover.outcome)}.`);
  if (failures === 1) return say("The planner failed, and will try again. The bot's log has the error.");
  return last?.failures && !failures
    ? say("The planner works again, and the options are up to date.")
    : undefined;
}

export const APPROACH_REPLIES = {
  BasisChanged: silent,
  OptionsViewed: silent,
  Planned: planned,
  WarningReceived: warningReceived,
  GoverningChanged: ({ event, after }) =>
    event.stale && after.announced && after.offer?.status !== "authorised"
      ? say("The vehicle has burned since these messages, so they predate the burn. Ask for a new screening.")
      : undefined,
  CommitPointReached: ({ after }) =>
    governing(after)?.level === "yellow"
      ? say("Commit point: Pc is still yellow, so no burn is proposed.")
      : undefined,
  OperatorReplied: ({ event }) =>
    say(`${OPERATOR_REPLY[event.reply]}.`, ...(event.by ? [" Recorded", ...by(event.by), "."] : [])),
  MissPredicted: ({ event, after }) =>
    say(
      { bold: "Miss distance checked (predicted)" },
      `: ${riskPhrase(event.outcome, governing(after))}, from the burn as flown. ${event.page ? "That is still red. " : ""}Only new tracking can confirm it.`,
    ),
} satisfies Partial<Wordings>;
