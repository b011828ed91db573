import { totalDeltaVMps } from "../../physics/avoidance/burn.ts";
import type { Fact } from "../../policy/advice/advice.ts";
import { type Anomaly, faultOf } from "../../policy/anomaly/fault.ts";
import { approachOf, governingAssessment } from "../../policy/conjunction/approach.ts";
import type { CdmAssessment } from "../../policy/conjunction/assessment.ts";
import {
  formatDistance,
  formatDuration,
  formatProbability,
  formatSpeed,
  formatUtcSeconds,
} from "../../policy/figures.ts";
import type { Incident } from "../../policy/incident/incident.ts";
import type { PlannedBurn } from "../../policy/planned-burn/planned-burn.ts";
import { eventFact, type FactContext, keepPresent, vehicleFact } from "./fact.ts";
import { findRecordIds, preheatFact } from "./vehicle.ts";

function conjunctionFacts({ context, kp }: FactContext, assessment: CdmAssessment): Fact[] {
  const { incident, vehicle, fleet, now } = context;
  const { risk, level, tca, other } = assessment;
  const predicted = approachOf(incident)?.flown?.predicted;
  const when = approachOf(incident)?.predatesBurn ? "before our burn" : "now";
  const away = tca > now ? `in ${formatDuration(tca - now)}` : "which has passed";
  const caveat = risk.assumed ? ", on an assumed covariance" : risk.doubt ? ", in doubt" : "";
  const { red, targetPc } = fleet.risk;
  return keepPresent([
    eventFact("other_object", "Other object", `${other.name}, catalogue number ${other.id}`, {
      fromOutside: true,
    }),
    eventFact("other_type", "Other object's type", `${other.type}; manoeuvrable: ${other.manoeuvrable}`),
    eventFact("tca", "Closest approach", `${formatUtcSeconds(tca, now)}, ${away}`),
    eventFact("miss", `Miss ${when}`, formatDistance(risk.missM)),
    eventFact("pc", `Pc ${when}`, `${formatProbability(risk.pc)} (${level}${caveat})`),
    risk.diluted && eventFact("max_pc", "Highest Pc with better tracking", formatProbability(risk.maxPc)),
    eventFact(
      "thresholds",
      "Pc thresholds",
      `red from ${formatProbability(red)}; a burn aims for ${formatProbability(targetPc)}`,
    ),
    predicted &&
      eventFact(
        "after_burn",
        "Predicted after our burn",
        `miss ${formatDistance(predicted.missM)}, Pc ${formatProbability(predicted.pc)}`,
      ),
    kp !== undefined && eventFact("kp", "Space weather", `Kp ${kp}, which does not change a message's Pc`),
    vehicle && preheatFact(vehicle),
  ]);
}

/** An alert that neither a runbook nor a detector knows. */
export const isUnknownAlert = (incident: Incident): boolean =>
  incident.subject.startsWith("alert:") && !faultOf(incident)?.finding;

/** An alert's own text is no fact: anybody who can raise an alert can write it. */
function anomalyFacts(
  { context: { vehicle } }: FactContext,
  { finding, blind, related, runbook }: Anomaly,
): Fact[] {
  const traced = (text: string) => ({ records: findRecordIds(vehicle, text) });
  // A finding's first line is what telemetry shows. The others set that against the vehicle as built, and lean on
  // each other, so they are one fact.
  const [evidence, ...analysis] = finding?.lines ?? [];
  return keepPresent([
    eventFact("finding", "Finding", finding?.title ?? "an alert came in, and no detector has confirmed it"),
    runbook && eventFact("runbook", "The team's runbook for it", `${runbook.name}, “${runbook.title}”`),
    evidence && eventFact("evidence", "Evidence", evidence, traced(evidence)),
    analysis.length > 0 &&
      vehicleFact("analysis", "Analysis", analysis.join(". "), { records: finding?.records }),
    blind && eventFact("blind", "Telemetry cannot confirm or clear it", blind),
    ...related.map((line, index) =>
      vehicleFact(`related_${index + 1}`, "May bear on it", line, traced(line)),
    ),
  ]);
}

function plannedBurnFacts({ context: { now } }: FactContext, { request, flown }: PlannedBurn): Fact[] {
  if (!request) return [];
  const { name, burns } = request;
  const size = `${formatSpeed(totalDeltaVMps(burns))} from ${formatUtcSeconds(burns[0].startAt, now)}`;
  return [
    eventFact("planned_name", "Planned burn", name, { fromOutside: true }),
    eventFact("planned_burns", "Its burns", `${size}; ${flown.length} of ${burns.length} flown`),
  ];
}

/** What happened, and what the build record says of it. */
export function eventFacts(source: FactContext): Fact[] {
  const { incident, vehicle } = source.context;
  const fault = faultOf(incident);
  const assessment = governingAssessment(incident);
  return keepPresent([
    ...(assessment ? conjunctionFacts(source, assessment) : []),
    ...(fault ? anomalyFacts(source, fault) : []),
    ...(incident.kind === "planned_burn" ? plannedBurnFacts(source, incident.plannedBurn) : []),
    !vehicle && vehicleFact("unknown_vehicle", "Vehicle", "not in the fleet"),
  ]);
}
