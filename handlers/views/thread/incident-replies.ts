import { faultOf } from "../../../policy/anomaly/fault.ts";
import { missedRemedy, quietUntil } from "../../../policy/anomaly/recovery.ts";
import { governingAssessment } from "../../../policy/conjunction/approach.ts";
import { formatDuration, formatUtc, formatUtcSeconds } from "../../../policy/figures.ts";
import type { EventOf } from "../../../policy/incident/events.ts";
import { describeHold } from "../card/anomaly-facts.ts";
import { describeForecast } from "../card/as-built.ts";
import { button, buttonRow } from "../card/buttons.ts";
import { CHECK_THE_VEHICLE, passedUnmitigated } from "../phrases.ts";
import { capitalise, defuseText, people } from "../text.ts";
import { announceMethod } from "./conjunction-replies.ts";
import { by, type ReplyTable, say, silent, type ThreadReply, type Transition } from "./reply.ts";

function closed({ event, before, after }: Transition<EventOf<"Closed">>): ThreadReply | undefined {
  const tca = governingAssessment(before)?.tca;
  if (!before.announced) return undefined;
  if (event.by) return say({ bold: "Resolved" }, ...by(event.by), `: ${event.note}`);
  if (event.note) return say(`Closed: ${event.note}.`);
  if (quietUntil(before)) return say("Closed: its alerts were resolved, and have not returned.");
  const missed = missedRemedy(before, event.at);
  if (missed)
    return say(
      `Closed: the time for ${missed.summary} has passed, and Gonogo did not do it. That is not a recovery: check the vehicle.`,
    );
  if (tca === undefined) return say("Closed: the detector no longer finds it.");
  const late = before.openedAt >= tca ? `, before this warning came in at ${formatUtc(before.openedAt)}` : "";
  return say(
    `Closed. Closest approach was at ${formatUtcSeconds(tca, event.at)}${late}.`,
    passedUnmitigated(after) ? ` ${CHECK_THE_VEHICLE}` : "",
  );
}

/** From this many returns on, an alert's comings and goings show on the card alone. */
const FLAPPING = 3;

function resolved({
  event: { alert },
  after,
}: Transition<EventOf<"AlertResolved">>): ThreadReply | undefined {
  const fault = faultOf(after);
  const times = fault?.alerts.filter(({ series }) => series === alert.series).length ?? 0;
  if (times > FLAPPING) return undefined;
  return say(
    `Alert resolved at ${formatUtc(alert.at)}: ${defuseText(alert.summary, 600)}`,
    fault?.finding && !fault.clearSince
      ? "\nThe detector has not cleared the fault, so this stays open."
      : "",
    times === FLAPPING ? "\nIt is flapping. From now on, the card shows whether it is firing." : "",
  );
}

function diagnosed({
  event: { finding, news, at },
  before,
}: Transition<EventOf<"Diagnosed">>): ThreadReply | undefined {
  if (finding && !news && faultOf(before)?.held) return say(`Telemetry shows it again: ${finding.title}.`);
  if (!finding || !news) return undefined;
  if (news === "past_limit")
    return say(
      `The reading has passed its limit. ${capitalise(finding.title)}, and reads ${finding.reading?.says}.`,
    );
  return say(
    `This is still going on, ${formatDuration(at - (before.declined?.at ?? at))} after it was turned down: ${finding.title}.`,
    `\n${finding.reading ? `It reads ${finding.reading.says}` : finding.lines[0]}`,
  );
}

/** The card follows a forecast as it moves. The thread hears only when the limit is passed. */
function forecastChanged({
  event: { forecast, at },
  before,
}: Transition<EventOf<"LimitForecast">>): ThreadReply | undefined {
  const wasAhead = faultOf(before)?.forecast?.isPast === false;
  return before.announced && wasAhead && forecast?.isPast
    ? say(`The limit has been passed. ${describeForecast(forecast, at)}`)
    : undefined;
}

export const INCIDENT_REPLIES = {
  Opened: silent,
  Announced: announceMethod,
  Diagnosed: diagnosed,
  FindingCleared: silent,
  HeldOpen: ({ event: { hold }, before }) =>
    before.announced && faultOf(before)?.held?.reason !== hold.reason
      ? say(`${describeHold(hold)}.`)
      : undefined,
  LimitForecast: forecastChanged,
  RunbookOpened: ({ event, before }) =>
    event.by && before.announced ? say("The runbook was asked for again", ...by(event.by), ".") : undefined,
  Closed: closed,
  AlertReceived: ({ event: { alert, worse, renewed }, before }) => {
    if (worse && before.announced)
      return say(`A more severe alert, at ${formatUtc(alert.at)}: ${defuseText(alert.summary, 600)}`);
    if (renewed && before.announced)
      return say(
        `A new alert while this is still open, at ${formatUtc(alert.at)}: ${defuseText(alert.summary, 600)}`,
      );
    const repeated = faultOf(before)?.alerts.some(
      ({ summary, series }) => summary === alert.summary || (series && series === alert.series),
    );
    const many = (faultOf(before)?.alerts.length ?? 0) >= 3;
    return before.announced && !(repeated && many)
      ? say(`Another alert, at ${formatUtc(alert.at)}: ${defuseText(alert.summary, 600)}`)
      : undefined;
  },
  AlertResolved: resolved,
  AlertLost: ({ event: { alert, reason } }) =>
    say(
      `The monitor dropped this alert because ${reason}. That is not a recovery, so this stays open: ${defuseText(alert.summary, 600)}`,
    ),
  PageFailed: ({ event: { via, missed, page } }) =>
    say(`${page ? "a" : "A"} page to `, ...people(missed), ` could not be delivered through ${via}.`),
  NonconformanceDrafted: ({ event: { draft }, after }) => ({
    parts: [{ bold: "Draft flight nonconformance" }, ` on ${draft.part}: ${draft.summary}`],
    blocks: buttonRow(button("accept", "Accept for the record", { incidentId: after.id })),
  }),
  NonconformanceAccepted: ({ event }) =>
    say(
      "Nonconformance accepted",
      ...by(event.by),
      ". Its disposition is open until the team gives one in the record.",
    ),
} satisfies Partial<ReplyTable>;
