import { type Instant, iso } from "../../../physics/time.ts";
import { faultOf } from "../../../policy/anomaly/fault.ts";
import { approachOf, governingAssessment } from "../../../policy/conjunction/approach.ts";
import { type Incident, liveSequence, openOffer } from "../../../policy/incident/incident.ts";
import { plannedBurnOf } from "../../../policy/planned-burn/planned-burn.ts";

/** The keys that hold an instant, anywhere in an event. */
const TIME_KEY = /^(at|now|since|until|from|to|tca|deadline|decideBy|notAfter|lastObservedFrom)$|At$/;

/** A stored value with its times in ISO 8601, as everything public has them. */
export const withIsoTimes = (value: unknown): unknown =>
  JSON.parse(
    JSON.stringify(value, (key, inner) =>
      typeof inner === "number" && TIME_KEY.test(key) ? iso(inner) : inner,
    ),
  );

function statusOf(incident: Incident): string {
  const sequence = liveSequence(incident);
  const offer = openOffer(incident);
  if (sequence) return sequence.stopped ? "still_armed" : "under_way";
  if (incident.closedAt !== undefined) return "closed";
  if (incident.declined) return "declined";
  if (offer?.verdict.tier === "refused" || offer?.verdict.action === "escalate") return "escalated";
  if (offer?.proposal.plan) return "awaiting_decision";
  return approachOf(incident)?.flown ? "burn_flown" : "watching";
}

const time = (instant: Instant | undefined): string | null => (instant === undefined ? null : iso(instant));

export function incidentJson(incident: Incident): object {
  const warning = governingAssessment(incident);
  const fault = faultOf(incident);
  const planned = plannedBurnOf(incident);
  const { offer } = incident;
  return {
    id: incident.id,
    vehicle: incident.vehicle,
    status: statusOf(incident),
    openedAt: time(incident.openedAt),
    closedAt: time(incident.closedAt),
    action: offer?.verdict.action ?? null,
    tier: offer?.verdict.tier ?? null,
    decideBy: time(openOffer(incident)?.proposal.plan?.decideBy),
    fault: fault && {
      name: fault.name ?? null,
      summary: fault.finding?.title ?? fault.alerts[0]?.summary ?? fault.runbook?.title,
      runbook: fault.runbook?.name,
      records: fault.finding?.records ?? [],
    },
    plannedBurn:
      planned?.request &&
      withIsoTimes({
        id: planned.request.id,
        name: planned.request.name,
        burns: planned.request.burns,
        flown: planned.flown,
      }),
    conjunction: warning && {
      messageId: warning.messageId,
      other: { id: warning.other.id, name: warning.other.name },
      tca: time(warning.tca),
      missM: warning.risk.missM,
      pc: warning.risk.pc,
      level: warning.level,
      assumed: warning.risk.assumed === true,
      predatesBurn: approachOf(incident)?.predatesBurn,
    },
  };
}
