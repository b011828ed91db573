import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { readCdms } from "../../physics/formats/cdm/cdm.ts";
import { conjunctionOf } from "../../physics/formats/cdm/conjunction.ts";
import { MINUTE } from "../../physics/time.ts";

export const path = (file: string) =>
  fileURLToPath(new URL(`../../../shared/reference/cdm/${file}`, import.meta.url));

/** The real messages that are red by the published 2D or Monte Carlo figure. */
export const red = readFileSync(path("expected.csv"), "utf8")
  .split("\n")
  .map((line) => line.split(","))
  .filter(
    ([file, , ...pcs]) =>
      /^(nasa-operational|cspoc)/.test(`${file}`) && pcs.slice(0, 2).some((pc) => +pc >= 1e-4),
  )
  .flatMap(([file = "", hbrM]) =>
    readCdms(readFileSync(path(file), "utf8")).map((cdm) => ({
      name: file.replace(/^.*\//, "").slice(0, 24),
      file,
      catalogId: cdm.objects[0].id,
      conjunction: conjunctionOf(cdm, 0, Number(hbrM)),
      earliestStartAt: cdm.createdAt + 30 * MINUTE,
    })),
  );
