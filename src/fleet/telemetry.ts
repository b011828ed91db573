import { basename } from "node:path";
import { z } from "zod";
import type { Series } from "../../physics/telemetry/series.ts";
import { MINUTE } from "../../physics/time.ts";
import type { Vehicle } from "../../policy/fleet/vehicle.ts";
import { fieldsOf } from "../../policy/flight-rules/rule.ts";
import type { KeptRecording, Recording } from "../../policy/flight-rules/simulation.ts";
import { CHARGE_SOURCE, type RuleField } from "../../policy/flight-rules/vocabulary.ts";
import { readCsv } from "./csv-file.ts";
import { readTablesFolder } from "./folder.ts";
import { isWorkbook } from "./workbook.ts";

const PERCENT = "expected a percentage, from 0 to 100";

export const FLAG_WORDS = {
  truthy: ["true", "t", "yes", "y", "on", "enabled", "1", "1.0"],
  falsy: ["false", "f", "no", "n", "off", "disabled", "0", "0.0"],
};

const flagCell = z
  .stringbool({
    ...FLAG_WORDS,
    error: ({ input }) => `expected true or false, not "${input}"`,
  })
  .transform(Number);

function cellOf({ flag, source, unit }: RuleField): z.ZodType<number | undefined> {
  if (flag) return flagCell.optional();
  const number = source === CHARGE_SOURCE ? z.number().min(0, PERCENT).max(100, PERCENT) : z.number();
  return number.optional().meta({ unit });
}

/** Reads a table of `minute` and a vehicle's fields. Rows may be in any order, and an empty cell is no sample. */
export async function readRecording(path: string, vehicle: Vehicle): Promise<Recording> {
  const fields = [...fieldsOf(vehicle)];
  const cells = fields.map(([name, field]) => [name, cellOf(field)] as const);
  // A column may also be headed by the channel's own name, where rules have another for it.
  const byChannel = fields.map(([, field]) => [field.source, cellOf(field)] as const);
  const shape = Object.fromEntries([...cells, ...byChannel, ...cells]);
  const minute: z.ZodType<number | undefined> = z.number().min(-1e7).max(1e7).meta({ unit: "min" });
  const rows = await readCsv(path, z.object({ ...shape, minute } as typeof shape));
  if (rows.length === 0) throw new Error(`${path}: no rows under the header`);

  function seriesOf(name: string, { source }: RuleField): Series {
    const values = new Map<number, number>();
    for (const { row, where } of rows) {
      const { minute = 0, [name]: value = row[source] } = row;
      if (value === undefined) continue;
      if ((values.get(minute) ?? value) !== value)
        throw new Error(`${where}: minute ${minute} is there twice, with different values of ${name}`);
      values.set(minute, value);
    }
    return [...values].map(([minute, value]) => ({ at: minute * MINUTE, value })).sort((a, b) => a.at - b.at);
  }
  return {
    name: basename(path),
    series: Object.fromEntries(fields.map(([name, field]) => [name, seriesOf(name, field)])),
  };
}

/** The recordings in a vehicle's folder, by path. One whose name begins with "healthy" is healthy; any other is an anomaly. */
export async function readRecordings(dir: string, vehicle: Vehicle): Promise<Map<string, KeptRecording>> {
  if (fieldsOf(vehicle).size === 0)
    throw new Error(
      `${dir}: recordings are for flight rules, and the file of ${vehicle.name} has no channels`,
    );
  const recordings = new Map<string, KeptRecording>();
  for (const [name, path] of await readTablesFolder(dir)) {
    if (!/\.[ct]sv$/.test(name) && !isWorkbook(name)) continue;
    const recording = await readRecording(path, vehicle);
    recordings.set(path, { ...recording, vehicle: vehicle.name, healthy: name.startsWith("healthy") });
  }
  return recordings;
}
