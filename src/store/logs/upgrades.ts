import { KINDS } from "../../../policy/engine/kinds.ts";
import { kindOf } from "../../../policy/incident/context.ts";
import type { KindName } from "../../../policy/incident/incident.ts";
import { chainCommands } from "../../../policy/procedure/steps.ts";

// How what release 0.1.0 stored, in format 1, becomes what the code reads today.

// biome-ignore lint/suspicious/noExplicitAny: the types of an old format are gone, and the released backups test these.
export type Stored = any;

/** One change of format. Each function alters a freshly parsed value in place. */
export interface Upgrade {
  event?(event: Stored): void;
  incident?(incident: Stored): void;
  ledger?(ledger: Stored): void;
}

/** An option had one burn, and now has a list. Options stand in offers, sequences and plans, always under this key. */
function listBurnsOfOptions(value: Stored): void {
  if (typeof value !== "object" || value === null) return;
  if (value.option?.burn) {
    const { burn, ...option } = value.option;
    value.option = { ...option, burns: [burn] };
  }
  for (const inner of Object.values(value)) listBurnsOfOptions(inner);
}

const EVENT_NAMES: Record<string, string> = {
  WarningReceived: "CdmReceived",
  GoverningChanged: "GoverningCdmChanged",
  BasisChanged: "OptionsOutdated",
  LastCall: "LastCallMade",
};

function renameField(value: Stored, from: string, to: string): void {
  if (value?.[from] === undefined) return;
  value[to] = value[from];
  delete value[from];
}

const plainNames: Upgrade = {
  event(event) {
    event.type = EVENT_NAMES[event.type] ?? event.type;
    renameField(event, "situation", "ruleInputs");
    renameField(event, "basis", "inputsKey");
    renameField(event.escalation, "rung", "stage");
  },
  incident(incident) {
    renameField(incident, "counsel", "advice");
    renameField(incident.advice?.review, "basis", "inputsKey");
    renameField(incident.escalation, "rung", "stage");
  },
  ledger: (ledger) => renameField(ledger, "outlook", "outageForecast"),
};

/** A conjunction's subject is two objects' ids. An anomaly's is a detector's name or an alert's. */
const kindOfSubject = (subject: string): KindName =>
  /^(alert:|[a-z-]+(\/|$))/.test(subject) ? "anomaly" : "conjunction";

/** Pages and rejections kept `red` and `pc`, whatever they were about. */
const withSeverity = ({ red, pc, ...rest }: Stored) => ({ ...rest, ...(red && { severity: pc }) });

const kinds: Upgrade = {
  event(event) {
    if (event.type === "Opened") event.kind = kindOfSubject(event.subject);
    if (event.type === "Escalated") event.escalation = withSeverity(event.escalation);
    if (event.type === "Rejected" && event.resolved) event.type = "Resolved";
  },
  incident(incident) {
    incident.kind = kindOfSubject(incident.subject);
    incident.escalation &&= withSeverity(incident.escalation);
    incident.declined &&= withSeverity(incident.declined);
    incident.planningDue = kindOf(KINDS, incident).needsPlanning(incident);
  },
};

/** A plan was a list of commands, and is now a graph of steps. An approach had one flown burn, and now has a list. */
function linkStepsOfPlans(value: Stored): void {
  if (typeof value !== "object" || value === null) return;
  if (value.plan?.steps) value.plan.steps = chainCommands(value.plan.steps);
  if (value.approach?.flown?.burn) {
    const { burn, ...flown } = value.approach.flown;
    value.approach.flown = { ...flown, burns: [burn] };
  }
  for (const inner of Object.values(value)) linkStepsOfPlans(inner);
}

/** A saved incident has no count of its pages, so the count starts at the upgrade, which errs toward paging. */
function leavePagesUncounted(event: Stored): void {
  if (event.page) event.isUncounted = true;
}

/** Applied in order, so each sees the names that the earlier ones leave. */
export const UPGRADES_FROM_FORMAT_1: Upgrade[] = [
  { event: listBurnsOfOptions, incident: listBurnsOfOptions },
  { event: linkStepsOfPlans, incident: linkStepsOfPlans },
  plainNames,
  kinds,
  { event: leavePagesUncounted },
];
