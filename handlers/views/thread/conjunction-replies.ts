import { SECOND } from "../../../physics/time.ts";
import { approachOf, governingAssessment } from "../../../policy/conjunction/approach.ts";
import {
  type CdmAssessment,
  CLOCK_SKEW,
  isCalm,
  sameSeries,
  supersedes,
} from "../../../policy/conjunction/assessment.ts";
import { formatDistance, formatUtc } from "../../../policy/figures.ts";
import { describeComparison } from "../../../policy/fleet/ephemeris.ts";
import type { EventOf } from "../../../policy/incident/events.ts";
import { type Incident, liveSequence, openOffer } from "../../../policy/incident/incident.ts";
import { describeShortfall, isSpell } from "../card/manoeuvre-facts.ts";
import { seriesPhrase } from "../card/series-facts.ts";
import {
  LEVEL_ICON,
  manoeuvrePhrase,
  OPERATOR_REPLY,
  otherPhrase,
  pcPhrase,
  riskPhrase,
} from "../phrases.ts";
import { footnote } from "../text.ts";
import { by, type ReplyTable, say, silent, type ThreadReply, type Transition } from "./reply.ts";
import { describeMethod } from "./small-print.ts";

function whatChanged(old: CdmAssessment, now: CdmAssessment): string {
  const change = (name: string, from: string, to: string) =>
    from === to ? `${name} still ${to}` : `${name} ${from} → ${to}`;
  const figure = (one: CdmAssessment) => pcPhrase(one.risk.pc, one).slice("Pc ".length);
  const shiftS = Math.round((now.tca - old.tca) / SECOND);
  return [
    now.level === old.level
      ? `Still ${now.level}`
      : `${LEVEL_ICON[now.level]} Now ${now.level}, was ${old.level}`,
    change("Pc", figure(old), figure(now)),
    change("miss", formatDistance(old.risk.missM), formatDistance(now.risk.missM)),
    ...(shiftS === 0 ? [] : [`closest approach ${Math.abs(shiftS)} s ${shiftS > 0 ? "later" : "earlier"}`]),
  ].join("; ");
}

function whyNotCounted({
  event: { warning, predatesBurn },
  after,
}: Transition<EventOf<"CdmReceived">>): string {
  const ruling = governingAssessment(after);
  if (warning.whatIf) return "It screens a what-if, so it does not govern.";
  if (predatesBurn)
    return "It predates the burn, or does not show tracking from after it, so it does not count.";
  if (approachOf(after)?.warnings.some((other) => supersedes(other, warning)))
    return "A newer message has already replaced it.";
  if (warning.createdAt > warning.receivedAt + CLOCK_SKEW)
    return "It is dated in the future, so it cannot lower the risk.";
  if (warning.distrust) return `It cannot lower the risk, because ${warning.distrust}.`;
  if (ruling && !sameSeries(warning, ruling))
    return `It is another series (${seriesPhrase(warning)}), so ${ruling.messageId} (${seriesPhrase(ruling)}) still governs.`;
  return `${ruling?.messageId} from ${ruling?.originator} is no better, and still governs.`;
}

function warningReceived(turn: Transition<EventOf<"CdmReceived">>): ThreadReply | undefined {
  const { event, before, after } = turn;
  const { warning } = event;
  const [old, ruling] = [governingAssessment(before), governingAssessment(after)];
  if (!old || !ruling || !before.announced) return undefined;
  const source = `${warning.messageId} from ${warning.originator}`;
  if (ruling.id === old.id)
    return say(`${source}: ${riskPhrase(warning.risk, warning)}. ${whyNotCounted(turn)}`);
  if (approachOf(after)?.flown && !event.stale) {
    return say(
      { bold: "Miss distance checked (measured)" },
      `: ${riskPhrase(ruling.risk, ruling)}, ${ruling.level}, in ${source}.`,
    );
  }
  const instead =
    ruling.id === warning.id ? "" : ` ${ruling.messageId} from ${ruling.originator} now governs.`;
  const stale = event.stale ? " It may lack our last burn, which any plan allows for." : "";
  const renamed =
    ruling.other.id === old.other.id ? "" : ` ${otherPhrase(old)} is now listed as ${otherPhrase(ruling)}.`;
  return {
    parts: [`${source}.${instead}${renamed} ${whatChanged(old, ruling)}.${stale}`],
    blocks: [footnote(describeMethod(ruling))],
    broadcast: standsDown(turn),
  };
}

/** The first message has no reply of its own, since the card says the rest. */
function addComparison(turn: Transition<EventOf<"CdmReceived">>): ThreadReply | undefined {
  const { comparison, messageId, originator } = turn.event.warning;
  const reply = warningReceived(turn);
  if (!comparison) return reply;
  const sentence = ` ${describeComparison(comparison)}.`;
  if (reply) return { ...reply, parts: [...reply.parts, sentence] };
  return governingAssessment(turn.before) ? undefined : say(`${messageId} from ${originator}.${sentence}`);
}

function wasAlarming(incident: Incident): boolean {
  const warning = governingAssessment(incident);
  return !!warning?.notable && (!isCalm(warning) || !!warning.originatorSaysRed || !!liveSequence(incident));
}

