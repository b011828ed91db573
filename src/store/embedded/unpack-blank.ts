import { PGlite } from "@electric-sql/pglite";
import { NodeFS } from "@electric-sql/pglite/nodefs";
import { createLog } from "../../log.ts";
import { blankCluster } from "./blank.ts";

// A program that fills the folder that it is given with a blank cluster. The bot would keep the 100 MB that this takes.

const [folder] = process.argv.slice(2);
if (!folder) throw new Error("Give the folder to fill.");
const pglite = await PGlite.create({
  fs: new NodeFS(folder),
  loadDataDir: await blankCluster(createLog("error")),
});
await pglite.close();
