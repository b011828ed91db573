import type { FastifyPluginAsync } from "fastify";
import { z } from "zod";
import { MAX_OEM_BYTES } from "../../physics/formats/oem/read.ts";
import { iso } from "../../physics/time.ts";
import { idPrefix } from "../../policy/fleet/vehicle.ts";
import { listEphemerisTroubles } from "../ephemerides.ts";
import { job } from "../jobs/job.ts";
import type { Services } from "../ports/services.ts";
import { sendProblem } from "./problem.ts";

type Needs = Pick<Services, "now" | "fleet" | "logs" | "physics" | "ephemerides" | "enqueue">;

const params = z.object({ name: z.string() });

export const ephemerisRoutes =
  (ready: () => Needs): FastifyPluginAsync =>
  async (app) => {
    app.put("/vehicles/:name/ephemeris", { bodyLimit: MAX_OEM_BYTES }, async (request, reply) => {
      const services = ready();
      const wanted = idPrefix(params.parse(request.params).name).toLowerCase();
      const vehicle = services.fleet.vehicles.find(({ name }) => idPrefix(name).toLowerCase() === wanted);
      if (!vehicle) return sendProblem(reply, 404, "There is no such vehicle in the fleet.");
      const saved = await services.ephemerides.save(vehicle, String(request.body ?? ""));
      if ("refused" in saved) return sendProblem(reply, 400, saved.refused);
      await services.enqueue([job("checkEphemerides", "fleet", services.now())]);

      const { createdAt, coverage, states, hasCovariance, caveats } = saved.summary;
      const { held } = await services.ephemerides.find(vehicle);
      const troubles =
        held?.source === "file"
          ? ["The ephemeris in the fleet folder is newer, and stays in use."]
          : await listEphemerisTroubles(services, vehicle);
      return {
        vehicle: vehicle.name,
        createdAt: iso(createdAt),
        coverage: coverage.map(({ from, to }) => ({ from: iso(from), to: iso(to) })),
        states,
        hasCovariance,
        warnings: [...caveats, ...(troubles ?? [])],
      };
    });
  };
