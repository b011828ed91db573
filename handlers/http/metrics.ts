import type { FastifyInstance } from "fastify";
import { collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client";
import { SECOND } from "../../physics/time.ts";
import type { Services } from "../ports/services.ts";

/** `/metrics` needs no token, so it gives counts and times, and never a name. Add it before the routes that it times. */
export function addMetrics(
  app: FastifyInstance,
  services: () => Pick<Services, "vitals" | "health"> | undefined,
): void {
  const register = new Registry();
  const registers = [register];
  const gauge = (name: string, help: string, ...labelNames: string[]) =>
    new Gauge({ name: `gonogo_${name}`, help, labelNames, registers });
  const ready = gauge("ready", "1 if the bot has started, its store can be written and Slack is connected");
  const connected = gauge("slack_connected", "1 if Slack's clicks and commands can reach the bot");
  const open = gauge("open_incidents", "Incidents that are open");
  const due = gauge("work_due", "Jobs that are due or running", "lane");
  const late = gauge("urgent_work_late_seconds", "How long the oldest urgent job has been due", "lane");
  const requests = new Histogram({
    name: "gonogo_http_request_seconds",
    help: "Time taken to answer a request",
    labelNames: ["route", "status"],
    buckets: [0.01, 0.05, 0.25, 1, 5],
    registers,
  });
  collectDefaultMetrics({ register });

  app.addHook("onResponse", async (request, reply) => {
    const labels = { route: request.routeOptions.url ?? "none", status: reply.statusCode };
    requests.observe(labels, reply.elapsedTime / SECOND);
  });
  app.get("/metrics", async (request, reply) => {
    const vitals = await services()
      ?.vitals()
      .catch((err) => void request.log.warn({ err }, "the store gave no figures"));
    const health = await services()?.health();
    ready.set(vitals && health?.problems.length === 0 ? 1 : 0);
    connected.set(health?.slackConnected ? 1 : 0);
    open.set(vitals?.openIncidents ?? Number.NaN);
    due.reset();
    late.reset();
    for (const { queue: lane, ...load } of vitals?.queues ?? []) {
      due.set({ lane }, load.due);
      late.set({ lane }, load.urgentLateMs / SECOND);
    }
    return reply.type(register.contentType).send(await register.metrics());
  });
}
