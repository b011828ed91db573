import { type Instant, MINUTE, SECOND } from "../../physics/time.ts";
import type { Services } from "../ports/services.ts";
import type { QueueName } from "./job.ts";

type Needs = Pick<Services, "now" | "heartbeat" | "vitals" | "health" | "log">;

const EVERY = MINUTE;

/** The socket takes a moment to open after a start or a drop, which should not cost a whole beat. */
const WHILE_UNWELL = 2 * SECOND;

/** Urgent work that is this late is stuck, and not merely being retried. */
export const STUCK_AFTER = 5 * MINUTE;

/** The queues that carry warnings to people and commands to vehicles. */
export const VITAL_QUEUES: QueueName[] = ["commands", "pager", "slack", "physics"];

/** The heartbeat is a job like any other, so it goes out only if the store can be written and the queue delivers. */
export async function sendHeartbeat(services: Needs): Promise<Instant | undefined> {
  if (!services.heartbeat) return undefined;
  // Each problem has been logged where it was found.
  if ((await services.health()).problems.length > 0) return services.now() + WHILE_UNWELL;
  const { queues } = await services.vitals();
  const stuck = queues.filter(
    ({ queue, urgentLateMs }) => VITAL_QUEUES.includes(queue) && urgentLateMs > STUCK_AFTER,
  );
  if (stuck.length > 0) services.log.error({ stuck }, "Urgent work is stuck, so the heartbeat is withheld");
  else
    await services.heartbeat().catch((err) => services.log.warn({ err }, "The heartbeat could not be sent"));
  return services.now() + EVERY;
}
