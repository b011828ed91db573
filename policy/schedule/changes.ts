import { DAY, type Instant } from "../../physics/time.ts";
import type { Remedy } from "../authority/proposal.ts";
import { readTime } from "../fleet/read-time.ts";
import type { Activity } from "../fleet/schedule.ts";

// Gonogo never edits a vehicle's file, so what it does to the schedule is kept as a list of changes.

/** One scheduled activity moved or shed. */
export interface ScheduleChange {
  activity: string;
  wasAt: Instant;
  /** Absent when the activity is shed. */
  startAt?: Instant;
  /** Its commands are under way, or ended with no evidence either way. */
  unconfirmed?: boolean;
}

/** A change is forgotten once its activity is older than any conjunction message that it could bear on. */
const KEPT_FOR = 30 * DAY;

const timeIn = (value: string | number | undefined): Instant | undefined =>
  typeof value === "string" ? readTime(value, "utc")?.toMillis() : undefined;

/** What a remedy's commands do to the schedule, whoever proposed it. */
export function changeMadeBy(remedy: Remedy | undefined): ScheduleChange | undefined {
  if (remedy?.values.activity === undefined) return undefined;
  const { action, values } = remedy;
  const activity = String(values.activity);
  const [wasAt, startAt] = [timeIn(values.wasAt), timeIn(values.startAt)];
  if (startAt === undefined) return undefined;
  if (action === "payload_load_shed") return { activity, wasAt: startAt };
  return wasAt === undefined ? undefined : { activity, wasAt, startAt };
}

export const addChange = (
  changes: ScheduleChange[],
  change: ScheduleChange,
  now: Instant,
): ScheduleChange[] => [...changes, change].filter(({ wasAt, startAt = wasAt }) => now < startAt + KEPT_FOR);

export const findActivity = (activities: Activity[], name: string, at: Instant): Activity | undefined =>
  activities.find((one) => one.name === name && one.from === at && one.movingFrom === undefined);

export const moveActivity = (activity: Activity, startAt: Instant): Activity => ({
  ...activity,
  from: startAt,
  to: startAt + activity.to - activity.from,
});

/** An activity whose move is unconfirmed holds both of its slots, and one whose shedding is unconfirmed stays. */
export function applyChange(activities: Activity[], change: ScheduleChange): Activity[] {
  const { wasAt, startAt, unconfirmed } = change;
  const activity = findActivity(activities, change.activity, wasAt);
  if (!activity) return activities;
  const others = activities.filter(
    (one) => one !== activity && !(one.name === activity.name && one.movingFrom === wasAt),
  );
  if (startAt === undefined) return unconfirmed ? activities : others;
  // The team has since written the move into the file, and another activity of that name has the old slot.
  if (findActivity(activities, activity.name, startAt)) return activities;
  const moved = moveActivity(activity, startAt);
  return unconfirmed ? [...activities, { ...moved, movingFrom: wasAt }] : [...others, moved];
}
