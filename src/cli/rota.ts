import { Command } from "commander";
import { DAY, type Instant } from "../../physics/time.ts";
import { formatUtc } from "../../policy/figures.ts";
import type { Fleet } from "../../policy/fleet/fleet.ts";
import { gapsDuring, shiftFor, shiftsFrom } from "../../policy/rota/cover.ts";
import { readFleet } from "../fleet/read.ts";
import { time } from "./arguments.ts";
import { table } from "./table.ts";

const DAYS_LISTED = 14;

/** Who is on call, by name. With a `doubt`, somebody may be there although `onCall` is null. */
interface OnCall {
  onCall: string | null;
  backup: string | null;
  doubt: string | null;
}

const nameOf = ({ people }: Fleet, id: string | undefined): string | null =>
  people.find((one) => one.id === id)?.name ?? null;

function findOnCall(fleet: Fleet, at: Instant, doubt: string | undefined): OnCall {
  const current = shiftFor(fleet, { from: at, to: at });
  return {
    onCall: nameOf(fleet, current?.person),
    backup: nameOf(fleet, current?.backup),
    doubt: doubt ?? explainDoubt(fleet, at) ?? null,
  };
}

function explainDoubt(fleet: Fleet, at: Instant): string | undefined {
  if (!fleet.rota) return "the fleet has no rota";
  if (fleet.rota.partial) return "a shift is for somebody who is not marked as an approver in fleet.yaml";
  return shiftsFrom(fleet, at).length === 0
    ? `the rota has no shift in the next ${DAYS_LISTED} days`
    : undefined;
}

function formatRota(fleet: Fleet, at: Instant, { onCall, backup, doubt }: OnCall): string {
  const who = onCall
    ? `${onCall} is on call`
    : doubt
      ? "it is not known who is on call"
      : "nobody is on call";
  const gaps = fleet.rota && !doubt ? gapsDuring(fleet.rota, { from: at, to: at + DAYS_LISTED * DAY }) : [];
  const rows = [...shiftsFrom(fleet, at), ...gaps.map((gap) => ({ ...gap, person: "", backup: "" }))]
    .sort((a, b) => a.from - b.from)
    .map((row) => [
      formatUtc(row.from),
      formatUtc(row.to),
      nameOf(fleet, row.person) ?? "(nobody)",
      nameOf(fleet, row.backup) ?? "",
    ]);
  return [
    `At ${formatUtc(at)}, ${who}${backup ? `, with ${backup} as backup` : ""}.`,
    ...(doubt
      ? [`In doubt: ${doubt}.`, "So somebody is taken to be there, and standing authority does not act."]
      : []),
    ...(rows.length > 0 ? ["", table(["From", "To", "On call", "Backup"], rows)] : []),
  ].join("\n");
}

export function rotaCommand(): Command {
  return new Command("rota")
    .description("say who is on call, and list the next shifts and gaps")
    .option("--fleet <DIR>", "the fleet folder", "fleet")
    .option("--at <TIME>", "the time to ask about, in UTC unless it names an offset (default: now)", time)
    .option("--json", "print one JSON document")
    .action(
      async ({ fleet: dir, at = Date.now(), json }: { fleet: string; at?: Instant; json?: boolean }) => {
        const { addCalendar } = await import("../rota/calendar.ts");
        const { fleet, doubt, unreadable } = await addCalendar(await readFleet(dir), { from: at, to: at });
        const answer = findOnCall(fleet, at, doubt);
        console.log(json ? JSON.stringify(answer) : formatRota(fleet, at, answer));
        if (!unreadable) return;
        console.error(doubt);
        process.exitCode = 1;
      },
    );
}
