import { isForPeople } from "../fleet/folder.ts";
import { findUnreadFiles } from "../fleet/read.ts";
import { checkFailed, checkPassed, type DoctorCheck } from "./check.ts";

const MAX_NAMED = 200;

/** Names every file that has no effect. One that could hold a note, a vehicle or a measurement is a problem. */
export const checkUnreadFiles: DoctorCheck = async ({ fleet, options }) => {
  if (!fleet) return [];
  const fix =
    "If it should count, give it a name and a form from docs/fleet.md. If not, move it out of the fleet folder.";
  const unread = await findUnreadFiles(options.fleet);
  if (unread.length === 0) return [checkPassed("files", "every file in the fleet folder is read")];
  const named = unread
    .slice(0, MAX_NAMED)
    .map((path) =>
      isForPeople(path)
        ? checkPassed("files", `${path} is not read`)
        : checkFailed("files", `${path} is not read`, fix),
    );
  const more = unread.length - named.length;
  return more > 0 ? [...named, checkFailed("files", `${more} more are not read`, fix)] : named;
};
