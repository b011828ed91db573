import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import { isClutter } from "./folder.ts";

/** Whatever else lies beside the fleet's own files may be the bot's, and change all the time. */
const AT_THE_TOP =
  /^(vehicles|classes|contacts|ephemerides|records|runbooks|telemetry)$|note|rota|\.(ya?ml|ics)(\.txt)?$/i;

async function stampsIn(dir: string, depth: number): Promise<string[]> {
  const names = (await readdir(dir).catch(() => [])).filter(
    (name) => !isClutter(name) && (depth > 0 || AT_THE_TOP.test(name)),
  );
  const stamps = names.sort().map(async (name) => {
    const path = join(dir, name);
    const found = await stat(path).catch(() => undefined);
    if (!found?.isDirectory()) return [`${path} ${found?.ino} ${found?.size} ${found?.ctimeMs}`];
    return [path, ...(depth < 2 ? await stampsIn(path, depth + 1) : [])];
  });
  return (await Promise.all(stamps)).flat();
}

/**
 * Changes whenever one of the fleet's files does. Looking, unlike watching, also works on a network share and when
 * a folder is swapped for another by a link.
 */
export const stampOf = async (fleetDir: string): Promise<string> => (await stampsIn(fleetDir, 0)).join("\n");
