import { DAY, type Instant, MINUTE } from "../../physics/time.ts";
import { vehicleNamed } from "../fleet/fleet.ts";
import type { DecisionContext, IncidentContext, Route, Urgency } from "../incident/context.ts";
import type { NewEvent } from "../incident/events.ts";
import type { Incident, Offer, VehicleState } from "../incident/incident.ts";
import type { InputOf } from "../incident/inputs.ts";
import { channelOfIncident } from "./alert-channel.ts";
import { type Anomaly, isOnlyInfo, isOnlyRequested } from "./fault.ts";
import { hasForecastChanged } from "./forecast.ts";
import { seemsOver } from "./recovery.ts";
import { WARNING } from "./severity.ts";

// By when a fault needs a person, and how its channel's limit as built moves that.

/** How soon somebody is needed for a fault with no deadline of its own. */
const PATIENCE = { urgent: 30 * MINUTE, slow: 4 * DAY };

/** A detector or a flight rule works out its own deadline, so a forecast is only for alerts and runbooks. */
const takesForecast = (fault: Anomaly): boolean =>
  (!!fault.runbook || !fault.finding) && !isOnlyRequested(fault) && !isOnlyInfo(fault);

/** The forecast that bears on a fault's deadline. */
export const bindingForecast = (fault: Anomaly): Anomaly["forecast"] =>
  takesForecast(fault) ? fault.forecast : undefined;

/** Only warnings that are known to be about the forecast's channel, and about no other, may wait for its limit. */
const mayWaitForLimit = ({ runbook, alerts, worstSeverity = WARNING }: Anomaly): boolean =>
  !runbook &&
  worstSeverity <= WARNING &&
  alerts.every(
    ({ severity, channel }) =>
      severity && channel?.isGuess === false && channel.name === alerts[0]?.channel?.name,
  );

export function assessUrgency(incident: Incident<"anomaly">, offer: Offer): Urgency {
  const { fault } = incident;
  const { finding, runbook, urgentSince = 0, forecastLostAt } = fault;
  // Nobody is woken to approve what a person has only asked for.
  const isSlow =
    (finding ?? runbook)?.urgent === false ||
    isOnlyInfo(fault) ||
    (isOnlyRequested(fault) && !incident.sequence);
  const mayWait = takesForecast(fault) && mayWaitForLimit(fault);
  // An alert that was waiting for its limit is as urgent as a new one when the forecast is lost.
  const since = Math.max(offer.since, urgentSince, (mayWait && forecastLostAt) || 0);
  const endsAt = since + PATIENCE[isSlow ? "slow" : "urgent"];
  const usual = { endsAt, waits: isSlow, persists: !isSlow, seemsOver: seemsOver(incident) };

  const forecast = bindingForecast(fault);
  if (!forecast || (isSlow && forecast.reachesAt >= endsAt)) return usual;
  const takeOverBy = forecast.isPast ? undefined : forecast.reachesAt;
  // A forecast that has been lost once is not trusted to let anybody sleep.
  const setsDeadline = isSlow || (mayWait && forecastLostAt === undefined);
  if (!setsDeadline) return { ...usual, takeOverBy };
  const lastsUntil = Math.max(since, forecast.madeAt, forecast.reachesAt) + PATIENCE.urgent;
  return { ...usual, endsAt: lastsUntil, takeOverBy, waits: false, persists: true };
}

/** When a person must have taken over a fault, if its channel's limit is what sets that. */
export function limitDeadlineOf(incident: Incident<"anomaly">, offer: Offer): Instant | undefined {
  const { takeOverBy, endsAt } = assessUrgency(incident, offer);
  return takeOverBy !== undefined && takeOverBy <= endsAt ? takeOverBy : undefined;
}

/** The open incidents whose channel is followed, each with that channel. */
export const listFollowedFaults = (state: VehicleState, { fleet }: Pick<DecisionContext, "fleet">) =>
  state.incidents.flatMap((incident) => {
    const isFollowed =
      incident.kind === "anomaly" && incident.closedAt === undefined && takesForecast(incident.fault);
    const channel = isFollowed && channelOfIncident(vehicleNamed(fleet, state.id), incident);
    return channel ? [{ incident, channel }] : [];
  });

export const routeForecasts = (
  { channels }: InputOf<"applyForecasts">,
  state: VehicleState,
  context: DecisionContext,
): Route => ({
  targets: listFollowedFaults(state, context)
    .filter(({ channel }) => channels.includes(channel.name))
    .map(({ incident: { id, subject } }) => ({ vehicle: state.id, subject, incidentId: id })),
});

export function recordForecast(
  { incident, vehicle, now }: IncidentContext<"anomaly">,
  { forecasts }: InputOf<"applyForecasts">,
): NewEvent[] {
  const name = channelOfIncident(vehicle, incident)?.name;
  const forecast = forecasts.find(({ channel }) => channel === name);
  return hasForecastChanged(incident.fault.forecast, forecast, now)
    ? [{ type: "LimitForecast", forecast }]
    : [];
}
