import { Command } from "commander";
import type { CheckResult, DoctorOptions } from "../doctor/check.ts";

/** Problems in a row that have one fix give it once. */
const linesOf = ({ name, ok, detail, fix }: CheckResult, index: number, all: CheckResult[]): string[] => [
  `${ok ? "ok  " : "FAIL"}  ${name}: ${detail}`,
  ...(fix && fix !== all[index + 1]?.fix ? [`      ${fix}`] : []),
];

export function doctorCommand(): Command {
  return new Command("doctor")
    .description("check the settings and every connection; sends no command")
    .option("--data <DIR>", "where the store is kept", ".gonogo")
    .option("--fleet <DIR>", "the fleet folder", "fleet")
    .option("--ring", "also send a test page to whoever is on call")
    .option("--json", "print one JSON document")
    .action(async (options: DoctorOptions & { json?: boolean }) => {
      const { runChecks: examine } = await import("../doctor/doctor.ts");
      const findings = await examine(options);
      const problems = findings.filter(({ ok }) => !ok).length;
      const verdict = problems === 0 ? "No problems." : `${problems} to fix.`;
      console.log(
        options.json ? JSON.stringify(findings) : [...findings.flatMap(linesOf), "", verdict].join("\n"),
      );
      if (problems > 0) process.exitCode = 1;
    });
}
