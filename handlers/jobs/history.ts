import type { Series } from "../../physics/telemetry/series.ts";
import type { Span } from "../../physics/time.ts";
import { vehicleNamed } from "../../policy/fleet/fleet.ts";
import type { Services } from "../ports/services.ts";

/** A field's readings. A history that cannot be had is empty, and whatever reads it then says that it is blind. */
export async function readHistory(
  services: Pick<Services, "fleet" | "telemetryOf" | "log">,
  vehicle: string,
  field: string,
  span: Span,
): Promise<Series> {
  try {
    const known = vehicleNamed(services.fleet, vehicle);
    return (known && (await services.telemetryOf(known)?.history(known.name, field, span))) ?? [];
  } catch (err) {
    services.log.warn({ err, vehicle, field }, "no telemetry history");
    return [];
  }
}
