import type { Burn } from "../../physics/avoidance/burn.ts";
import type { Instant } from "../../physics/time.ts";
import type { IncidentContext } from "../incident/context.ts";
import { liveSequence } from "../incident/incident.ts";
import { heldBurns, type Sequence } from "../procedure/sequence.ts";

/**
 * The sets of the vehicle's other approved burns that an ephemeris may lack, likeliest first. As for a CDM, it is
 * known to lack only an avoidance burn that was approved later, since a planned burn may have been in it before Gonogo
 * heard of it. So it is screened as if it had those that were approved by then, none of them, and all that it could.
 */
export function listBurnsLacked(
  { state, incident }: Pick<IncidentContext, "state" | "incident">,
  ephemerisCreatedAt: Instant,
): Burn[][] {
  const approved = state.incidents
    .flatMap((one) => (one.id === incident.id ? [] : (liveSequence(one) ?? [])))
    .filter(({ stopped }) => !stopped);
  const isLater = ({ authorisedAt }: Sequence) => authorisedAt >= ephemerisCreatedAt;
  const later = approved.filter(isLater);
  const sets = [later, approved, later.filter(({ proposal }) => !proposal.burns)].map((sequences) =>
    sequences.flatMap(heldBurns).sort((a, b) => a.startAt - b.startAt),
  );
  // Of any two sets, one holds the other, so their sizes tell them apart.
  return sets.filter((set, index) => sets.findIndex(({ length }) => length === set.length) === index);
}
