import type { OtherTraffic } from "../../../physics/avoidance/screened-options.ts";
import { type RescreenRequest, rescreen } from "../../../physics/screening/rescreen.ts";
import { readCatalog } from "../../catalog/read.ts";

const never =
  (reason: string): OtherTraffic["rescreen"] =>
  () => ({ status: "not_screened", reason });

/**
 * How `gonogo plan` re-screens its burns. A bad file is named and fails the run. The burns are still planned, but
 * are not called re-screened, because some objects are missing.
 */
export async function rescreenWith(
  files: string[],
  { ourId, ...request }: Omit<RescreenRequest, "ourId"> & { ourId: number | string },
): Promise<OtherTraffic["rescreen"]> {
  if (files.length === 0) return never("there is no catalogue; give one with --catalog");
  try {
    const catalog = await readCatalog(files);
    for (const { id, where, reason } of catalog.leftOut)
      console.error(`Left out ${id ?? "?"} (${where}): ${reason}`);
    if (typeof ourId !== "number") return never("the message gives no catalogue number for our vehicle");
    return (burns) => rescreen(catalog, { ...request, ourId }, burns);
  } catch (error) {
    console.error((error as Error).message);
    process.exitCode = 1;
    return never("the catalogue cannot be read");
  }
}
