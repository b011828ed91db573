import type { KnownBlock } from "@slack/types";
import { HOUR, type Instant, SECOND } from "../../../physics/time.ts";
import { formatUtc } from "../../../policy/figures.ts";
import type { IncidentContext } from "../../../policy/incident/context.ts";
import {
  footnote,
  type Message,
  markup,
  paragraph,
  people,
  plain,
  type TextPart,
  toMarkup,
} from "../text.ts";
import { describeAnomaly } from "./anomaly-facts.ts";
import { addBurnChange } from "./burn-change.ts";
import { describeConjunction } from "./conjunction-facts.ts";
import type { CardFacts } from "./parts.ts";
import { describePlannedBurn } from "./planned-burn-facts.ts";
import { addProviderScreening } from "./provider-screening.ts";
import { describeStatus } from "./status.ts";

/** Each kind of incident supplies its own facts. The compiler asks for a case for a new one. */
function factsOf(context: IncidentContext): CardFacts {
  const { incident } = context;
  switch (incident.kind) {
    case "anomaly":
      return describeAnomaly(context, incident.fault);
    case "conjunction":
      return addBurnChange(context, describeConjunction(context, incident.approach));
    case "planned_burn":
      return describePlannedBurn(context, incident.plannedBurn);
  }
}

/** UTC is written out, because Slack's date token shows the device's time and never its zone. */
function deadlineLine(decideBy: Instant, now: Instant): string {
  const format = decideBy - now > 12 * HOUR ? "{date_short_pretty} {time}" : "{time}";
  const local = `<!date^${Math.floor(decideBy / SECOND)}^${format}|${formatUtc(decideBy, decideBy)}>`;
  return `*Decide by ${formatUtc(decideBy, now)}* (${local} your time)`;
}

/** An incident's card as it should look now. The decision and its deadline come first. */
export function renderCard(context: IncidentContext): Message {
  const { incident, now } = context;
  const stance = addProviderScreening(context, describeStatus(context));
  const facts = factsOf(context);
  const calling =
    incident.escalation || (incident.sequence?.approvedBy.length === 0 && !incident.sequence.stopped);
  const mentions: TextPart[] = calling && incident.closedAt === undefined ? people(incident.paged, " ") : [];
  const onIt: TextPart[] =
    incident.onIt && now < incident.onIt.until ? [{ user: incident.onIt.by }, " is on it."] : [];
  const lead = [
    (stance.decideBy === undefined ? "" : deadlineLine(stance.decideBy, now)) + toMarkup(stance.lead, "*"),
    toMarkup(onIt.length > 0 ? onIt : mentions),
  ];
  const locked = incident.closedAt === undefined && incident.locked;
  const remarks = [...facts.remarks, ...(stance.remarks ?? [])];

  const blocks: KnownBlock[] = [
    {
      type: "header",
      text: plain(`${stance.icon ?? facts.icon} ${incident.vehicle}: ${stance.headline}`, 150),
    },
    { type: "section", text: markup(lead.filter(Boolean).join("\n")) },
    ...(locked
      ? [paragraph(`🔒 Commanding is locked: ${locked}. Nothing can be approved, and only undos are sent.`)]
      : []),
    ...facts.blocks,
    ...(remarks.length > 0 ? [paragraph(remarks.join("\n"))] : []),
    ...(stance.buttons ?? []),
    ...facts.buttons,
    ...(stance.footnote ? [footnote(stance.footnote)] : []),
    footnote(`${incident.id} · ${facts.source}`),
  ];
  const push = `${incident.vehicle}: ${stance.push ?? stance.headline}. ${locked ? "Commanding is locked. " : ""}${facts.push}`;
  return { text: toMarkup([push, ...(mentions.length > 0 ? [" ", ...mentions] : [])]), blocks };
}
