import { HOUR, type Instant, MINUTE } from "../../physics/time.ts";
import { due, type IncidentContext, type Timer } from "../incident/context.ts";
import { awaitsPlanning, openOffer } from "../incident/incident.ts";
import { nextAtWork, onCallNow } from "../rota/cover.ts";
import { governingAssessment } from "./approach.ts";

// When every booked contact is too late for a burn that reaches the target, somebody can still book another.

/** When a person must start on a booking, to have the vehicle's usual lead for it. */
export const bookingStartsAt = ({ vehicle }: IncidentContext, bookBy: Instant): Instant =>
  bookBy - (vehicle?.commitLeadH ?? 0) * HOUR - (vehicle?.marginMin ?? 0) * MINUTE;

/**
 * A weaker burn on the card pages only for its own deadline, which is after the time to book. With no burn on the
 * card, the usual escalation asks in time.
 */
export const askForContact: Timer<"conjunction"> = (context) => {
  const { incident, fleet, now } = context;
  const { planning, contactAskedFor } = incident.approach;
  const warning = governingAssessment(incident);
  const bookBy = planning?.bookBy;
  if (bookBy === undefined || bookBy <= now || contactAskedFor || awaitsPlanning(incident)) return undefined;
  if (!incident.announced || !openOffer(incident)?.proposal.plan) return undefined;
  if (warning?.level !== "red" || warning.risk.assumed) return undefined;
  const page = onCallNow(fleet, now);
  const at = Math.min(nextAtWork(fleet, page, now), bookingStartsAt(context, bookBy));
  return due(at, { type: "ContactNeeded", bookBy, page });
};
