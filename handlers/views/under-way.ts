import { utc } from "../../policy/figures.ts";
import { governing } from "../../policy/incident/incident.ts";
import type { Scene } from "../../policy/incident/scene.ts";
import { abortBy, activeCommands, canStop, type Sequence, stepsOf } from "../../policy/incident/sequence.ts";
import { button, row } from "./buttons.ts";
import type { Stance } from "./card-parts.ts";
import { actionPhrase, headlinePhrase, tierPhrase } from "./phrases.ts";
import { nextSendAt, stepButtons, stepLine, stepNeed } from "./step.ts";
import { type Part, people } from "./text.ts";

// The card of an action that has been authorised.

const authority = ({ approvedBy }: Sequence): Part[] =>
  approvedBy.length > 0 ? ["Approved by ", ...people(approvedBy)] : ["Authorised by standing authority"];

export function underWay(scene: Scene, sequence: Sequence): Stance {
  const { incident, now } = scene;
  const { proposal, stopped } = sequence;
  const active = activeCommands(sequence);
  const lines = (stopped ? active : stepsOf(sequence)).flatMap((one) => [
    "\n",
    ...stepLine(one, sequence, now),
  ]);
  const buttons = active.flatMap((command) => stepButtons(incident.id, command, sequence));
  if (stopped) {
    return {
      icon: "⚠️",
      headline: "stopped, but still armed",
      lead: [{ bold: "Still armed" }, " until this is confirmed:", ...lines],
      remarks: [`Reason: ${stopped.reason}`],
      buttons,
    };
  }
  const alone = sequence.approvedBy.length === 0;
  const lastAbort = abortBy(sequence);
  const confirm = {
    title: "Abort?",
    text: "Nothing more is sent. What was sent is undone, if it has an undo.",
    yes: "Abort",
  };
  const cleared = governing(incident)?.notable === false && canStop(sequence);
  const need = active.map((command) => stepNeed(command, sequence)).find(Boolean);
  const next = nextSendAt(sequence, now);
  const from = next && next > now ? ` from ${utc(next, now)}` : "";
  return {
    icon: need ? "🟠" : "🚀",
    headline:
      need ?? `${headlinePhrase(proposal)} ${alone ? "is going ahead on standing authority" : "is approved"}`,
    push:
      alone && !need
        ? `nobody can answer in time, so ${actionPhrase(proposal)} is going ahead${from}${canStop(sequence) ? ". You can abort it" : ""}`
        : undefined,
    lead: [...authority(sequence), ` at ${utc(sequence.authorisedAt, now)}.`, ...lines],
    remarks: [
      ...(need && !proposal.option ? [`Authorised: ${actionPhrase(proposal)}.`] : []),
      ...(cleared ? ["The risk has cleared. The burn still goes ahead unless you abort it."] : []),
      ...(lastAbort && canStop(sequence) ? [`It can be aborted until ${utc(lastAbort, now)}.`] : []),
    ],
    buttons: [
      ...buttons,
      ...row(
        canStop(sequence) &&
          button("abort", "Abort", { incidentId: incident.id }, { style: "danger", confirm }),
      ),
    ],
    footnote: alone && incident.offer ? tierPhrase(incident.offer.verdict) : undefined,
  };
}

export function carriedOut({ incident, fleet, now }: Scene, sequence: Sequence): Stance {
  const warning = governing(incident);
  const measured = incident.approach?.predatesBurn === false;
  const pc = measured ? warning?.risk.pc : incident.approach?.flown?.predicted?.pc;
  const lead = [...authority(sequence), ` at ${utc(sequence.authorisedAt, now)}.`];
  if (!incident.approach) return { icon: "✅", headline: `${actionPhrase(sequence.proposal)} is done`, lead };
  if (pc === undefined) return { icon: "🚀", headline: "burn flown; checking the miss distance", lead };
  const red = pc >= fleet.risk.red;
  return {
    icon: red ? "🔴" : measured && warning?.level === "unknown" ? "❓" : "✅",
    headline: red
      ? "burn flown, but Pc is still red"
      : `burn flown, miss distance checked (${measured ? "measured" : "predicted"})`,
    lead,
    remarks:
      red && !measured && incident.closedAt === undefined
        ? ["⚠ Ask for new tracking. Only that can confirm the prediction."]
        : [],
  };
}
