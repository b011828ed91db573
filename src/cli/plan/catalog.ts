import type { OtherTraffic } from "../../../physics/avoidance/screened-options.ts";
import { inferDragMps2 } from "../../../physics/screening/orbiter.ts";
import { type RescreenRequest, rescreen } from "../../../physics/screening/rescreen.ts";
import { DAY } from "../../../physics/time.ts";
import { readCatalog } from "../../catalog/read.ts";

/** What `gonogo plan` takes from the catalogue. */
interface CatalogUse {
  rescreen: OtherTraffic["rescreen"];
  /** From the decay of our element set, if that is fresh. */
  dragMps2?: number;
}

const never = (reason: string): CatalogUse => ({ rescreen: () => ({ status: "not_screened", reason }) });

/**
 * Reads the catalogue for a plan. A bad file is named and fails the run. The burns are still planned, but
 * are not called re-screened, because some objects are missing.
 */
export async function openCatalog(
  files: string[],
  { ourId, ...request }: Omit<RescreenRequest, "ourId"> & { ourId: number | string },
): Promise<CatalogUse> {
  if (files.length === 0) return never("there is no catalogue; give one with --catalog");
  try {
    const catalog = await readCatalog(files);
    for (const { id, where, reason } of catalog.leftOut)
      console.error(`Left out ${id ?? "?"} (${where}): ${reason}`);
    if (typeof ourId !== "number") return never("the message gives no catalogue number for our vehicle");
    const ours = catalog.get(ourId);
    const isFresh = ours && Math.abs(request.now - ours.epoch) <= request.freshDays * DAY;
    return {
      rescreen: (manoeuvres) => rescreen(catalog, { ...request, ourId }, manoeuvres),
      dragMps2: isFresh ? inferDragMps2(ours) : undefined,
    };
  } catch (error) {
    console.error((error as Error).message);
    process.exitCode = 1;
    return never("the catalogue cannot be read");
  }
}
