import { z } from "zod";
import type { Burn } from "../../physics/avoidance/burn.ts";
import type { Instant } from "../../physics/time.ts";
import { ENDS_BEFORE_START, flag, instant, plainName, positive } from "./fields.ts";

/** What an activity is, apart from when. */
export const activityFields = {
  name: plainName,
  /** Drawn on top of the bus. */
  powerW: z.number().min(0).default(0),
  /** It may be dropped to spare the battery. */
  sheddable: flag.default(false),
  /** Makes it a burn, which needs the star tracker. */
  deltaVMps: positive.optional(),
};

/** Something that the vehicle is planned to do, and that Gonogo did not plan. */
export const activity = z
  .strictObject({ ...activityFields, from: instant, to: instant })
  .refine(({ from, to }) => from < to, ENDS_BEFORE_START);

export type Activity = z.infer<typeof activity> & {
  /** Set on the slot that an activity is being moved to, until the move is confirmed: the start that it still has. */
  movingFrom?: Instant;
  /** Set on a planned burn that Gonogo is flying. It is in doubt once it has been called off or is overdue. */
  commanded?: { incidentId: string; burn: Burn; isInDoubt: boolean };
};

/** A pass that the team has booked with a ground station. */
export interface Contact {
  station: string;
  from: Instant;
  to: Instant;
}

/** Whether a vehicle can be reached only during passes, booked or predicted. Otherwise its link is constant. */
export const hasPasses = ({ stations, contacts }: { stations: unknown[]; contacts?: Contact[] }): boolean =>
  contacts !== undefined || stations.length > 0;
