import type { Burn, BurnOutcome, Manoeuvre } from "../../physics/avoidance/burn.ts";
import type { ScreenedManoeuvre } from "../../physics/avoidance/side-effects.ts";
import type { Instant, Span } from "../../physics/time.ts";
import type { Incident } from "../incident/incident.ts";

/** A manoeuvre that the team wants flown, such as station-keeping or orbit raising. */
export interface BurnRequest {
  /** The sender's own. A request that comes again under the same id is the same one, or its correction. */
  id: string;
  name: string;
  burns: Manoeuvre;
  /** Where it came from, to follow "It came": "over HTTP". */
  source: string;
  /** The burns that were sent, if these are a change made for avoidance. Sending those again does not undo it. */
  insteadOf?: Manoeuvre;
}

/** What was found out about the burns that are still to fly. Each of its `knockOns` has an incident's id. */
export interface BurnScreening extends ScreenedManoeuvre {
  /** Absent if the vehicle thrusts in shadow too, or if its orbit is not known. */
  sunlit?: Span[];
  /** The screening broke down, so nothing was checked. */
  failed?: boolean;
}

/** What could be done with a planned burn to answer a red approach more cheaply. */
export type BurnChange = { forIncidentId: string; planRequest: number; untilAt: Instant } & (
  | { kind: "approve" | "move" | "resize"; burns: Manoeuvre; outcome: BurnOutcome }
  | { kind: "drop"; burns?: undefined; avoidanceMps: number }
);

export interface PlannedBurn {
  request?: BurnRequest;
  /** Goes up whenever it must be screened again. */
  screeningNumber: number;
  screening?: BurnScreening & { number: number; at: Instant; basis: string };
  change?: BurnChange;
  /** Its burns as they came out. */
  flown: Burn[];
}

/** An incident's planned burn, if it is about one. */
export const plannedBurnOf = (incident: Incident | undefined): PlannedBurn | undefined =>
  incident?.kind === "planned_burn" ? incident.plannedBurn : undefined;

export const subjectOfRequest = ({ id }: Pick<BurnRequest, "id">): string => `burn:${id}`;
