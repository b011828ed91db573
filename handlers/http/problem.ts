import { STATUS_CODES } from "node:http";
import type { FastifyReply } from "fastify";

/** Answers with an RFC 9457 problem. */
export function sendProblem(
  reply: FastifyReply,
  status: number,
  detail: string,
  more: object = {},
): FastifyReply {
  return reply
    .code(status)
    .type("application/problem+json")
    .send({ type: "about:blank", title: STATUS_CODES[status], status, detail, ...more });
}

/** An error that the API answers with this status. */
export const httpError = (statusCode: number, message: string): Error =>
  Object.assign(new Error(message), { statusCode });
