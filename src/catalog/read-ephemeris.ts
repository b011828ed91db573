import type { Ephemeris } from "../../physics/ephemeris/ephemeris.ts";
import { MAX_OEM_BYTES, readOem } from "../../physics/formats/oem/read.ts";
import { readInput } from "../input-file.ts";

export const readEphemerisFile = (path: string): Promise<Ephemeris> =>
  readInput(path, MAX_OEM_BYTES, (bytes) => readOem(new TextDecoder().decode(bytes)));
