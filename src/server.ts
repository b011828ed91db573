import { type FastifyBaseLogger, type FastifyInstance, fastify } from "fastify";
import { addApi } from "../handlers/http/api.ts";
import type { Services } from "../handlers/ports/services.ts";
import { MINUTE } from "../physics/time.ts";

/** An HTTP server with the API on it, not yet listening. */
export function createServer(
  log: FastifyBaseLogger,
  token: string,
  services: () => Services | undefined,
): FastifyInstance {
  const app = fastify({
    loggerInstance: log.child({}, { level: "warn" }),
    requestTimeout: MINUTE,
    forceCloseConnections: true,
  });
  addApi(app, { token, services });
  return app;
}
