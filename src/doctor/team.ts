import { shiftsFrom } from "../../policy/rota/cover.ts";
import { addCalendar } from "../rota/calendar.ts";
import { checkFailed, checkPassed, type DoctorCheck } from "./check.ts";

/** `gonogo init` writes REPLACE into each ID and command that a team must supply. */
export const checkPlaceholders: DoctorCheck = ({ fleet }) => {
  if (!fleet) return [];
  const parts = [
    { name: "fleet.yaml", value: [fleet.channel, fleet.people], what: "the IDs of your channel and people" },
    ...fleet.vehicles.map(({ name, actions }) => ({
      name,
      value: actions,
      what: "the vehicle's own commands",
    })),
  ];
  return parts.flatMap(({ name, value, what }) => {
    const left = JSON.stringify(value).match(/\b(\w0REPLACEME|REPLACE_)\w*/g);
    return left
      ? [
          checkFailed(
            "placeholders",
            `${name} still has ${left.join(", ")}`,
            `Put in ${what}, as the file's comments say.`,
          ),
        ]
      : [];
  });
};

export const checkRota: DoctorCheck = async ({ fleet: written, slack }) => {
  if (!written) return [];
  const { rota, approverGroup: usergroup } = written;
  if (!rota) return [checkPassed("rota", "there is none, so every approver is paged")];
  const now = Date.now();
  const fix = "Check rota.yaml and its calendar against docs/paging.md.";
  const group = usergroup
    ? await slack?.bot?.usergroups.users.list({ usergroup }).catch(() => undefined)
    : undefined;
  const { fleet, doubt } = await addCalendar(written, { from: now, to: now }, group?.users);
  if (doubt) return [checkFailed("rota", doubt, fix)];
  if (fleet.rota?.partial)
    return [checkFailed("rota", "it has a shift for somebody who is not an approver", fix)];
  const [shift] = shiftsFrom(fleet, now);
  if (!shift) return [checkFailed("rota", "it has no shift in the next 14 days", fix)];
  const name = fleet.people.find(({ id }) => id === shift.person)?.name;
  return [checkPassed("rota", `${name} is on call ${shift.from <= now ? "now" : "next"}`)];
};
