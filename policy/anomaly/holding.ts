import { contextAfter, type IncidentContext } from "../incident/context.ts";
import type { NewEvent } from "../incident/events.ts";
import { openOffer } from "../incident/incident.ts";
import { draftNonconformance } from "../incident/nonconformance.ts";
import { makeOffer } from "../incident/offers.ts";
import type { Hold } from "./fault.ts";
import { BLIND_RULES, STALE } from "./finding.ts";
import { weighsAgainstBurn } from "./open-faults.ts";

// A finding can go without any sign that its fault has. Its incident then stays open, so that rule A2 still counts it.

type Context = IncidentContext<"anomaly">;

/** A remedy that is still on offer rests on the finding that has gone, so it is withdrawn. */
export function holdOpen(context: Context, hold: Hold): NewEvent[] {
  const { incident } = context;
  const { held, awaitsExamination } = incident.fault;
  if (held?.reason === hold.reason && !awaitsExamination) return [];
  const fact: NewEvent = { type: "HeldOpen", hold };
  return openOffer(incident)?.proposal.remedy || incident.offer?.status === "expired"
    ? [fact, makeOffer(contextAfter(context, fact), { action: "escalate", source: "runbook" })]
    : [fact];
}

/** Nothing watches for a fault any more. If it was there when last seen, and bears on burns, a person must close it. */
export function stopWatching(context: Context, reason: string, isReplaced = false): NewEvent[] {
  const { incident, vehicle } = context;
  const { finding, clearSince } = incident.fault;
  const wasThere = finding && ![STALE, BLIND_RULES].includes(finding.subject) && clearSince === undefined;
  return vehicle &&
    wasThere &&
    !isReplaced &&
    !incident.declined?.resolved &&
    weighsAgainstBurn(context, incident)
    ? holdOpen(context, { reason, until: "resolved" })
    : [...draftNonconformance(context), { type: "Closed", note: `${reason}. That is not a recovery` }];
}
