import { vi } from "vitest";
import { planCommand } from "../../src/cli/plan/command.ts";

/** What `gonogo plan` prints, run in this process. Rejects with the error that would end the command. */
export async function runPlan(...args: string[]): Promise<string> {
  const printed: string[] = [];
  const log = vi.spyOn(console, "log").mockImplementation((text) => printed.push(text));
  const command = planCommand()
    .exitOverride()
    .configureOutput({ writeErr() {} });
  await command.parseAsync(args, { from: "user" }).finally(() => log.mockRestore());
  return printed.join("\n");
}
