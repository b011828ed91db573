import type { Instant } from "../../physics/time.ts";
import { checkEphemerides } from "../ephemeris-troubles.ts";
import type { Services } from "../ports/services.ts";
import { submitCandidate } from "../provider-screening.ts";
import type { Poster } from "../slack/posting/poster.ts";
import { submit } from "../submit.ts";
import { CONSULTATIONS } from "./advice/consult.ts";
import { postHandover, postWeeklyReport } from "./bulletins.ts";
import { sendHeartbeat } from "./heartbeat.ts";
import type { Job, JobKind } from "./job.ts";
import { announceLocks } from "./locks.ts";
import { takeAlarms } from "./monitoring/alarms.ts";
import { watchVehicle } from "./monitoring/detectors.ts";
import { checkFlightRules, postRuleCard } from "./monitoring/flight-rules.ts";
import { checkRunbookTriggers, reviewRunbooks } from "./monitoring/runbooks.ts";
import { fetchFeeds, screenFleetForConjunctions } from "./monitoring/screening.ts";
import { pageForNotice, postOrEscalate, syncPager } from "./page.ts";
import { offerBurnChanges } from "./planning/burn-changes.ts";
import { weighBurnRisk } from "./planning/burn-risk.ts";
import { planAvoidance, predictMiss } from "./planning/plan.ts";
import { screenPlannedBurn } from "./planning/planned-burn.ts";
import { proposeReturn } from "./planning/return-to-slot.ts";
import { postAttachments, postNotice } from "./posting/card-and-thread.ts";
import { postDailyDigest } from "./posting/daily-digest.ts";
import { postDigest } from "./posting/digest.ts";
import { raiseIfNearRed } from "./posting/near-red.ts";
import { sendCommands } from "./send-commands.ts";

/** A job reads what it needs from the store, may run twice, and may name a time to run again. */
type JobHandler = (services: Services, subject: string, poster: Poster) => Promise<Instant | undefined>;

const runTimers: JobHandler = async (services, logId) =>
  (await submit(services, logId, { type: "tick" })).wakeAt;

/** As `runTimers`, for one incident, which may be closed. */
const review: JobHandler = async (services, incidentId) => {
  const found = await services.logs.find(incidentId);
  if (found) await submit(services, found.state.id, { type: "tick" }, { incidentId });
  return undefined;
};

const JOBS: Record<JobKind, JobHandler> = {
  runTimers,
  review,
  command: sendCommands,
  locks: announceLocks,
  checkStore: (services, lastTs) => services.checkStore(lastTs).then(() => undefined),
  syncPager,
  pageForNotice,
  heartbeat: sendHeartbeat,
  postCard: postOrEscalate,
  notice: postNotice,
  digest: postDigest,
  postAttachments,
  submitCandidate,
  plan: planAvoidance,
  predict: predictMiss,
  weighBurnRisk,
  proposeReturn,
  screenPlannedBurn,
  offerBurnChanges,
  runDetectors: watchVehicle,
  checkFlightRules,
  checkRunbookTriggers,
  reviewRunbooks,
  postRuleCard,
  alarms: takeAlarms,
  screen: screenFleetForConjunctions,
  feeds: fetchFeeds,
  checkEphemerides,
  raiseIfNearRed,
  ...CONSULTATIONS,
  postDailyDigest,
  handover: postHandover,
  report: postWeeklyReport,
};

export const runJob = (services: Services, poster: Poster, { kind, subject }: Job): ReturnType<JobHandler> =>
  JOBS[kind as JobKind](services, subject, poster);
