import { overlaps, type Span } from "../../physics/time.ts";
import type { Activity } from "../fleet/schedule.ts";
import type { Vehicle } from "../fleet/vehicle.ts";
import { applyChange, type ScheduleChange } from "./changes.ts";
import { keepOutsDuring, type Outages } from "./outages.ts";

// The one effective timeline of a vehicle. Detectors, the planner, the model's tools, the views and the rules are
// all handed a vehicle that has been through `applyChanges`, and ask it their questions here.

/** The vehicle with its activities where they now are, in order of time. */
export function applyChanges(vehicle: Vehicle, changes: ScheduleChange[]): Vehicle {
  if (changes.length === 0) return vehicle;
  const schedule = changes.reduce(applyChange, vehicle.schedule).toSorted((a, b) => a.from - b.from);
  return { ...vehicle, schedule };
}

/** The activities that a command can name. The slot that one is only being moved to is left out, as is a planned burn. */
export const settledActivities = ({ schedule }: Vehicle): Activity[] =>
  schedule.filter(({ movingFrom, commanded }) => movingFrom === undefined && !commanded);

/** The scheduled burns that overlap a span. One that is being moved counts in both of its slots. */
export const scheduledBurns = ({ schedule }: Vehicle, during: Span): Activity[] =>
  schedule.filter((activity) => activity.deltaVMps && overlaps(activity, during));

/** What keeps a vehicle from thrusting. */
interface BurnObstacles {
  burns: Activity[];
  blackouts: Vehicle["blackouts"];
  /** Star-tracker outages, with the time that a burn keeps before and after each. */
  outages: Span[];
}

/** The obstacles during a span. A scheduled burn that is `moving` is not in its own way. */
export function burnObstacles(
  vehicle: Vehicle,
  during: Span,
  { outages, moving }: { outages?: Outages; moving?: Activity },
): BurnObstacles {
  const isMoving = ({ name, from, movingFrom = from }: Activity) =>
    name === moving?.name && movingFrom === moving.from;
  return {
    burns: scheduledBurns(vehicle, during).filter((burn) => !isMoving(burn)),
    blackouts: vehicle.blackouts.filter((blackout) => overlaps(blackout, during)),
    outages: vehicle.tracker ? keepOutsDuring(outages, during) : [],
  };
}
