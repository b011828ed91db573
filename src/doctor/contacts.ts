import { formatUtc } from "../../policy/figures.ts";
import { checkFailed, checkPassed, type DoctorCheck } from "./check.ts";

/** A vehicle whose list of contacts has run out cannot be commanded at all. */
export const checkContacts: DoctorCheck = ({ fleet }) =>
  (fleet?.vehicles ?? []).flatMap(({ name, contacts }) => {
    if (!contacts) return [];
    const lastAt = Math.max(...contacts.map(({ to }) => to));
    return lastAt > Date.now()
      ? checkPassed("contacts", `${name} has contacts until ${formatUtc(lastAt)}`)
      : checkFailed(
          "contacts",
          `${name}'s file has no contact ahead`,
          "Add the next bookings to it. If they come over HTTP, delete the file.",
        );
  });
