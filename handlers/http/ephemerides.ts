import type { FastifyPluginAsync } from "fastify";
import { MAX_OEM_BYTES } from "../../physics/formats/oem/read.ts";
import { iso } from "../../physics/time.ts";
import { type EphemerisServices, listEphemerisTroubles } from "../ephemeris-troubles.ts";
import { job } from "../jobs/job.ts";
import type { Services } from "../ports/services.ts";
import { sendProblem } from "./problem.ts";
import { findVehicle } from "./vehicles.ts";

type Needs = EphemerisServices & Pick<Services, "enqueue">;

export const ephemerisRoutes =
  (ready: () => Needs): FastifyPluginAsync =>
  async (app) => {
    app.put("/vehicles/:name/ephemeris", { bodyLimit: MAX_OEM_BYTES }, async (request, reply) => {
      const services = ready();
      const vehicle = findVehicle(services.fleet, request.params);
      const saved = await services.ephemerides.save(vehicle, String(request.body ?? ""));
      if ("refused" in saved) return sendProblem(reply, 400, saved.refused);
      await services.enqueue([job("checkEphemerides", "fleet", services.now())]);

      const { createdAt, coverage, states, hasCovariance, caveats } = saved.summary;
      const { held } = await services.ephemerides.find(vehicle);
      const troubles =
        held?.source === "file"
          ? ["The ephemeris in the fleet folder is newer, and stays in use."]
          : (await listEphemerisTroubles(services, vehicle))?.map(({ says }) => says);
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
