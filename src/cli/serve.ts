import { Command } from "commander";
import type { ServeOptions } from "../serve.ts";
import { portOption, stopSignal } from "./arguments.ts";

export function serveCommand(): Command {
  return new Command("serve")
    .description("run the bot in your Slack workspace")
    .addOption(portOption())
    .option("--host <ADDRESS>", "the address to listen on", "127.0.0.1")
    .option("--data <DIR>", "where the store is kept", ".gonogo")
    .option("--fleet <DIR>", "the fleet folder", "fleet")
    .action(async (options: ServeOptions) => {
      const { serve } = await import("../serve.ts");
      await serve(options, stopSignal());
    });
}
