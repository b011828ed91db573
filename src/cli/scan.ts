import { setFlagsFromString } from "node:v8";
import { Command } from "commander";
import { BRACKETED } from "../../physics/formats/csv-table.ts";
import { quoted } from "../../physics/formats/text.ts";
import { findUnusualSpans } from "../../physics/telemetry/unusual.ts";
import { MINUTE } from "../../physics/time.ts";
import { type ChannelTable, readChannelTable } from "../fleet/channel-table.ts";
import { table } from "./table.ts";

interface ReportedSpan {
  field: string;
  fromMin: number;
  toMin: number;
  says: string;
  score: number;
}

const simplify = (field: string): string => field.toLowerCase().replace(/[\s_-]/g, "");

/** The same channel in another file. Its heading may differ in case or spacing, or lack the unit. */
function findField(field: string, { fields }: ChannelTable): string | undefined {
  if (fields.includes(field)) return field;
  const [name, unitless] = [simplify(field), simplify(field.replace(BRACKETED, ""))];
  const alike = fields.filter(
    (other) => [name, unitless].includes(simplify(other)) || simplify(other.replace(BRACKETED, "")) === name,
  );
  return alike.length === 1 ? alike[0] : undefined;
}

/** A channel's unusual spans, or why it could not be scanned. */
function scanChannel(field: string, recent: ChannelTable, healthy: ChannelTable[]): ReportedSpan[] | string {
  if (recent.textFields.includes(field)) return "it holds no plain numbers";
  const matches = healthy.flatMap((file) => {
    const name = findField(field, file);
    return name === undefined ? [] : [{ file, name }];
  });
  if (matches.length === 0) return "no healthy file has it";
  if (matches.some(({ file, name }) => file.textFields.includes(name)))
    return "in a healthy file it holds no plain numbers";
  const recordings = matches.map(({ file, name }) => file.readSeries(name));
  const toMinutes = (at: number) => Number(((at - recent.origin) / MINUTE).toFixed(6));
  return (
    findUnusualSpans(recent.readSeries(field), recordings)?.map(({ from, to, says, score }) => ({
      field,
      fromMin: toMinutes(from),
      toMin: toMinutes(to),
      says,
      score: Number(score.toFixed(1)),
    })) ?? "it has too few samples, here or in the healthy files"
  );
}

function formatSpans(spans: ReportedSpan[], scanned: number): string {
  const channels = `${scanned} ${scanned === 1 ? "channel" : "channels"} scanned`;
  if (spans.length === 0) return `Nothing is unusual in the ${channels}.`;
  const rows = spans.map(({ field, fromMin, toMin, score, says }) =>
    [field.replace(/\p{Cc}/gu, "?"), fromMin, toMin, score, says].map(String),
  );
  const count = new Set(spans.map(({ field }) => field)).size;
  return `Unusual: ${count} of the ${channels}.\n\n${table(["Channel", "From (min)", "To (min)", "Score", "What it did"], rows)}`;
}

export function scanCommand(): Command {
  return new Command("scan")
    .description("find the spans in which a telemetry channel is unlike its healthy self")
    .argument("<FILE>", "a table with a column minute or time, and one for each channel")
    .requiredOption("--healthy <FILE...>", "tables of the same channels in normal flight")
    .option("--json", "print one JSON document")
    .action(async (path: string, options: { healthy: string[]; json?: boolean }) => {
      // Each channel leaves garbage, and by default the heap grows fourfold before it is collected.
      setFlagsFromString("--heap-growing-percent=50");
      const recent = await readChannelTable(path);
      const healthy: ChannelTable[] = [];
      for (const healthyPath of new Set(options.healthy)) healthy.push(await readChannelTable(healthyPath));

      const scanned = recent.fields.flatMap((field) => {
        const result = scanChannel(field, recent, healthy);
        if (typeof result !== "string") return [result];
        console.error(`${quoted(field)} was not scanned: ${result}.`);
        return [];
      });
      if (scanned.length === 0) throw new Error(`${path}: no channel could be scanned`);
      const spans = scanned.flat().sort((a, b) => a.fromMin - b.fromMin || b.score - a.score);
      console.log(options.json ? JSON.stringify(spans) : formatSpans(spans, scanned.length));
    });
}
