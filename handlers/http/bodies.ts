import type { FastifyError } from "fastify";
import { z } from "zod";
import { CdmError } from "../../physics/formats/cdm/cdm.ts";
import { JsonLimitError, parseJson } from "../../physics/formats/json.ts";
import type { Services } from "../ports/services.ts";
import { httpError } from "./problem.ts";

const MAX_PROBLEMS = 5;
const MAX_CHARACTERS = 1000;

export class UnreadableBody extends Error {
  readonly statusCode = 400;
}

export function parseJsonBody(body: unknown): unknown {
  try {
    return parseJson(String(body));
  } catch (error) {
    throw new UnreadableBody(
      error instanceof JsonLimitError ? `The body is ${error.message}.` : "The body must be JSON.",
    );
  }
}

/** The first few things wrong with a body. A large one can have a million. */
export function describeProblems({ issues }: z.ZodError): string {
  const first = z.prettifyError({ issues: issues.slice(0, MAX_PROBLEMS) }).slice(0, MAX_CHARACTERS);
  return issues.length > MAX_PROBLEMS ? `${first}\n…and ${issues.length - MAX_PROBLEMS} more` : first;
}

/** Why a body was refused, if it arrived and could not be read. */
function causeOf(error: FastifyError): string | undefined {
  if (error instanceof z.ZodError) return describeProblems(error);
  return error instanceof CdmError || error instanceof UnreadableBody ? error.message : undefined;
}

/** Route options that tell the channel when a body is refused, because it may hold a warning that nobody has seen. */
export const reportRefusals = (
  ready: () => Pick<Services, "now" | "notices">,
  topic: string,
  bodyLimit: number,
) => ({
  bodyLimit,
  async errorHandler(error: FastifyError): Promise<never> {
    const tooLarge = error.statusCode === 413 && `It is larger than the limit of ${bodyLimit / 1e6} MB.`;
    const cause = tooLarge || causeOf(error);
    if (cause) await ready().notices.add(topic, cause, ready().now());
    throw tooLarge ? httpError(413, tooLarge) : error;
  },
});
