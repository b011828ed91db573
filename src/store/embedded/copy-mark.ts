import { randomUUID } from "node:crypto";
import { mkdir, readdir, rm, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Place } from "../database.ts";
import { flush } from "./folder.ts";

/**
 * A data folder's mark is the identity of an empty file, which is replaced at every start. A copy expects a file
 * that has since gone, and its own copy of that file has another inode and another time of birth.
 */
export function openCopyMark(dir: string): Place {
  const folder = join(dir, "witness");
  const names = () => mkdir(folder, { recursive: true }).then(() => readdir(folder));
  const markOf = async (name: string) => {
    const { ino, birthtimeNs } = await stat(join(folder, name), { bigint: true });
    return `${name} ${ino} ${birthtimeNs}`;
  };

  return {
    bears: async (mark) => (await Promise.all((await names()).map(markOf))).includes(mark),

    async mark(record) {
      const older = await names();
      const name = randomUUID();
      await writeFile(join(folder, name), "", { flush: true });
      await flush(folder, "folder");
      await record(await markOf(name));
      for (const old of older) await rm(join(folder, old));
    },
  };
}
