#!/usr/bin/env node
import { readFileSync } from "node:fs";
import { Command, CommanderError } from "commander";
import { assetPath } from "../assets.ts";
import { assessCommand } from "./assess.ts";
import { backupCommand, restoreCommand } from "./backup.ts";
import { doctorCommand } from "./doctor.ts";
import { drillCommand } from "./drill/command.ts";
import { evalCommand } from "./eval.ts";
import { initCommand } from "./init.ts";
import { planCommand } from "./plan/command.ts";
import { auditCommand, exportCommand, reportCommand } from "./record/commands.ts";
import { rotaCommand } from "./rota.ts";
import { ruleCommand } from "./rule/command.ts";
import { sandboxCommand } from "./sandbox.ts";
import { scanCommand } from "./scan.ts";
import { screenCommand } from "./screen.ts";
import { serveCommand } from "./serve.ts";

const { version, description } = JSON.parse(readFileSync(assetPath("package.json"), "utf8"));
const program = new Command("gonogo").description(description).version(version).exitOverride();

// The commands that run the bot load it only when they are called, so that the others start at once.
for (const command of [
  sandboxCommand,
  serveCommand,
  initCommand,
  doctorCommand,
  assessCommand,
  planCommand,
  screenCommand,
  scanCommand,
  drillCommand,
  rotaCommand,
  ruleCommand,
  exportCommand,
  reportCommand,
  auditCommand,
  evalCommand,
  backupCommand,
  restoreCommand,
]) {
  program.addCommand(command().exitOverride());
}

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
  } else {
    console.error(error instanceof Error ? error.message : error);
    process.exitCode = 1;
  }
}
