import type { Button, KnownBlock } from "@slack/types";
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
import { arrangeInRows, divideButtons, listButtons } from "./button-layout.ts";
import { describeConjunction } from "./conjunction-facts.ts";
import type { CardFacts, CardStatus } from "./parts.ts";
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
function deadlineLine({ decideBy, station }: CardStatus, now: Instant): string {
  if (decideBy === undefined) return "";
  const format = decideBy - now > 12 * HOUR ? "{date_short_pretty} {time}" : "{time}";
  const local = `<!date^${Math.floor(decideBy / SECOND)}^${format}|${formatUtc(decideBy, decideBy)}>`;
  const pass = station ? toMarkup([`, before the ${station} pass`]) : "";
  return `*Decide by ${formatUtc(decideBy, now)}* (${local} your time)${pass}`;
}

function describeCard(context: IncidentContext) {
  const status = addProviderScreening(context, describeStatus(context));
  const facts = factsOf(context);
  const buttons = listButtons([...(status.buttons ?? []), ...facts.buttons]);
  return { status, facts, ...divideButtons(context.incident.id, buttons) };
}

/** The buttons that the card has no room for. */
export const listOtherButtons = (context: IncidentContext): Button[] => describeCard(context).others;

/** An incident's card as it should look now. The decision and its deadline come first. */
export function renderCard(context: IncidentContext): Message {
  const { incident, now } = context;
  const { status, facts, onCard, others } = describeCard(context);
  const calling =
    incident.escalation || (incident.sequence?.approvedBy.length === 0 && !incident.sequence.stopped);
  const mentions: TextPart[] = calling && incident.closedAt === undefined ? people(incident.paged, " ") : [];
  const onIt: TextPart[] =
    incident.onIt && now < incident.onIt.until ? [{ user: incident.onIt.by }, " is on it."] : [];
  const lead = [
    deadlineLine(status, now) + toMarkup(status.lead, "*"),
    toMarkup(onIt.length > 0 ? onIt : mentions),
  ];
  const locked = incident.closedAt === undefined && incident.locked;
  const remarks = [...facts.remarks, ...(status.remarks ?? []), status.ifNoAnswer].filter(Boolean);
  const smallPrint = [
    others.length > 0 && `Under Other options: ${others.map(({ text }) => text.text).join(" · ")}`,
    status.footnote,
    `${incident.id} · ${facts.source}`,
  ].filter(Boolean);

  const blocks: KnownBlock[] = [
    {
      type: "header",
      text: plain(`${status.icon ?? facts.icon} ${incident.vehicle}: ${status.headline}`, 150),
    },
    { type: "section", text: markup(lead.filter(Boolean).join("\n")) },
    ...(status.reason ? [paragraph(status.reason)] : []),
    ...(locked
      ? [paragraph(`🔒 Commanding is locked: ${locked}. Nothing can be approved, and only undos are sent.`)]
      : []),
    ...facts.blocks,
    ...(remarks.length > 0 ? [paragraph(remarks.join("\n"))] : []),
    ...arrangeInRows(onCard),
    footnote(smallPrint.join("\n")),
  ];
  const push = `${incident.vehicle}: ${status.push ?? status.headline}. ${locked ? "Commanding is locked. " : ""}${facts.push}`;
  return { text: toMarkup([push, ...(mentions.length > 0 ? [" ", ...mentions] : [])]), blocks };
}
