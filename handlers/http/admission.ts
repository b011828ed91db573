import type { onRequestAsyncHookHandler } from "fastify";
import { sendProblem } from "./problem.ts";

const RETRY_AFTER_S = 5;
const MOST_REQUESTS = 1000;

/** The most bytes that a route's unfinished requests may hold together. A body of unstated length counts as a small one. */
const MOST_BYTES = 50e6;

/**
 * A hook that refuses a request, before its body is read, while its route is over that limit. The status is
 * 503, because senders such as Alertmanager try again after that and drop the alert after a 429.
 */
export function limitConcurrency(): onRequestAsyncHookHandler {
  const inHand = new Map<string | undefined, { count: number; bytes: number }>();
  return async (request, reply) => {
    const route = request.routeOptions.url;
    const load = inHand.get(route) ?? { count: 0, bytes: 0 };
    inHand.set(route, load);
    if (load.count >= MOST_REQUESTS || load.bytes >= MOST_BYTES) {
      const detail = `This route works on ${MOST_REQUESTS} requests or ${MOST_BYTES / 1e6} MB at a time, and has that in hand. Nothing was stored. Send this again in ${RETRY_AFTER_S} s.`;
      return sendProblem(reply.header("retry-after", RETRY_AFTER_S), 503, detail);
    }
    const bytes = Number(request.headers["content-length"] ?? 0);
    load.count += 1;
    load.bytes += bytes;
    reply.raw.once("close", () => {
      load.count -= 1;
      load.bytes -= bytes;
    });
    return undefined;
  };
}
