import { existsSync, statSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join } from "node:path";

/** Hidden files, and what editors, spreadsheets and file managers leave behind. */
const LITTER = /^(\.|~\$|#.*#$)|^(thumbs\.db|desktop\.ini|__macosx)$/i;

/** The paths in a folder, by their names in lower case and with `.yml` as `.yaml`. */
export type Folder = Map<string, string>;

/** Litter, files set aside with `~` or `#`, and a team's own pages in Markdown. */
export const isClutter = (name: string): boolean => LITTER.test(name) || /^[~#]|\.md$/i.test(name);

/** Every file at or under a path, litter apart. A link is followed only so deep, since it may lead in a circle. */
export async function listFiles(path: string, depth = 4): Promise<string[]> {
  const names = depth > 0 ? await readdir(path).catch(() => undefined) : undefined;
  if (!names) return [path];
  const kept = names.filter((name) => !LITTER.test(name)).sort();
  return (await Promise.all(kept.map((name) => listFiles(join(path, name), depth - 1)))).flat();
}

/** A file that somebody meant to be read must never be passed over in silence. */
export function refuseAny(folder: Folder, unread: (name: string) => boolean, advice: string): void {
  const [, path] = [...folder].find(([name]) => unread(name)) ?? [];
  if (path) throw new Error(`${path}: ${advice}`);
}

/** What a folder of the fleet holds, in order. One that is not there is empty. */
export async function readFolder(dir: string | undefined): Promise<Folder> {
  const folder: Folder = new Map();
  if (dir === undefined || !existsSync(dir)) return folder;
  if (!statSync(dir).isDirectory()) throw new Error(`${dir}: a file, not a folder`);
  for (const file of (await readdir(dir)).filter((one) => !isClutter(one)).sort()) {
    const [name, path] = [
      file
        .normalize()
        .toLowerCase()
        .replace(/\.yml$/, ".yaml"),
      join(dir, file),
    ];
    if (folder.has(name)) throw new Error(`${path} and ${folder.get(name)} have one name: keep one`);
    folder.set(name, path);
  }
  refuseAny(folder, (name) => /\.(ya?ml|[ct]sv)\.txt$/.test(name), "take .txt off the end of its name");
  return folder;
}

/** A folder of tables, as spreadsheets export them. */
export async function readTablesFolder(dir: string): Promise<Folder> {
  const folder = await readFolder(dir);
  refuseAny(
    folder,
    (name) => /\.(xlsb?|f?ods|numbers|gsheet)$/.test(name),
    "this kind of workbook is not read. Save it as .xlsx, or each sheet as CSV UTF-8",
  );
  return folder;
}

/** Pages and pictures, and a workbook's sheets that hold no table, as in `record.xlsx[Cover]`. Nobody expects these to be read. */
export const isForPeople = (path: string): boolean =>
  /(\.(md|pdf|docx?|pptx?|png|jpe?g|gif|svg)|\]|\b(readme|licen[cs]e|codeowners)(\.txt)?)$/i.test(path);
