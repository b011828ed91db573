import { Command } from "commander";
import type { CheckResult, DoctorOptions } from "../doctor/check.ts";

/** Vehicles of one class tend to share a result, which then takes one line. */
function mergeVehicles(results: CheckResult[]): CheckResult[] {
  const merged = new Map<string, { result: CheckResult; vehicles: string[] }>();
  for (const { vehicle = "", ...whole } of results) {
    const result = { ...whole, name: whole.name.slice(vehicle.length) };
    const key = JSON.stringify(result);
    merged.set(key, { result, vehicles: [...(merged.get(key)?.vehicles ?? []), vehicle].filter(Boolean) });
  }
  const fleetSize = new Set(results.flatMap(({ vehicle }) => vehicle ?? [])).size;
  return [...merged.values()].map(({ result, vehicles }) => ({
    ...result,
    name:
      (fleetSize > 1 && vehicles.length === fleetSize ? "every vehicle's" : vehicles.join(", ")) +
      result.name,
  }));
}

/** The problems come last, where a terminal leaves them in view. Those in a row that have one fix give it once. */
export function formatResults(results: CheckResult[]): string {
  const merged = mergeVehicles(results);
  const problems = merged.filter(({ ok }) => !ok);
  return [
    ...merged.filter(({ ok }) => ok).map(({ name, detail }) => `ok    ${name}: ${detail}`),
    ...problems.flatMap(({ name, detail, fix }, index) => [
      `FAIL  ${name}: ${detail}`,
      ...(fix && fix !== problems[index + 1]?.fix ? [`      ${fix}`] : []),
    ]),
    "",
    problems.length === 0 ? "No problems." : `${problems.length} to fix.`,
  ].join("\n");
}

export function doctorCommand(): Command {
  return new Command("doctor")
    .description("check the settings and every connection; sends no command")
    .option("--data <DIR>", "where the store is kept", ".gonogo")
    .option("--fleet <DIR>", "the fleet folder", "fleet")
    .option("--ring", "also send a test page to whoever is on call")
    .option("--json", "print one JSON document")
    .action(async (options: DoctorOptions & { json?: boolean }) => {
      const { runChecks } = await import("../doctor/doctor.ts");
      const results = await runChecks(options);
      console.log(options.json ? JSON.stringify(results) : formatResults(results));
      if (results.some(({ ok }) => !ok)) process.exitCode = 1;
    });
}
