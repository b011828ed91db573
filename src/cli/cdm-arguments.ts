import { Option } from "commander";
import { type Cdm, MAX_CDM_BYTES, readCdms } from "../../physics/formats/cdm/cdm.ts";
import { MAX_RADIUS_M } from "../../physics/formats/cdm/object.ts";
import { readInput } from "../input-file.ts";
import { positiveUpTo } from "./arguments.ts";

// For the commands that read conjunction messages: `assess` and `plan`.

export const hbrOption = (): Option =>
  new Option("--hbr <M>", "combined hard-body radius in metres, in place of the message's").argParser(
    positiveUpTo(MAX_RADIUS_M),
  );

/** Every message in a file. */
export const readCdmFile = (path: string): Promise<Cdm[]> =>
  readInput(path, MAX_CDM_BYTES, (bytes) => readCdms(bytes.toString()));
