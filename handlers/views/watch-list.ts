import type { Instant } from "../../physics/time.ts";
import { approachOf, governingAssessment } from "../../policy/conjunction/approach.ts";
import { isOnWatchList } from "../../policy/conjunction/watch-list.ts";
import { formatProbability, formatUtc } from "../../policy/figures.ts";
import type { Incident } from "../../policy/incident/incident.ts";
import type { DigestSection } from "./daily-digest.ts";
import { otherPhrase, riskPhrase } from "./phrases.ts";
import { defuseText, type Message, messageOf } from "./text.ts";

/** The yellow approaches that have no card, the highest Pc first. */
export function describeWatchList(incidents: Incident[], now: Instant): DigestSection {
  const lines = incidents
    .filter(isOnWatchList)
    .flatMap((incident) => {
      const warning = governingAssessment(incident);
      return warning ? [{ incident, warning }] : [];
    })
    .sort((a, b) => b.warning.risk.pc - a.warning.risk.pc)
    .map(({ incident, warning }) => {
      const { risk, tca } = warning;
      const commitAt = approachOf(incident)?.planning?.commitAt ?? now;
      const atWorst = risk.diluted && !risk.assumed ? `, up to ${formatProbability(risk.maxPc)}` : "";
      const commit = now < commitAt ? `; commit point ${formatUtc(commitAt, now)}` : "";
      const other = defuseText(otherPhrase(warning), 60);
      return `${incident.id}: ${other} at ${formatUtc(tca, now)}, ${riskPhrase(risk, warning)}${atWorst}${commit}`;
    });
  return {
    title: "Yellow approaches",
    lines,
    caveat: "One that turns red gets a card at once. For a card now, say /gonogo card ID.",
  };
}

export const nearRedMessage = (incident: Incident, now: Instant): Message =>
  messageOf([
    { bold: "🟡 Near red, and a decision is close." },
    ...describeWatchList([incident], now).lines.map((line) => `\n${line}`),
    `\nIf it turns red it gets a card at once. For one now, say /gonogo card ${incident.id}.`,
  ]);
