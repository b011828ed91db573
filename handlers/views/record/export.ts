import type { KnownBlock } from "@slack/types";
import { type Instant, iso } from "../../../physics/time.ts";
import type { Incident } from "../../../policy/incident/incident.ts";
import type { StoredEvent } from "../../ports/logs.ts";
import { topicOf } from "../phrases.ts";
import { people, type TextPart } from "../text.ts";
import type { Transition } from "../thread/reply.ts";
import { describeEvents, replayTransitions } from "../thread/thread.ts";
import { incidentJson, withIsoTimes } from "./incident-json.ts";
import { dated, summaryOf } from "./summary.ts";

export interface Picture {
  version: number;
  at: Instant;
  title: string;
  pngBase64: string;
}

/** All that is kept of one incident. */
export interface IncidentRecord {
  incident: Incident;
  events: StoredEvent[];
  pictures: Picture[];
  /** People's names by Slack ID, as the fleet had them at the time. */
  names: Record<string, string>;
}

type Entry = { version: number; at: Instant } & ({ parts: TextPart[] } | Picture);

/** The words in a reply's blocks: its checks, a model's proposal and its label. */
function wordsOf(block: KnownBlock): string[] {
  if (block.type === "section") return block.text ? [block.text.text] : [];
  return block.type === "context" ? block.elements.flatMap((one) => ("text" in one ? one.text : [])) : [];
}

/** What the thread shows that is no reply: the card itself, and people's questions. */
function asideOf({ event, after }: Transition<StoredEvent>): TextPart[] | undefined {
  if (event.type === "QuestionAsked")
    return [{ user: event.question.asker }, ` asked: ${event.question.text}`];
  if (event.type !== "Announced") return undefined;
  return after.paged.length > 0
    ? ["The card was posted, calling ", ...people(after.paged), "."]
    : ["The card was posted."];
}

function timeline({ events, pictures }: IncidentRecord): Entry[] {
  const transitions = replayTransitions(events);
  const replies = describeEvents(transitions).map(({ version, at, parts, blocks = [] }) => ({
    version,
    at,
    parts: [...parts, ...blocks.flatMap(wordsOf).map((words) => `\n${words}`)],
  }));
  const asides = transitions.flatMap((turn) => {
    const parts = asideOf(turn);
    return parts ? [{ version: turn.event.version, at: turn.event.at, parts }] : [];
  });
  return [...replies, ...asides, ...pictures].sort((a, b) => a.version - b.version);
}

const titleOf = ({ incident }: IncidentRecord): string =>
  `${incident.id}: ${topicOf(incident)}`.replace(/\s+/g, " ");

function written(
  parts: TextPart[],
  { names }: IncidentRecord,
  escaped: (text: string) => string,
  bold: (text: string) => string,
): string {
  return parts
    .map((part) => {
      if (typeof part === "string") return escaped(part);
      return "user" in part ? escaped(names[part.user] ?? part.user) : bold(escaped(part.bold));
    })
    .join("");
}

function markdown(record: IncidentRecord): string {
  const escaped = (text: string) => text.replace(/[\\`*_[\]<>|~&#@]|:(?=\/\/)|(?<=www)\./g, "\\$&");
  const line = (parts: TextPart[]) =>
    written(parts, record, escaped, (text) => `**${text}**`).replace(/\s*[\r\n]\s*(• )?/g, "\n  - ");
  const summary = summaryOf(replayTransitions(record.events)).map(
    ({ label, lines }) => `## ${label}\n\n${lines.map((parts) => `- ${line(parts)}`).join("\n")}`,
  );
  const entries = timeline(record).map(
    (entry) => `- ${dated(entry.at)}: ${line("parts" in entry ? entry.parts : [`Chart. ${entry.title}`])}`,
  );
  return `${[`# ${escaped(titleOf(record))}`, ...summary, `## Thread\n\n${entries.join("\n")}`].join("\n\n")}\n`;
}

function json(record: IncidentRecord): string {
  const same = (text: string) => text;
  const summary = summaryOf(replayTransitions(record.events)).map(({ label, lines }) => [
    label,
    lines.map((parts) => written(parts, record, same, same)),
  ]);
  const { incident, names, events } = record;
  const document = {
    format: 2,
    ...incidentJson(incident),
    summary: Object.fromEntries(summary),
    names,
    events: withIsoTimes(events),
  };
  return `${JSON.stringify(document, null, 2)}\n`;
}

const STYLE = `body{font:16px/1.45 system-ui,sans-serif;max-width:42rem;margin:0 auto;padding:1rem;color:#1d1c1d}
h1{font-size:1.3rem}h2{font-size:1rem;margin:1.2rem 0 .2rem}p{margin:.2rem 0;overflow-wrap:anywhere;white-space:pre-line}
ol{list-style:none;padding:0}li{border-left:3px solid #ddd;padding:.4rem .8rem}time{color:#616061;font-size:.8rem}
img{display:block;max-width:min(100%,26rem)}label{position:sticky;top:0;display:flex;gap:.6rem;padding:.5rem 0;background:#fff}input{flex:1}`;

const REPLAY = `const slider=document.querySelector("input");
slider.oninput=()=>document.querySelectorAll("li").forEach((entry,index)=>{entry.hidden=index>=slider.valueAsNumber})`;

/** One file that needs nothing else: its charts are inside it, and it may load nothing. */
function html(record: IncidentRecord): string {
  const escaped = (text: string) => text.replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);
  const line = (parts: TextPart[]) => `<p>${written(parts, record, escaped, (text) => `<b>${text}</b>`)}</p>`;
  const summary = summaryOf(replayTransitions(record.events)).map(
    ({ label, lines }) => `<h2>${label}</h2>${lines.map(line).join("")}`,
  );
  const entries = timeline(record).map((entry) => {
    const body =
      "parts" in entry
        ? line(entry.parts)
        : `<img alt="${escaped(entry.title)}" src="data:image/png;base64,${escaped(entry.pngBase64)}">`;
    return `<li><time datetime="${iso(entry.at)}">${dated(entry.at)}</time>${body}</li>`;
  });
  return `<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="content-security-policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>${escaped(titleOf(record))}</title><style>${STYLE}</style>
<h1>${escaped(titleOf(record))}</h1>
${summary.join("\n")}
<h2>Thread</h2>
<label>Replay <input type="range" min="1" max="${entries.length}" value="${entries.length}"></label>
<ol>${entries.join("\n")}</ol>
<script>${REPLAY}</script></html>
`;
}

export const EXPORT_FORMATS = {
  md: { type: "text/markdown", write: markdown },
  json: { type: "application/json", write: json },
  html: { type: "text/html", write: html },
};

type ExportFormat = keyof typeof EXPORT_FORMATS;
export const EXPORT_FORMAT_NAMES = Object.keys(EXPORT_FORMATS) as [ExportFormat, ...ExportFormat[]];
