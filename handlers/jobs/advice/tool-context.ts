import type { ToolContext } from "../../../agent/tools/tool.ts";
import type { BurnLimits } from "../../../physics/avoidance/burn-limits.ts";
import { secondsPerRadian } from "../../../physics/orbit/propagate.ts";
import { DAY, type Instant } from "../../../physics/time.ts";
import { governingAssessment } from "../../../policy/conjunction/approach.ts";
import type { IncidentContext } from "../../../policy/incident/context.ts";
import { passesOf } from "../../catalog.ts";
import { conjunctionIn } from "../../cdms.ts";
import { findChangedChannels, listRecentCommands } from "../../evidence.ts";
import type { Services } from "../../ports/services.ts";
import { buildFleetContext } from "../../questions/fleet-context.ts";
import type { DecisionServices } from "../../submit.ts";
import { KIND_NAME, proposalPhrase } from "../../views/phrases.ts";
import { readHistory } from "../history.ts";
import { examineVehicle } from "../monitoring/detectors.ts";
import { buildPlanningTask } from "../planning/plan.ts";

export type ToolServices = DecisionServices &
  Pick<Services, "feeds" | "ephemerides" | "rules" | "physics" | "log" | "cdms">;

/** The planned option is one burn at that very time. Several burns or a spell of drag can only be searched from it on. */
const startNoSoonerThan = (limits: BurnLimits, startAt: Instant): BurnLimits => ({
  ...limits,
  plannedStartAt: startAt,
  notBeforeAt: limits.notBeforeAt ?? limits.earliestStartAt,
  earliestStartAt: Math.max(limits.earliestStartAt, startAt),
});

/** What the model's tools get in place of the services: ways to read and to compute, and none to store or to send. */
export function buildToolContext(services: ToolServices, context: IncidentContext): ToolContext {
  const { physics, log } = services;
  const { vehicle, now, incident } = context;
  const telemetry = vehicle && services.telemetryOf(vehicle);
  const warning = governingAssessment(incident);
  return {
    context,
    kp: services.feeds?.kp(),
    describe: (proposal) => proposalPhrase(proposal, incident, now),
    nameOption: (kind) => KIND_NAME[kind],
    fleetContext: buildFleetContext(services),
    findChanges: async () =>
      vehicle
        ? findChangedChannels(services, vehicle, { from: incident.openedAt, to: now })
        : { changed: [], judged: 0, unjudged: 0 },
    listCommands: () => listRecentCommands(services, context.state.id, { from: now - DAY, to: now }),
    history: async (field, span) =>
      (await readHistory(services, incident.vehicle, field, span)).filter(({ value }) =>
        Number.isFinite(value),
      ),
    passes: async () => vehicle && passesOf(services, vehicle, { from: now, to: now + 2 * DAY }),
    async orbitMin({ orbitMin = 0 }) {
      return warning
        ? (2 * Math.PI * secondsPerRadian((await conjunctionIn(services, warning)).ours)) / 60
        : orbitMin;
    },
    async plan(imagined, plannedStartAt) {
      if (!warning) return { options: [] };
      const { limits, passes, ...problem } = await buildPlanningTask(services, context, imagined, warning);
      if ("impossible" in limits) return { options: [], obstacle: limits.impossible };
      const moved = plannedStartAt === undefined ? limits : startNoSoonerThan(limits, plannedStartAt);
      try {
        return { ...(await physics.plan({ ...problem, limits: moved })), passes };
      } catch (error) {
        log.warn({ err: error }, "the planner failed on a what-if");
        return { options: [], obstacle: "the planner failed" };
      }
    },
    examine: async (imagined) => (telemetry ? (await examineVehicle(services, imagined)).findings : []),
  };
}
