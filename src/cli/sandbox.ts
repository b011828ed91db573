import { Command } from "commander";
import type { PlayOptions } from "../sandbox/play.ts";
import { portOption, stopSignal } from "./arguments.ts";

export function sandboxCommand(): Command {
  return new Command("sandbox")
    .description("run the whole bot against a simulated Slack and vehicle, with a page to try it on")
    .addOption(portOption())
    .option("--data <DIR>", "keep the run here, so that it survives a restart")
    .option("--fleet <DIR>", "match dropped messages against this fleet instead of the sample")
    .option("--manual", "send the commands yourself, as on the manual link")
    .option("--replay <FILE>", "offer the cases of a saved evaluation run, with its model's recorded replies")
    .action(async (options: PlayOptions) => {
      const { play } = await import("../sandbox/play.ts");
      await play(options, stopSignal());
    });
}
