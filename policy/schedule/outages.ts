import { DAY, eachOrbit, HOUR, type Instant, MINUTE, type Span } from "../../physics/time.ts";
import { formatUtc } from "../figures.ts";

/** `keepOut` is any one outage, with the time that a burn keeps before and after it. */
interface EachOrbit {
  status: "each_orbit";
  keepOut: Span;
  orbitMin: number;
}

type Prediction = { status: "none" } | EachOrbit;

/** When a star tracker will keep its vehicle from burning, or why that cannot be told and what was `last` known. */
export type Outages = Prediction | { status: "unknown"; reason: string; last?: Prediction };

/** What a vehicle's log keeps of its tracker: the last prediction, and why any look since has given none. */
export interface OutageForecast {
  predicted?: { outages: Prediction; at: Instant };
  doubt?: string;
}

/** Each fit differs a little from the last. A prediction is replaced once it is this far out. */
export const OUTAGE_DRIFT = MINUTE;

const CONFIRM_EVERY = 6 * HOUR;
/** A prediction that has missed its confirmation no longer clears a burn. For a day it can still rule one out. */
const CLEARS_FOR = CONFIRM_EVERY + HOUR;
const RULES_OUT_FOR = DAY;

export const updateForecast = (
  outageForecast: OutageForecast | undefined,
  outages: Outages,
  at: Instant,
): OutageForecast =>
  outages.status === "unknown"
    ? { ...outageForecast, doubt: outages.reason }
    : { predicted: { outages, at } };

/** The outages as far as they are known now. Undefined before the first look. */
export function outagesAt({ predicted, doubt }: OutageForecast = {}, now: Instant): Outages | undefined {
  if (!predicted) return doubt === undefined ? undefined : { status: "unknown", reason: doubt };
  const { outages, at } = predicted;
  if (doubt === undefined && now < at + CLEARS_FOR) return outages;
  const reason = doubt ?? `the last prediction is from ${formatUtc(at)}`;
  return { status: "unknown", reason, last: now < at + RULES_OUT_FOR ? outages : undefined };
}

/** The outages that a burn must miss. */
export function recurring(outages: Outages | undefined): EachOrbit | undefined {
  const known = outages?.status === "unknown" ? outages.last : outages;
  return known?.status === "each_orbit" ? known : undefined;
}

export function keepOutsDuring(outages: Outages | undefined, during: Span): Span[] {
  const known = recurring(outages);
  return known ? eachOrbit(known.keepOut, known.orbitMin, during) : [];
}

function agree(known: Prediction, fresh: Prediction): boolean {
  if (known.status === "none" || fresh.status === "none") return known.status === fresh.status;
  const { from, to } = fresh.keepOut;
  const near = (span: Span) => Math.max(Math.abs(span.from - from), Math.abs(span.to - to)) < OUTAGE_DRIFT;
  return known.orbitMin === fresh.orbitMin && keepOutsDuring(known, fresh.keepOut).some(near);
}

/** What of a look is worth recording. A prediction that still holds is confirmed as it is, so that no plan goes stale. */
export function findOutageNews(
  fresh: Outages,
  { predicted, doubt }: OutageForecast = {},
  now: Instant,
): Outages | undefined {
  if (fresh.status === "unknown") return doubt === undefined ? fresh : undefined;
  if (!predicted || !agree(predicted.outages, fresh)) return fresh;
  return doubt !== undefined || now >= predicted.at + CONFIRM_EVERY ? predicted.outages : undefined;
}
