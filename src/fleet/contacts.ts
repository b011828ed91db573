import { hasHeader } from "../../physics/formats/csv-table.ts";
import { findPassProblem } from "../../policy/fleet/link.ts";
import type { Contact } from "../../policy/fleet/schedule.ts";
import { nameKey, type Vehicle } from "../../policy/fleet/vehicle.ts";
import { NEEDED_COLUMNS, parseContacts } from "../../policy/schedule/contact-table.ts";
import { type Folder, readTablesFolder, refuseAny } from "./folder.ts";
import { readText } from "./text-file.ts";
import { isWorkbook, readTableSheet } from "./workbook.ts";

const TABLE = /\.([ct]sv|xlsx|json)$/;

const keyOf = (name: string): string => nameKey(name.replace(TABLE, ""));

async function readContacts(path: string, vehicle: Vehicle): Promise<Contact[]> {
  if (!isWorkbook(path)) return parseContacts(path, await readText(path), vehicle);
  const { where, csv } = await readTableSheet(path, (sheet) =>
    hasHeader(sheet.where, sheet.csv, NEEDED_COLUMNS),
  );
  return parseContacts(where, csv, vehicle);
}

/**
 * Gives each vehicle its booked contacts, from the file that has its name or the name of its own file. Returns the
 * files that were read. A misnamed file is an error, since its vehicle would be commanded outside its contacts.
 */
export async function addContacts(
  dir: string | undefined,
  vehicles: Map<string, Vehicle>,
): Promise<string[]> {
  const folder: Folder = dir === undefined ? new Map() : await readTablesFolder(dir);
  const ownerOf = (file: string) =>
    vehicles.get(file.replace(TABLE, "")) ??
    [...vehicles.values()].find(({ name }) => keyOf(name) === keyOf(file));
  const expected = [...vehicles.keys()].map((stem) => `${stem}.csv`).join(", ");
  refuseAny(
    folder,
    (file) => !TABLE.test(file) || !ownerOf(file),
    `expected a file named as its vehicle: ${expected}`,
  );
  for (const [file, path] of folder) {
    const vehicle = ownerOf(file);
    if (vehicle?.contacts)
      throw new Error(`${path}: another file already has the contacts of ${vehicle.name}`);
    if (vehicle) vehicle.contacts = await readContacts(path, vehicle);
    const problem = vehicle && findPassProblem(vehicle);
    if (problem) throw new Error(`${path}: ${problem}`);
  }
  return [...folder.values()];
}
