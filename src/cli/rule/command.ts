import { Command } from "commander";
import type { Fleet } from "../../../policy/fleet/fleet.ts";
import type { Vehicle } from "../../../policy/fleet/vehicle.ts";
import { runChecks } from "../../../policy/flight-rules/checks.ts";
import type { RuleValidation } from "../../../policy/flight-rules/events.ts";
import { describeRule } from "../../../policy/flight-rules/rule.ts";
import { stateAfter } from "../../../policy/flight-rules/rule-set.ts";
import { assetPath } from "../../assets.ts";
import { readJson } from "../../fleet/json-file.ts";
import { readFleet } from "../../fleet/read.ts";
import { readRecording } from "../../fleet/telemetry.ts";
import type { ExportOptions } from "./export.ts";

interface CheckOptions {
  telemetry: string;
  fleet?: string;
  vehicle?: string;
  json?: boolean;
}

/** Without a name, the one vehicle that is set up for flight rules, or else the only one that there is. */
function vehicleFor({ vehicles, recordings = [] }: Fleet, name: string | undefined): Vehicle {
  const prepared = vehicles.filter(
    (one) => one.flightRules || recordings.some(({ vehicle }) => vehicle === one.name),
  );
  const usual = prepared.length > 0 ? prepared : vehicles;
  const [vehicle, another] =
    name === undefined ? usual : vehicles.filter((one) => one.name.toLowerCase() === name.toLowerCase());
  if (!vehicle || another)
    throw new Error(`Choose with --vehicle among: ${usual.map((one) => one.name).join(", ")}`);
  return vehicle;
}

function reportOf(checks: RuleValidation[]) {
  const states = ["draft", ...checks.map(stateAfter)];
  const checked = checks.find((check) => check.type === "RuleValidated");
  const simulation = checks.find((check) => check.type === "RuleSimulated")?.simulation;
  return {
    state: states.at(-1),
    reason: checks.find((check) => check.type === "RuleRejected")?.reason ?? simulation?.reason,
    firedAtMin: simulation?.firedAtMin ?? null,
    cause: simulation?.passed ? null : (simulation?.cause ?? "schema"),
    method: simulation?.method ?? null,
    rule: checked ? describeRule(checked) : null,
    states,
  };
}

async function check(file: string, options: CheckOptions): Promise<void> {
  const fleet = await readFleet(options.fleet ?? assetPath("fixtures/fleet"));
  const vehicle = vehicleFor(fleet, options.vehicle);
  const report = reportOf(
    runChecks(fleet, vehicle, await readJson(file), await readRecording(options.telemetry, vehicle)),
  );
  const { state, rule, states, reason, method } = report;
  const lines = [`${vehicle.name}: ${state}`, rule, reason, method, states.join(" → ")];
  console.log(options.json ? JSON.stringify(report, null, 2) : lines.filter(Boolean).join("\n"));
  if (state !== "ready_for_human_review") process.exitCode = 1;
}

export function ruleCommand(): Command {
  const rule = new Command("rule")
    .description("check a flight rule, or export those in force")
    .exitOverride();
  rule
    .command("check")
    .description("take a flight rule as far as it can go without a person")
    .argument("<RULE>", "the rule, as JSON")
    .requiredOption("--telemetry <FILE>", "the anomaly to replay, as CSV")
    .option("--fleet <DIR>", "the fleet folder (default: the sample fleet)")
    .option("--vehicle <NAME>", "the vehicle, if more than one has recordings")
    .option("--json", "print one JSON document")
    .action(check);
  rule
    .command("export")
    .description("print the published rules and the authority table as JSON, with a checksum")
    .option("--url <ADDRESS>", "ask the bot that is running there, with GONOGO_API_TOKEN")
    .option("--data <DIR>", "where the store is kept, unless DATABASE_URL is set", ".gonogo")
    .option("--fleet <DIR>", "the fleet folder, while the bot is stopped", "fleet")
    .option("--json", "print JSON, as it always does")
    .action(async (options: ExportOptions) => {
      const { exportedRules } = await import("./export.ts");
      console.log(JSON.stringify(await exportedRules(options), null, 2));
    });
  return rule;
}
