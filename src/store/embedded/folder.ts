import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { type FileHandle, mkdir, mkdtemp, open, readdir, rename, rm } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { promisify } from "node:util";
import { assetPath } from "../../assets.ts";
import { CAN_SYNC_FOLDERS } from "./synced-fs.ts";

interface ClaimedFolder {
  /** A complete PostgreSQL data folder that nobody else has open. */
  path: string;
  release(): Promise<void>;
}

/** Another process holds the folder. */
export class StoreInUse extends Error {}

export const holdsStore = (dir: string): boolean => existsSync(resolve(dir, "database"));

/** Takes sole use of the database in `dir`, creating it if there is none. */
export async function claimFolder(dir: string): Promise<ClaimedFolder> {
  await mkdir(dir, { recursive: true, mode: 0o700 });
  const lock = await takeLock(dir);
  const path = resolve(dir, "database");
  try {
    if (!holdsStore(dir)) await create(path);
  } catch (error) {
    await lock.close();
    throw error;
  }
  return { path, release: () => lock.close() };
}

/** The kernel holds this lock, so it lasts exactly as long as its process, however busy that is and however it ends. */
async function takeLock(dir: string): Promise<FileHandle> {
  // Loaded late: it comes prebuilt for the common platforms only, and a store in memory needs no lock.
  const { tryLock } = await import("fs-native-extensions");
  const file = await open(join(dir, "database.lock"), "a+", 0o600);
  if (tryLock(file.fd)) return file;
  await file.close();
  throw new StoreInUse(
    `Another Gonogo is using the store in ${dir}. Stop it, or choose another data folder.`,
  );
}

/** Builds under another name, so that a crash leaves either a whole database or none. */
async function create(path: string): Promise<void> {
  const drafts = `${path}.draft`;
  await rm(drafts, { recursive: true, force: true, maxRetries: 10 });
  await mkdir(drafts, { mode: 0o700 });
  // The child of a bot that was killed may still be writing, so no two share a folder.
  const draft = await mkdtemp(join(drafts, "cluster-"));
  await promisify(execFile)(process.execPath, [assetPath("dist/src/store/embedded/unpack-blank.js"), draft]);
  for (const entry of await readdir(draft, { recursive: true, withFileTypes: true })) {
    await flush(join(entry.parentPath, entry.name), entry.isFile() ? "file" : "folder");
  }
  await flush(draft, "folder");
  await rename(draft, path);
  await rm(drafts, { recursive: true, force: true });
  await flush(dirname(path), "folder");
}

/** Waits until the disk has a file's contents, or a folder's list of names. */
export async function flush(path: string, kind: "file" | "folder"): Promise<void> {
  if (kind === "folder" && !CAN_SYNC_FOLDERS) return;
  const handle = await open(path, kind === "file" ? "r+" : "r");
  await handle.sync().finally(() => handle.close());
}
