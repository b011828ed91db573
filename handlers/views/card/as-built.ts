import type { Instant } from "../../../physics/time.ts";
import { defectsOfChannel } from "../../../policy/anomaly/defects.ts";
import { type LimitForecast, limitOf } from "../../../policy/anomaly/forecast.ts";
import { formatDuration, formatUtc } from "../../../policy/figures.ts";
import { type AsBuilt, valueOn, withUnit } from "../../../policy/fleet/as-built.ts";
import type { Channel } from "../../../policy/fleet/channels.ts";
import type { Vehicle } from "../../../policy/fleet/vehicle.ts";
import { capitalise, firstFew } from "../text.ts";

// What the build record says about a fault's channel: its limit as built against the drawing's, and its part's defects.

const MAX_DEFECTS = 3;

const differs = (limit: AsBuilt): boolean => valueOn("as_built", limit) !== limit.drawing;

function nameLimit(limit: AsBuilt, unit: string): string {
  const value = withUnit(valueOn("as_built", limit), unit);
  if (limit.measured !== undefined) return `its limit as built, ${value} (${limit.record})`;
  return limit.requirement
    ? `the drawing's limit, ${value} (${limit.requirement}, never measured)`
    : `its limit, ${value}`;
}

function compareWithDrawing(
  { limit, isPast, reachesAt, drawingAt }: LimitForecast,
  unit: string,
  now: Instant,
): string {
  const drawing = withUnit(limit.drawing, unit);
  if (drawingAt === undefined) return `The drawing's limit is ${drawing}.`;
  const gap = isPast
    ? ""
    : `, ${formatDuration(Math.abs(drawingAt - reachesAt))} ${drawingAt > reachesAt ? "later" : "sooner"}`;
  return `By the drawing's ${drawing} it would be ${formatUtc(drawingAt, now)}${gap}.`;
}

export function describeForecast(forecast: LimitForecast, now: Instant): string {
  const { says, unit, limit, latest, isPast, reachesAt, drift } = forecast;
  const rate = drift && withUnit(Number(Math.abs(drift.perHour).toPrecision(2)), unit);
  const moving = drift ? `, ${drift.perHour > 0 ? "rising" : "falling"} by ${rate} an hour` : "";
  const crossing = isPast
    ? `It has been past ${nameLimit(limit, unit)}, since at least ${formatUtc(reachesAt, now)}.`
    : `It reaches ${nameLimit(limit, unit)}, at about ${formatUtc(reachesAt, now)}.`;
  return [
    `${capitalise(says)} was ${withUnit(latest.value, unit)} at ${formatUtc(latest.at, now)}${moving}.`,
    crossing,
    ...(differs(limit) ? [compareWithDrawing(forecast, unit, now)] : []),
  ].join(" ");
}

/** A forecast in a few words, for a notification. */
export function summariseForecast({ limit, isPast, reachesAt }: LimitForecast, now: Instant): string {
  const name = differs(limit) ? "its limit as built" : "its limit";
  return isPast ? `It is past ${name}` : `It reaches ${name} at about ${formatUtc(reachesAt, now)}`;
}

/** The card's lines on a channel as built. There are none for a channel with no forecast and no record. */
export function describeAsBuilt(
  vehicle: Vehicle,
  channel: Channel,
  forecast: LimitForecast | undefined,
  now: Instant,
): string[] {
  const { says, unit } = channel;
  const limits = (["max", "min"] as const)
    .flatMap((side) => limitOf(channel, side) ?? [])
    .filter(differs)
    .map(
      (limit) =>
        `The limit on ${says} is ${withUnit(valueOn("as_built", limit), unit)} as built (${limit.record}), not the drawing's ${withUnit(limit.drawing, unit)}.`,
    );
  const defects = defectsOfChannel(vehicle, channel).map(
    ({ id, part, summary, disposition, operationsTold }) => {
      const fate = operationsTold === false ? `${disposition}; operations were not told` : disposition;
      return `• ${id}, ${part}: ${summary}. ${capitalise(fate)}.`;
    },
  );
  return [
    ...(forecast ? [describeForecast(forecast, now)] : limits),
    ...(defects.length > 0 ? ["Accepted defects of this part:", ...firstFew(defects, MAX_DEFECTS)] : []),
  ];
}
