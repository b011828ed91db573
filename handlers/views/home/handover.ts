import type { Instant } from "../../../physics/time.ts";
import { formatUtc } from "../../../policy/figures.ts";
import type { Incident } from "../../../policy/incident/incident.ts";
import type { Sequence } from "../../../policy/procedure/sequence.ts";
import { actionPhrase } from "../phrases.ts";
import { capitalise, defuseText, type Message, type TextPart } from "../text.ts";
import { fitMessage, joinSections, listNames, nameVehicles } from "./lists.ts";
import { noteSection } from "./mission-notes.ts";
import {
  type CardUrls,
  describeTopic,
  incidentSection,
  isUnheard,
  lockSection,
  type Overview,
  ROWS_IN_MESSAGE,
} from "./overview.ts";

/** What Gonogo did on standing authority since a time, the latest first, each as it last stood. */
export interface DoneAlone {
  since: Instant;
  actions: { incident: Incident; sequence: Sequence }[];
}

function describeEnd({ ended, stopped, commands }: Sequence): string {
  if (stopped) return `${ended ? "stopped" : "stopped, but still armed"}: ${defuseText(stopped.reason, 80)}`;
  if (!ended) return "under way";
  return commands.some(({ status }) => status === "failed") ? "done, and a step did not work" : "done";
}

function aloneSection({ since, actions }: DoneAlone, urls: CardUrls, now: Instant, most: number): TextPart[] {
  const rows = actions.slice(0, most).flatMap(({ incident, sequence }): TextPart[] => {
    const action = capitalise(defuseText(actionPhrase(sequence.proposal), 100));
    return [
      "\n• ",
      { bold: incident.id, url: urls.get(incident.id) },
      ` ${describeTopic(incident)}\n${action}, authorised ${formatUtc(sequence.authorisedAt, now)}; ${describeEnd(sequence)}.`,
    ];
  });
  const rest = actions.slice(most).map(({ incident }) => incident.vehicle);
  return [
    { bold: "What Gonogo did alone" },
    `\n${rows.length > 0 ? "Since" : "Nothing since"} ${formatUtc(since, now)}${rows.length > 0 ? ":" : "."}`,
    ...rows,
    ...(rest.length > 0 ? [`\n${rest.length} earlier, on `, ...nameVehicles(rest), "."] : []),
  ];
}

function troubleSection({ feeds, vehicles }: Overview): TextPart[] {
  const unheard = vehicles.filter(isUnheard).map(({ name }) => name);
  const rows = [
    ...(unheard.length > 0 ? ["\n• No telemetry: ", ...listNames(unheard)] : []),
    ...feeds.flatMap(({ feed, trouble }) => (trouble ? `\n• ${feed}: ${trouble}` : [])),
  ];
  return rows.length > 0 ? [{ bold: "Not healthy" }, ...rows] : [];
}

/** The vehicles that have no card, so that each one is accounted for. */
function otherVehicleSection({ vehicles, contexts, watched }: Overview): TextPart[] {
  const yellow = watched.map(({ vehicle }) => vehicle);
  const named = new Set([...yellow, ...contexts.map(({ incident }) => incident.vehicle)]);
  const quiet = vehicles.filter((one) => !named.has(one.name) && !isUnheard(one)).map(({ name }) => name);
  return joinSections(
    yellow.length > 0 ? [{ bold: "Yellow approaches" }, "\n", ...nameVehicles(yellow)] : [],
    quiet.length > 0 ? [{ bold: "Nothing open" }, "\n", ...listNames(quiet)] : [],
  );
}

/** What the next shift must know. It is posted in the channel, so it mentions nobody. */
export const handoverMessage = (overview: Overview, alone: DoneAlone, urls: CardUrls): Message =>
  fitMessage(ROWS_IN_MESSAGE, (rows) => [
    [{ bold: `📟 Handover, ${formatUtc(overview.now)}` }],
    lockSection(overview),
    incidentSection(overview.contexts, urls, rows),
    troubleSection(overview),
    aloneSection(alone, urls, overview.now, rows),
    noteSection(overview.fleet, overview.now, rows),
    otherVehicleSection(overview),
  ]);
