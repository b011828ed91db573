import { findUnreadFiles } from "../fleet/read.ts";
import { type Check, ill, well } from "./check.ts";

/** Pages and pictures for people, and a workbook's sheets that hold no table. Nobody expects these to be read. */
const FOR_PEOPLE = /(\.(md|pdf|docx?|pptx?|png|jpe?g|gif|svg)|\]|\b(readme|licen[cs]e|codeowners)(\.txt)?)$/i;

/** Names every file that has no effect. One that could hold a note, a vehicle or a measurement is a problem. */
export const checkUnreadFiles: Check = async ({ fleet, options }) => {
  if (!fleet) return [];
  const fix =
    "If it should count, give it a name and a form from docs/fleet.md. If not, move it out of the fleet folder.";
  const unread = await findUnreadFiles(options.fleet);
  if (unread.length === 0) return [well("files", "every file in the fleet folder is read")];
  return unread.map((path) =>
    FOR_PEOPLE.test(path) ? well("files", `${path} is not read`) : ill("files", `${path} is not read`, fix),
  );
};
