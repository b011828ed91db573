import { medianEpoch } from "../../physics/screening/catalog.ts";
import { DAY } from "../../physics/time.ts";
import { formatDuration } from "../../policy/figures.ts";
import { readCatalog } from "../catalog/read.ts";
import { checkFailed, checkPassed, type DoctorCheck } from "./check.ts";

/** CelesTrak is not tried: it blocks those who ask too often. */
export const checkCatalog: DoctorCheck = async ({ fleet }) => {
  if (!fleet) return [];
  const { catalogs, celestrak, freshDays } = fleet.sky;
  if (catalogs.length === 0)
    return [
      checkPassed(
        "catalogue",
        celestrak
          ? "from CelesTrak, not tried"
          : "there is none, so a burn is not re-screened and always needs a person",
      ),
    ];
  const catalog = await readCatalog(catalogs).catch((error: Error) => error);
  if (catalog instanceof Error)
    return [checkFailed("catalogue", catalog.message, "Check sky.catalogs in fleet.yaml.")];
  const ageMs = Date.now() - (medianEpoch(catalog.objects) ?? 0);
  if (ageMs > freshDays * DAY && !celestrak) {
    const detail = `its element sets are ${formatDuration(ageMs)} old, and sky.freshDays is ${freshDays}`;
    return [checkFailed("catalogue", detail, "Keep the files up to date, or turn on sky.celestrak.")];
  }
  return [
    checkPassed("catalogue", `objects: ${catalog.objects.length}; left out: ${catalog.leftOut.length}`),
  ];
};
