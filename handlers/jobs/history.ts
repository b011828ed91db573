import { once } from "node:events";
import pLimit from "p-limit";
import { type Series, usable } from "../../physics/telemetry/series.ts";
import type { Span } from "../../physics/time.ts";
import { vehicleNamed } from "../../policy/fleet/fleet.ts";
import type { Vehicle } from "../../policy/fleet/vehicle.ts";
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

const READS_AT_ONCE = 4;

/** Several channels' good samples. One that has not come after `waitMs` of wall time is left out. */
export async function readChannels(
  services: Pick<Services, "fleet" | "telemetryOf" | "log">,
  vehicle: Vehicle,
  names: string[],
  span: Span,
  waitMs: number,
): Promise<Map<string, Series>> {
  const read = new Map<string, Series>();
  const late = AbortSignal.timeout(waitMs);
  const inTurn = pLimit(READS_AT_ONCE);
  async function readOne(name: string): Promise<void> {
    if (!late.aborted) read.set(name, usable(await readHistory(services, vehicle.name, name, span), span.to));
  }
  const all = Promise.all(names.map((name) => inTurn(readOne, name)));
  await Promise.race([all, once(late, "abort")]);
  return new Map(read);
}
