/** Milliseconds since 1970, in UTC. */
export type Instant = number;

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

export interface Span {
  from: Instant;
  to: Instant;
}

export const overlaps = (a: Span, b: Span): boolean => a.from < b.to && b.from < a.to;

export const iso = (instant: Instant): string => new Date(instant).toISOString();

/** What is left of some spans outside a gap. */
export const without = <Stretch extends Span>(spans: Stretch[], gap: Span): Stretch[] =>
  spans
    .flatMap((span) => [
      { ...span, to: Math.min(span.to, gap.from) },
      { ...span, from: Math.max(span.from, gap.to) },
    ])
    .filter(({ from, to }) => from < to);

/** The returns of something that happens once an orbit, as far as they touch `during`. */
export function eachOrbit(once: Span, orbitMin: number, during: Span): Span[] {
  const period = orbitMin * MINUTE;
  const first = Math.floor((during.from - once.to) / period);
  const count = Math.ceil((during.to - once.from) / period) - first;
  return Array.from({ length: Math.max(0, count) }, (_, index) => {
    const shift = (first + index) * period;
    return { from: once.from + shift, to: once.to + shift };
  }).filter((span) => overlaps(span, during));
}
