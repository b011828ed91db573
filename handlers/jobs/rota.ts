import { DAY, type Instant } from "../../physics/time.ts";
import { formatUtc } from "../../policy/figures.ts";
import { gapsDuring } from "../../policy/rota/cover.ts";
import type { Services } from "../ports.ts";
import { ROTA_GAP } from "../views/notice.ts";

/** Once a day, tells the channel of gaps that begin two days ahead, which leaves time to fill them. */
export async function warnOfGaps(services: Services): Promise<Instant> {
  const now = services.now();
  const today = Math.floor(now / DAY) * DAY;
  const day = { from: today + 2 * DAY, to: today + 3 * DAY };
  const receipt = `gaps:${day.from}`;
  const { rota } = services.fleet;
  const gaps = rota && !(await services.documents.find(receipt)) ? gapsDuring(rota, day) : [];
  if (gaps.length > 0) {
    const line = gaps.map(({ from, to }) => `${formatUtc(from)} to ${formatUtc(to)}`).join("; ");
    await services.notices.add(ROTA_GAP, line, now);
    await services.documents.keep(receipt, line);
  }
  return today + DAY;
}
