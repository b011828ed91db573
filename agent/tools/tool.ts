import { z } from "zod";
import type { Series } from "../../physics/telemetry/series.ts";
import type { ChangedChannel } from "../../physics/telemetry/unusual.ts";
import type { Instant, Span } from "../../physics/time.ts";
import type { Fact } from "../../policy/advice/advice.ts";
import type { Finding } from "../../policy/anomaly/finding.ts";
import type { PlannerResult } from "../../policy/conjunction/planning.ts";
import type { Channel } from "../../policy/fleet/channels.ts";
import type { Vehicle } from "../../policy/fleet/vehicle.ts";
import type { Command } from "../../policy/procedure/sequence.ts";
import type { FactContext } from "../facts/fact.ts";
import type { FleetContext } from "../facts/fleet.ts";
import { parseReply } from "../model/conversation.ts";

/** All that the tools can reach. Nothing here stores or sends anything. */
export interface ToolContext extends FactContext {
  fleetContext: FleetContext;
  /** The channels that changed as the incident began, and how many could and could not be compared. */
  findChanges(): Promise<{
    changed: (ChangedChannel & { channel: Channel })[];
    judged: number;
    unjudged: number;
  }>;
  /** The vehicle's commands of the last day, newest first. */
  listCommands(): Promise<{ at: Instant; command: Command }[]>;
  /** Empty if there is no telemetry. */
  history(field: string, span: Span): Promise<Series>;
  passes(): Promise<Span[] | undefined>;
  orbitMin(vehicle: Vehicle): Promise<number>;
  /** The real planner, for this vehicle or an imagined one. */
  plan(vehicle: Vehicle, plannedStartAt?: Instant): Promise<PlannerResult>;
  /** The real detectors, likewise. */
  examine(vehicle: Vehicle): Promise<Finding[]>;
}

/** A model may cite the facts. A rejection is no fact, since it may repeat what the model said. */
type ToolResult = Fact[] | { rejected: string };

export interface Tool {
  name: string;
  description: string;
  parameters: z.ZodType;
  call(json: string): Promise<ToolResult>;
}

export const NO_ARGUMENTS = z.object({});

/** A tool whose arguments are validated before it runs. */
export function defineTool<Arguments>(
  name: string,
  description: string,
  parameters: z.ZodType<Arguments>,
  run: (given: Arguments) => ToolResult | Promise<ToolResult>,
): Tool {
  return {
    name,
    description,
    parameters,
    async call(json) {
      const given = parseReply(parameters, json.trim() || "{}");
      return "error" in given ? { rejected: given.error } : run(given.value);
    },
  };
}
