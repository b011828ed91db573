import { Command, Option } from "commander";

const dataOption = () =>
  new Option("--data <DIR>", "where the store is kept, unless DATABASE_URL is set").default(".gonogo");

export function backupCommand(): Command {
  return new Command("backup")
    .description("write the store to a file, whether or not the bot is running")
    .argument("<FILE>", "a new file")
    .addOption(dataOption())
    .action(async (file: string, { data }: { data: string }) => {
      await (await import("../store/backup/file.ts")).writeBackup(data, file);
      console.log(`Wrote ${file}, and read it back.`);
    });
}

export function restoreCommand(): Command {
  return new Command("restore")
    .description("fill a new folder, or an empty database at DATABASE_URL, from a backup")
    .argument("[FILE]", "what gonogo backup wrote")
    .addOption(dataOption())
    .option("--in-place", "take no file: the store has been rolled back, as by a snapshot")
    .action(
      async (
        file: string | undefined,
        { data, inPlace }: { data: string; inPlace?: true },
        command: Command,
      ) => {
        if (!file === !inPlace) command.error("error: give either a file or --in-place");
        await (await import("../store/backup/file.ts")).restoreBackup(data, file);
        console.log(
          "Restored, with commanding locked. Start the bot, compare its open incidents with what the ground system has sent, then run /gonogo reconcile.",
        );
      },
    );
}
