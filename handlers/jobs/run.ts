import type { Instant } from "../../physics/time.ts";
import type { Desk } from "../ports.ts";
import type { Poster } from "../slack/poster.ts";
import { submit } from "../submit.ts";
import { takeAlarms } from "./alarms.ts";
import { handOver, reportWeekly } from "./bulletins.ts";
import { command } from "./command.ts";
import { CONSULTATIONS } from "./consult.ts";
import { digest } from "./digest.ts";
import { enclose, notice } from "./draw.ts";
import { heartbeat } from "./heartbeat.ts";
import type { Job, JobKind } from "./job.ts";
import { tellOfLocks } from "./locks.ts";
import { plan, predict } from "./plan.ts";
import { drawOrEscalate, ring, ringForNotice } from "./ring.ts";
import { warnOfGaps } from "./rota.ts";
import { drawRule, guard } from "./rules.ts";
import { fetchFeeds, screen } from "./screen.ts";
import { watch } from "./watch.ts";

/** A job reads what it needs from the store, may run twice, and may name a time to run again. */
type JobHandler = (desk: Desk, subject: string, poster: Poster) => Promise<Instant | undefined>;

const wake: JobHandler = async (desk, logId) => (await submit(desk, logId, { type: "tick" })).wakeAt;

/** As `wake`, for one incident, which may be closed. */
const review: JobHandler = async (desk, incidentId) => {
  const found = await desk.logs.find(incidentId);
  if (found) await submit(desk, found.state.id, { type: "tick" }, { incidentId });
  return undefined;
};

const JOBS: Record<JobKind, JobHandler> = {
  wake,
  review,
  command,
  locks: tellOfLocks,
  checkStore: (desk, lastTs) => desk.checkStore(lastTs).then(() => undefined),
  ring,
  ringForNotice,
  heartbeat,
  draw: drawOrEscalate,
  notice,
  digest,
  enclose,
  plan,
  predict,
  watch,
  guard,
  rule: drawRule,
  alarms: takeAlarms,
  screen,
  feeds: fetchFeeds,
  gaps: warnOfGaps,
  ...CONSULTATIONS,
  handover: handOver,
  report: reportWeekly,
};

export const runJob = (desk: Desk, poster: Poster, { kind, subject }: Job): ReturnType<JobHandler> =>
  JOBS[kind as JobKind](desk, subject, poster);
