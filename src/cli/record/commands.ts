import { writeFile } from "node:fs/promises";
import { Command, Option } from "commander";
import type { Audit } from "../../../handlers/ports/logs.ts";
import type { VehicleTotals } from "../../../handlers/views/record/vehicle-totals.ts";
import { iso } from "../../../physics/time.ts";
import { formatSpeed } from "../../../policy/figures.ts";
import { time } from "../arguments.ts";
import { table } from "../table.ts";

// The commands that read the record. Each is a route of the HTTP API, so it works whether or not the bot runs.

interface Flags {
  data: string;
  json?: true;
}

const isoTime = (text: string): string => iso(time(text));

const reading = (name: string, description: string): Command =>
  new Command(name)
    .description(description)
    .option("--data <DIR>", "where the store is kept, unless DATABASE_URL is set", ".gonogo")
    .option("--json", "print one JSON document");

async function ask(data: string, path: string, query: Record<string, string | undefined>): Promise<string> {
  const given = Object.entries(query).filter((entry): entry is [string, string] => entry[1] !== undefined);
  return (await import("./read.ts")).readRecord(data, `/v1/${path}?${new URLSearchParams(given)}`);
}

export function exportCommand(): Command {
  return reading("export", "write an incident's record")
    .argument("<INCIDENT>", "its id, which is at the foot of its card")
    .addOption(new Option("--format <FORMAT>", "what to write").choices(["md", "json", "html"]).default("md"))
    .option("--out <FILE>", "a new file to write, instead of standard output")
    .action(async (id: string, { data, format, json, out }: Flags & { format: string; out?: string }) => {
      const text = await ask(data, `incidents/${encodeURIComponent(id)}/export`, {
        format: json ? "json" : format,
      });
      if (out) await writeFile(out, text, { flag: "wx" });
      else process.stdout.write(text);
    });
}

interface ReportFlags extends Flags {
  from?: string;
  to?: string;
  csv?: true;
  vehiclesCsv?: true;
}

const vehicleTable = (vehicles: VehicleTotals[]): string =>
  table(
    ["Vehicle", "Messages", "Reds", "Manoeuvres", "Avoidance", "Planned", "By hand"],
    vehicles.map((one) => [
      one.vehicle,
      ...[one.messages, one.reds, one.manoeuvres].map(String),
      ...[one.avoidanceMps, one.plannedMps, one.byHandMps].map(formatSpeed),
    ]),
  );

export function reportCommand(): Command {
  return reading("report", "measure a period's incidents; by default the last 7 days")
    .option("--from <TIME>", "its start, in UTC", isoTime)
    .option("--to <TIME>", "its end, in UTC", isoTime)
    .addOption(new Option("--csv", "print a row for each incident").conflicts("json"))
    .addOption(new Option("--vehicles-csv", "print a row for each vehicle").conflicts(["json", "csv"]))
    .action(async ({ data, from, to, csv, vehiclesCsv, json }: ReportFlags) => {
      const format = csv ? "csv" : vehiclesCsv ? "vehicles-csv" : "json";
      const text = await ask(data, "report", { from, to, format });
      if (csv || vehiclesCsv || json) return console.log(text.trimEnd());
      const { measures, definitions, vehicles, ...period } = JSON.parse(text);
      const totals = table([period.from, `to ${period.to}`], Object.entries(measures));
      console.log([totals, vehicleTable(vehicles), definitions.join("\n")].join("\n\n"));
    });
}

export function auditCommand(): Command {
  const verify = reading("verify", "check every log's hash chain, and compute each decision's tier again")
    .option("--head <HASH>", "also check that the head in a closing summary is still in the log")
    .exitOverride()
    .action(async ({ data, head, json }: Flags & { head?: string }) => {
      const audit: Audit = JSON.parse(await ask(data, "audit", { head }));
      const counts = `${audit.events} events in ${audit.logs === 1 ? "1 log" : `${audit.logs} logs`}. ${audit.recomputed} decisions computed again; ${audit.underOtherRules} were made under other rules.`;
      console.log(
        json
          ? JSON.stringify(audit)
          : [counts, ...(audit.problems.length > 0 ? audit.problems : ["The record is whole."])].join("\n"),
      );
      if (audit.problems.length > 0) process.exitCode = 1;
    });
  return new Command("audit").description("check the record").addCommand(verify);
}
