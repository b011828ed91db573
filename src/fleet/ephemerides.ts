import { resolve } from "node:path";
import { readFolder, refuseAny } from "./folder.ts";

const ENDING = /\.(oem|xml|kvn|txt)$/;

/** The paths under `ephemerides/`, by the name of each one's vehicle file. They are read only when they are used. */
export async function findEphemerisFiles(
  stems: string[],
  dir: string | undefined,
): Promise<Map<string, string>> {
  const folder = new Map([...(await readFolder(dir))].filter(([name]) => ENDING.test(name)));
  const stemOf = (name: string) => name.replace(ENDING, "").replace(/\.oem$/, "");
  const expected = stems.map((stem) => `${stem}.oem`).join(", ");
  refuseAny(
    folder,
    (name) => !stems.includes(stemOf(name)),
    `expected an OEM named as its vehicle's file: ${expected}. Rename, move or delete it`,
  );
  const paths = new Map<string, string>();
  for (const [name, path] of folder) {
    if (paths.has(stemOf(name)))
      throw new Error(`${path}: this vehicle has another ephemeris here. Keep one`);
    paths.set(stemOf(name), resolve(path));
  }
  return paths;
}
