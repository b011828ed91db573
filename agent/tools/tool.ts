import type { z } from "zod";
import type { Series } from "../../physics/telemetry/series.ts";
import type { Instant, Span } from "../../physics/time.ts";
import type { Fact } from "../../policy/advice/advice.ts";
import type { Finding } from "../../policy/anomaly/finding.ts";
import type { PlannerResult } from "../../policy/conjunction/planning.ts";
import type { Vehicle } from "../../policy/fleet/vehicle.ts";
import type { FactContext } from "../facts/fact.ts";
import { parseReply } from "../model/conversation.ts";

/** All that the tools can reach. Nothing here stores or sends anything. */
export interface ToolContext extends FactContext {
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
export type ToolResult = Fact[] | { rejected: string };

export interface Tool {
  name: string;
  description: string;
  parameters: z.ZodType;
  call(json: string): Promise<ToolResult>;
}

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