/** The channel's last word must not be a page for a decision that is no longer needed. */
const standsDown = ({ before, after }: Transition): boolean =>
  (wasAlarming(before) && !governingAssessment(after)?.notable) || (!!before.escalation && !after.escalation);

function seriesRetired({ event, after }: Transition<EventOf<"SeriesRetired">>): ThreadReply | undefined {
  const last = approachOf(after)?.warnings.find(({ id }) => id === event.warningId);
  if (!last || !after.announced) return undefined;
  const series = `The ${last.level} series (${seriesPhrase(last)})`;
  return event.by
    ? say(`${series} was set aside`, ...by(event.by), ". Its next message makes it live again.")
    : say(
        `${series} is no longer live: it has been silent since ${formatUtc(last.createdAt)}, while another was renewed.`,
      );
}

function governingChanged(turn: Transition<EventOf<"GoverningCdmChanged">>): ThreadReply | undefined {
  const { event, before, after } = turn;
  const [old, ruling] = [governingAssessment(before), governingAssessment(after)];
  if (!old || !ruling || !after.announced) return undefined;
  if (approachOf(after)?.retiredIds?.includes(old.id) && ruling.id !== old.id) {
    const text = `${ruling.messageId} (${seriesPhrase(ruling)}) now governs. ${whatChanged(old, ruling)}.`;
    return { parts: [text], broadcast: standsDown(turn) };
  }
  return event.stale && after.offer?.status !== "authorised"
    ? say(
        "The vehicle has burned since these messages, so they predate the burn. Any plan allows for that. Ask for a new screening.",
      )
    : undefined;
}

function planned({
  event: { planning, page, at },
  before,
}: Transition<EventOf<"Planned">>): ThreadReply | undefined {
  const { cover, failures } = planning;
  const last = approachOf(before)?.planning;
  const { rest } = planning;
  if (rest?.fallsShort && page)
    return say(`${describeShortfall(rest, at)}. Stopping now would leave ${riskPhrase(rest.ifStopped)}.`);
  if (rest && !rest.fallsShort && last?.rest?.fallsShort)
    return say(
      `The ${isSpell(rest) ? "rest of the spell is" : "remaining burns are"} enough again: ${riskPhrase(rest.ifContinued)}.`,
    );
  if (cover && cover.incidentId !== last?.cover?.incidentId)
    return say(`The burn of ${cover.incidentId} clears this approach too: ${riskPhrase(cover.outcome)}.`);
  if (failures === 1) return say("The planner failed, and will try again. The bot's log has the error.");
  return last?.failures && !failures
    ? say("The planner works again, and the options are up to date.")
    : undefined;
}

function returnPlanned({ event: { outcome, at } }: Transition<EventOf<"ReturnPlanned">>): ThreadReply {
  if ("obstacle" in outcome)
    return say({ bold: "No return to the slot is proposed" }, `: ${outcome.obstacle}.`);
  const { incidentId, burns, aheadM } = outcome;
  const place = `${formatDistance(Math.abs(aheadM))} ${aheadM < 0 ? "behind" : "ahead of"} its slot`;
  return say(
    { bold: "Return to the slot" },
    `: ${manoeuvrePhrase(burns, at)} would stop the drift, ${place}. It needs a go of its own, in ${incidentId}.`,
  );
}

/** No burn is on offer, approved or flown. */
const isLeftAlone = (incident: Incident): boolean =>
  !openOffer(incident)?.proposal.plan && !liveSequence(incident) && !approachOf(incident)?.flown;

/** A card that goes up with a proposal or a refusal has its method in the reply about that. */
export function announceMethod({ after }: Transition): ThreadReply | undefined {
  const warning = governingAssessment(after);
  const isSaid = after.offer?.proposal.plan || after.offer?.verdict.tier === "refused";
  return warning && !isSaid ? say(describeMethod(warning)) : undefined;
}

export const CONJUNCTION_REPLIES = {
  ReturnPlanned: returnPlanned,
  OptionsOutdated: silent,
  OptionsViewed: silent,
  BurnRiskOutdated: silent,
  BurnRiskWeighed: ({ event: { redOutcome }, before }) =>
    redOutcome && before.announced && !approachOf(before)?.burnRisk?.redOutcome
      ? say(
          `A burn of ours that the message may lack could make this red: at worst ${riskPhrase(redOutcome)}.`,
        )
      : undefined,
  Planned: planned,
  CdmReceived: addComparison,
  GoverningCdmChanged: governingChanged,
  SeriesRetired: seriesRetired,
  CommitPointReached: ({ after }) =>
    after.announced && governingAssessment(after)?.level === "yellow" && isLeftAlone(after)
      ? say("Commit point: Pc is still yellow, so no burn is proposed.")
      : undefined,
  OperatorReplied: ({ event, after }) =>
    after.announced
      ? say(`${OPERATOR_REPLY[event.reply]}.`, ...(event.by ? [" Recorded", ...by(event.by), "."] : []))
      : undefined,
  MissPredicted: ({ event, after }) =>
    say(
      { bold: "Miss distance checked (predicted)" },
      `: ${riskPhrase(event.outcome, governingAssessment(after))}, from the burn as flown. ${event.page ? "That is still red. " : ""}Only new tracking can confirm it.`,
    ),
} satisfies Partial<ReplyTable>;
