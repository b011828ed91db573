import { cp } from "node:fs/promises";
import { join } from "node:path";
import { Command, Option } from "commander";
import { assetPath } from "../assets.ts";
import { readFolder } from "../fleet/folder.ts";

/** How the first vehicle moves, and what to call such a vehicle. */
const STARTS = { chemical: "a chemical thruster", electric: "an electric thruster", drag: "drag alone" };

type Start = keyof typeof STARTS;

/** The starter fleet's own vehicle is the chemical one. */
export async function writeStarterFleet(dir: string, start: Start): Promise<void> {
  if ((await readFolder(dir)).size > 0) throw new Error(`${dir} is not empty, so nothing was written.`);
  await cp(assetPath("fixtures/starter-fleet"), dir, { recursive: true });
  if (start !== "chemical")
    await cp(assetPath(`fixtures/starter-vehicles/${start}.yaml`), join(dir, "vehicles/my-sat-1.yaml"));
}

export function initCommand(): Command {
  return new Command("init")
    .description("write a fleet folder to edit")
    .argument("<DIR>", "a new folder, or one with only hidden files and Markdown, such as a new repository")
    .addOption(
      new Option("--propulsion <KIND>", "how the first vehicle moves; by default chemical").choices(
        Object.keys(STARTS),
      ),
    )
    .action(async (dir: string, { propulsion }: { propulsion?: Start }) => {
      const start = propulsion ?? "chemical";
      await writeStarterFleet(dir, start);
      console.log(`Wrote ${dir}, with a vehicle that moves by ${STARTS[start]}.`);
      if (!propulsion)
        console.log("For another kind, run this again on a new folder with --propulsion electric or drag.");
      console.log(`Put your channel, people and vehicles in it, then run: gonogo doctor --fleet ${dir}`);
    });
}
