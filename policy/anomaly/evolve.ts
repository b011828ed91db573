import type { EventOf, IncidentEvent } from "../incident/events.ts";
import { type Incident, UNPAGED } from "../incident/incident.ts";
import { type Anomaly, isOnlyInfo } from "./fault.ts";
import { severityOf } from "./severity.ts";

/** A flapping alert must not grow the state without end. The log keeps them all. */
const KEPT_ALERTS = 10;

/** What an event changes in an incident about a fault. */
export function evolveAnomaly(
  incident: Incident<"anomaly">,
  event: IncidentEvent,
): Partial<Incident<"anomaly">> {
  const { fault, sequence } = incident;
  const examineAgain = { fault: { ...fault, awaitsExamination: true } };
  switch (event.type) {
    case "AlertReceived":
      return alerted(incident, event);
    case "AlertResolved":
      return { fault: resolved(fault, event) };
    case "AlertLost":
      return { fault: lost(fault, event) };
    case "Diagnosed":
      return { fault: diagnosed(incident, event) };
    case "HeldOpen":
      return {
        fault: {
          ...fault,
          held: event.hold,
          clearSince: undefined,
          blind: undefined,
          awaitsExamination: false,
        },
      };
    case "FindingCleared":
      return { fault: cleared(fault, event) };
    case "RunbookOpened":
      return { fault: { ...fault, runbook: { ...event.runbook, requestedBy: event.by } } };
    case "Rejected":
      return fault.runbook ? examineAgain : {};
    case "LimitForecast":
      return { fault: withForecast(fault, event) };
    case "Expired":
    case "ClockCorrected":
      return examineAgain;
    case "Ended":
      return sequence?.stopped || fault.runbook ? examineAgain : {};
    default:
      return {};
  }
}

function alerted(
  incident: Incident<"anomaly">,
  event: EventOf<"AlertReceived">,
): Partial<Incident<"anomaly">> {
  const { alert, fault: name, related, worse, renewed, at } = event;
  const isFirstNews = incident.fault.alerts.length === 0 && !incident.fault.finding;
  const fault = isFirstNews ? { ...incident.fault, name, related } : incident.fault;
  // An alert that was resolved before it woke anybody is as urgent on its return as a new one.
  const unheard = fault.quietSince && (incident.escalation?.stage ?? "notice") === "notice";
  const afresh = (worse || renewed) && !fault.finding;
  return {
    ...(afresh && UNPAGED),
    fault: {
      ...fault,
      worstSeverity: Math.max(fault.worstSeverity ?? 0, severityOf(alert)),
      alerts: [...fault.alerts.slice(0, 1), ...fault.alerts.slice(1).slice(2 - KEPT_ALERTS), alert],
      firing: [
        ...(fault.firing ?? []).filter(({ series }) => series !== alert.series),
        { id: alert.id, series: alert.series },
      ],
      quietSince: undefined,
      // A monitor that will say when its alert is over watches the runbook's fault again.
      held: fault.runbook && alert.series ? undefined : fault.held,
      awaitsExamination: fault.awaitsExamination || (!!worse && isOnlyInfo(fault)),
      renewed: renewed ? { alert, at } : fault.renewed,
      urgentSince: unheard || afresh ? at : fault.urgentSince,
    },
  };
}

function resolved(fault: Anomaly, { alert, at }: EventOf<"AlertResolved">): Anomaly {
  const firing = fault.firing?.filter(({ id }) => id !== alert.id);
  return { ...fault, firing, quietSince: firing?.length ? undefined : at };
}

const lost = (fault: Anomaly, { alert, reason }: EventOf<"AlertLost">): Anomaly => ({
  ...fault,
  firing: fault.firing?.map((one) => (one.id === alert.id ? { ...one, lost: reason } : one)),
});

const withForecast = (fault: Anomaly, { forecast, at }: EventOf<"LimitForecast">): Anomaly =>
  forecast
    ? { ...fault, forecast: { ...forecast, madeAt: at } }
    : { ...fault, forecast: undefined, forecastLostAt: at };

const cleared = (fault: Anomaly, { at }: EventOf<"FindingCleared">): Anomaly => ({
  ...fault,
  clearSince: fault.clearSince ?? at,
  held: undefined,
  blind: undefined,
  awaitsExamination: false,
});

function diagnosed({ fault, onIt }: Incident<"anomaly">, event: EventOf<"Diagnosed">): Anomaly {
  const { finding = fault.finding, blind, news, at } = event;
  const returned = fault.clearSince !== undefined && event.finding !== undefined;
  // Escalation paused when it first cleared, so it needs its time again unless somebody has taken it.
  const resumed = returned && !fault.flapped && !onIt;
  return {
    ...fault,
    name: finding?.fault ?? fault.name,
    finding,
    urgentSince:
      finding?.urgent && (!fault.finding?.urgent || resumed || (fault.held && event.finding))
        ? at
        : fault.urgentSince,
    blind,
    clearSince: undefined,
    held: event.finding ? undefined : fault.held,
    flapped: fault.flapped || returned,
    reminders: news === "continues" ? (fault.reminders ?? 0) + 1 : fault.reminders,
    passedLimit: finding?.reading?.pastLimit ? true : fault.passedLimit,
    awaitsExamination: false,
  };
}
