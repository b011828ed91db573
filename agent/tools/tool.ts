import type { z } from "zod";
import type { Series } from "../../physics/telemetry/series.ts";
import type { Instant, Span } from "../../physics/time.ts";
import type { Finding } from "../../policy/anomaly/finding.ts";
import type { Proposal } from "../../policy/authority/proposal.ts";
import type { Vehicle } from "../../policy/fleet/vehicle.ts";
import type { IncidentContext } from "../../policy/incident/context.ts";
import type { PlannerResult } from "../../policy/incident/inputs.ts";
import { parseReply } from "../model/conversation.ts";

/** All that the tools can reach. Nothing here stores or sends anything. */
export interface ToolContext {
  context: IncidentContext;
  kp?: number;
  /** A proposal in the card's own words. */
  describe(proposal: Proposal): string;
  /** Empty if there is no telemetry. */
  history(field: string, span: Span): Promise<Series>;
  passes(): Promise<Span[] | undefined>;
  orbitMin(vehicle: Vehicle): Promise<number>;
  /** The real planner, for this vehicle or an imagined one. */
  plan(vehicle: Vehicle, plannedStartAt?: Instant): Promise<PlannerResult>;
  /** The real detectors, likewise. */
  examine(vehicle: Vehicle): Promise<Finding[]>;
}

/** Lines become evidence. A rejection does not, since it may repeat what the model said. */
export type ToolResult = { lines: string[] } | { rejected: string };

export interface Tool {
  name: string;
  description: string;
  parameters: z.ZodType;
  call(json: string): Promise<ToolResult>;
}

/** Lines of a result, of which those that do not apply are left out. */
export type Lines = (string | false | undefined)[];

export const present = (lines: Lines): string[] => lines.flatMap((line) => line || []);

/** A tool whose arguments are validated before it runs. */
export function defineTool<Arguments>(
  name: string,
  description: string,
  parameters: z.ZodType<Arguments>,
  run: (given: Arguments) => Lines | { rejected: string } | Promise<Lines | { rejected: string }>,
): Tool {
  return {
    name,
    description,
    parameters,
    async call(json) {
      const given = parseReply(parameters, json.trim() || "{}");
      const result = "error" in given ? { rejected: given.error } : await run(given.value);
      return Array.isArray(result) ? { lines: present(result) } : result;
    },
  };
}
