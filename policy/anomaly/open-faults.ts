import type { RuleInputs } from "../authority/rule-inputs.ts";
import type { IncidentContext } from "../incident/context.ts";
import type { Incident } from "../incident/incident.ts";
import { type Runbook, subjectOf } from "../runbooks/runbook.ts";
import { type Anomaly, faultOf } from "./fault.ts";
import type { Finding } from "./finding.ts";
import { WARNING } from "./severity.ts";

// What else is wrong with a vehicle, for rule A2 and for whoever is asked for a go.

/** Only the built-in findings listed here leave an avoidance burn alone. Any other is taken to bear on it. */
function bearsOnBurns({ subject, remedy, urgent }: Finding): boolean {
  switch (subject) {
    // Rule R6 checks the burn itself against the outages, at the widest angle known.
    case "blinded-tracker":
    case "blinded-tracker/table":
      return false;
    // It is about one activity, which can be shed.
    case "weak-cells":
      return !remedy;
    case "weak-cells/capacity":
      return urgent;
    default:
      return true;
  }
}

function forbidsAutoBurn({
  alerts,
  quietSince,
  worstSeverity = WARNING,
  finding,
  clearSince,
}: Anomaly): boolean {
  const alerting = alerts.length > 0 && quietSince === undefined && worstSeverity >= WARNING;
  return alerting || (finding !== undefined && clearSince === undefined && bearsOnBurns(finding));
}

export const otherOpenIncidents = ({ state, incident }: IncidentContext): Incident[] =>
  state.incidents.filter(({ id, closedAt }) => id !== incident.id && closedAt === undefined);

/** The team's runbook that an incident is about. */
const runbookOf = ({ vehicle }: IncidentContext, incident: Incident): Runbook | undefined =>
  vehicle?.runbooks?.find((one) => subjectOf(one) === incident.subject);

export function weighsAgainstBurn(context: IncidentContext, incident: Incident): boolean {
  const runbook = runbookOf(context, incident);
  return runbook
    ? runbook.blocksBurns !== false
    : incident.kind === "anomaly" && forbidsAutoBurn(incident.fault);
}

/** The vehicle's open alerts, findings and runbooks that a person must weigh before it burns. */
export const faultsAgainstBurn = (context: IncidentContext): Incident[] =>
  otherOpenIncidents(context).filter((one) => weighsAgainstBurn(context, one));

/** An open incident whose runbook allows no burn. */
export const findBurnBlocker = (context: IncidentContext): RuleInputs["blockedBy"] =>
  otherOpenIncidents(context).flatMap((one) => {
    const runbook = runbookOf(context, one);
    return runbook?.blocksBurns ? { incidentId: one.id, title: runbook.title } : [];
  })[0];

const propulsionAmong = new WeakMap<Incident[], Incident[]>();

/** Another open incident about the vehicle's propulsion. Without the cache a flood of alerts would cost its square. */
export function findPropulsionFault({
  state: { incidents },
  incident,
}: IncidentContext): Incident | undefined {
  const found =
    propulsionAmong.get(incidents) ??
    incidents.filter((one) => one.closedAt === undefined && faultOf(one)?.finding?.propulsion);
  propulsionAmong.set(incidents, found);
  return found.find(({ id }) => id !== incident.id);
}
