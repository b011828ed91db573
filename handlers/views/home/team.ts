import { DAY, type Instant } from "../../../physics/time.ts";
import { acceptedDefects } from "../../../policy/anomaly/defects.ts";
import { formatSpeed, formatUtc } from "../../../policy/figures.ts";
import type { Fleet } from "../../../policy/fleet/fleet.ts";
import type { Vehicle } from "../../../policy/fleet/vehicle.ts";
import type { Ledger } from "../../../policy/ledger/ledger.ts";
import { gapsDuring, shiftsFrom } from "../../../policy/rota/cover.ts";
import { type Message, messageOf, type TextPart } from "../text.ts";

// The answers to `/gonogo oncall` and `/gonogo vehicle`.

const MAX_ROWS = 8;
const MAX_DEFECTS = 15;

export function rotaMessage(fleet: Fleet, now: Instant, lead = ""): Message {
  if (!fleet.rota) return messageOf([lead, "The fleet has no rota, so every approver is paged."]);
  const shifts = shiftsFrom(fleet, now).map(({ person, backup, ...span }) => ({
    ...span,
    who: [{ user: person }, ...(backup ? [", backup ", { user: backup }] : [])],
  }));
  const gaps = gapsDuring(fleet.rota, { from: now, to: now + 7 * DAY }).map((span) => ({
    ...span,
    who: [{ bold: "nobody" }],
  }));
  const rows = [...shifts, ...gaps].sort((a, b) => a.from - b.from).slice(0, MAX_ROWS);
  return messageOf([
    lead,
    { bold: "On call" },
    rows.some(({ from }) => from <= now)
      ? ""
      : "\nNobody is known to be on call now, so every approver is paged.",
    ...rows.flatMap(({ from, to, who }): TextPart[] => [
      `\n${from <= now ? "Now" : formatUtc(from, now)} to ${formatUtc(to, now)}: `,
      ...who,
    ]),
  ]);
}

export function vehicleMessage(vehicle: Vehicle, { spentMps }: Ledger): Message {
  const { name, propulsion } = vehicle;
  const defects = acceptedDefects(vehicle);
  const rows = defects
    .slice(0, MAX_DEFECTS)
    .flatMap(({ id, part, summary, disposition, operationsTold, effect }): TextPart[] => [
      "\n\n",
      { bold: `${id}, ${part}` },
      `: ${summary} (${disposition}${operationsTold === false ? "; operations was never told" : ""})\n→ ${effect}`,
    ]);
  return messageOf([
    { bold: name },
    propulsion
      ? `: propulsion ${propulsion.status}, ${formatSpeed(propulsion.budgetMps - spentMps)} left.`
      : ": no propulsion.",
    ...(defects.length > 0 ? rows : [" Its build record has no accepted defect."]),
    defects.length > MAX_DEFECTS ? `\n\n…and ${defects.length - MAX_DEFECTS} more in the build record.` : "",
  ]);
}
