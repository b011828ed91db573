import type { Instant } from "../../physics/time.ts";
import type { Incident } from "../incident/incident.ts";
import type { Finding } from "./finding.ts";
import type { LimitForecast } from "./forecast.ts";
import { INFO } from "./severity.ts";

/** The label is our own word, and the address is http or https. */
export interface AlertLink {
  label: string;
  url: string;
}

export interface Alert {
  id: string;
  summary: string;
  severity?: string;
  at: Instant;
  /** The same each time that a monitor raises this alert. Without one, nothing will say that it is over. */
  series?: string;
  /** The telemetry channel that it is about. A guess rests on the alert's words alone. */
  channel?: { name: string; isGuess: boolean };
  links?: AlertLink[];
}

/** Why an incident stays open though its finding has gone, and what ends that. */
export interface Hold {
  reason: string;
  until: "proven" | "resolved";
}

/** Something wrong on board, reported by alerts or found by a detector. */
export interface Anomaly {
  /** The detector that knows it, if one does. */
  name?: string;
  /** The team's runbook that it has opened. */
  runbook?: { name: string; title: string; link?: string; urgent: boolean; requestedBy?: string };
  /** The first, and the latest few. */
  alerts: Alert[];
  /** The newest alert of each series that has not been resolved, and why its monitor lost sight of it. */
  firing?: (Pick<Alert, "id" | "series"> & { lost?: string })[];
  /** The last alert that came long after the others and paged afresh, and when it arrived. */
  renewed?: { alert: Alert; at: Instant };
  /** Since when none has been firing. */
  quietSince?: Instant;
  /** The rank of its most severe alert. */
  worstSeverity?: number;
  /** Records that may bear on an alert. */
  related: string[];
  finding?: Finding;
  /** When its finding became urgent, having been slow or absent. */
  urgentSince?: Instant;
  /** Since when its detector no longer finds it. */
  clearSince?: Instant;
  held?: Hold;
  /** Its finding has cleared and come back. */
  flapped?: boolean;
  /** How often it has been raised again after a no. */
  reminders?: number;
  /** Its reading has been past its limit. */
  passedLimit?: boolean;
  /** The limit that its channel has passed or is drifting to. */
  forecast?: LimitForecast & { madeAt: Instant };
  /** When a forecast last stopped holding. */
  forecastLostAt?: Instant;
  /** Why its detector cannot see. */
  blind?: string;
  awaitsExamination: boolean;
}

/** An incident's fault, if it is about one. */
export const faultOf = (incident: Incident | undefined): Anomaly | undefined =>
  incident?.kind === "anomaly" ? incident.fault : undefined;

/** A person asked for its runbook, and neither an alert nor a reading says that anything is wrong. */
export const isOnlyRequested = ({ runbook, alerts, finding }: Anomaly): boolean =>
  runbook?.requestedBy !== undefined && alerts.length === 0 && !finding;

/** Nothing but `info` alerts has raised it, so nobody is paged. */
export const isOnlyInfo = ({ worstSeverity, finding, runbook }: Anomaly): boolean =>
  worstSeverity === INFO && !finding && runbook?.requestedBy === undefined;
