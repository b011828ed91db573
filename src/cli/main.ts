#!/usr/bin/env node
import { readFileSync } from "node:fs";
import { Command, CommanderError } from "commander";
import { assetPath } from "../assets.ts";

const [backups, records] = [() => import("./backup.ts"), () => import("./record/commands.ts")];

/** In the order of the help. Those that run the bot load it only when they are called. */
const COMMANDS = new Map<string, () => Promise<Command>>([
  ["sandbox", async () => (await import("./sandbox.ts")).sandboxCommand()],
  ["serve", async () => (await import("./serve.ts")).serveCommand()],
  ["init", async () => (await import("./init.ts")).initCommand()],
  ["doctor", async () => (await import("./doctor.ts")).doctorCommand()],
  ["assess", async () => (await import("./assess.ts")).assessCommand()],
  ["plan", async () => (await import("./plan/command.ts")).planCommand()],
  ["screen", async () => (await import("./screen.ts")).screenCommand()],
  ["scan", async () => (await import("./scan.ts")).scanCommand()],
  ["drill", async () => (await import("./drill/command.ts")).drillCommand()],
  ["rota", async () => (await import("./rota.ts")).rotaCommand()],
  ["rule", async () => (await import("./rule/command.ts")).ruleCommand()],
  ["export", async () => (await records()).exportCommand()],
  ["report", async () => (await records()).reportCommand()],
  ["audit", async () => (await records()).auditCommand()],
  ["eval", async () => (await import("./eval.ts")).evalCommand()],
  ["backup", async () => (await backups()).backupCommand()],
  ["restore", async () => (await backups()).restoreCommand()],
]);

const { version, description } = JSON.parse(readFileSync(assetPath("package.json"), "utf8"));
const program = new Command("gonogo").description(description).version(version).exitOverride();

// Loading them all takes half a second, so a command that is named is loaded alone.
const named = COMMANDS.get(process.argv[2] ?? "");
for (const load of named ? [named] : COMMANDS.values()) program.addCommand((await load()).exitOverride());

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
