import { DAY, overlaps, type Span } from "../../physics/time.ts";

const MOST_REMEMBERED = 64;

/**
 * Time zones take milliseconds to work out, and every timer of every incident asks about the rota. This gives a
 * search that works out whole days once for each source, which must not change afterwards.
 */
export function cacheByDay<Source extends object, Found extends Span>(
  search: (source: Source, span: Span) => Found[],
): (source: Source, span: Span) => Found[] {
  const bySource = new WeakMap<Source, Map<string, Found[]>>();
  return (source, span) => {
    const [first, last] = [Math.floor(span.from / DAY), Math.ceil(span.to / DAY)];
    const key = `${first} ${last}`;
    const known = bySource.get(source) ?? new Map<string, Found[]>();
    const found = known.get(key) ?? search(source, { from: first * DAY, to: last * DAY });
    if (known.size >= MOST_REMEMBERED) known.clear();
    bySource.set(source, known.set(key, found));
    return found.filter((one) => overlaps(one, span));
  };
}
