import {
  type Burn,
  type BurnOutcome,
  burnEnd,
  type Manoeuvre,
  manoeuvreMidpoint,
  netDeltaVMps,
  totalDeltaVMps,
} from "../../../physics/avoidance/burn.ts";
import type { BurnOption } from "../../../physics/avoidance/planner.ts";
import type { SlotReturn } from "../../../physics/avoidance/return-to-slot.ts";
import type { ScreenedOptions } from "../../../physics/avoidance/screened-options.ts";
import {
  listRescreenGaps,
  type ScreenedOption,
  worseApproach,
} from "../../../physics/avoidance/side-effects.ts";
import type { Cdm } from "../../../physics/formats/cdm/cdm.ts";
import type { HardBodyRadius } from "../../../physics/probability/hard-body-radius.ts";
import type { Risk } from "../../../physics/probability/risk.ts";
import type { ScreenedApproach } from "../../../physics/screening/rescreen.ts";
import { DEFAULT_THRESHOLD_M } from "../../../physics/screening/screen.ts";
import { type Instant, iso } from "../../../physics/time.ts";
import {
  formatDistance,
  formatDuration,
  formatProbability,
  formatSpeed,
  formatUtcSeconds,
} from "../../../policy/figures.ts";
import { table } from "../table.ts";

export interface PlanVerdict extends ScreenedOptions {
  status: "reaches_target" | "falls_short" | "ruled_out" | "not_needed" | "no_time" | "impossible";
  summary: string;
}

/** What `gonogo plan` found. */
export interface PlanReport extends PlanVerdict {
  cdm: Cdm;
  /** Which of the message's objects is ours. */
  index: 0 | 1;
  now: Instant;
  radius: HardBodyRadius;
  risk: Risk;
  targetPc: number;
  redPc: number;
}

/** The document that `--json` prints. */
export function asJson(plan: PlanReport) {
  const { cdm, index, now, radius, risk, targetPc, status, summary, options, dropped } = plan;
  return {
    messageId: cdm.messageId,
    vehicle: cdm.objects[index].name,
    at: iso(now),
    tca: iso(cdm.tca),
    hbrM: radius.hbrM,
    hbrSource: radius.source,
    missM: risk.missM,
    pc: risk.pc,
    pc2d: risk.pc2d,
    diluted: risk.diluted,
    doubt: risk.doubt,
    targetPc,
    status,
    summary,
    options: options.map(optionAsJson),
    dropped: dropped.map((option) => ({ ...optionAsJson(option), reason: whyDropped(option, plan) })),
  };
}

const burnAsJson = (burn: Burn) => ({ ...burn, startAt: iso(burn.startAt) });

const manoeuvreAsJson = (burns: Manoeuvre) => ({
  burnAt: iso(manoeuvreMidpoint(burns)),
  startAt: iso(burns[0].startAt),
  durationS: +burns.reduce((sum, { durationS }) => sum + durationS, 0).toFixed(3),
  deltaVMps: netDeltaVMps(burns),
  burns: burns.map(burnAsJson),
});

const returnAsJson = (back: SlotReturn) =>
  "obstacle" in back
    ? { status: "impossible", reason: back.obstacle }
    : {
        status: "planned",
        burns: back.burns.map(burnAsJson),
        costMps: +totalDeltaVMps(back.burns).toFixed(9),
        aheadM: back.aheadM,
      };

const optionAsJson = ({
  kind,
  burns,
  outcome,
  reachesTarget,
  rescreen,
  ifStopped,
  reserve,
  returnToSlot,
}: ScreenedOption) => ({
  kind,
  ...manoeuvreAsJson(burns),
  ...outcome,
  reachesTarget,
  ifStopped,
  reserve: reserve && manoeuvreAsJson(reserve),
  returnToSlot: returnToSlot && returnAsJson(returnToSlot),
  rescreen:
    rescreen.status === "screened"
      ? {
          ...rescreen,
          approaches: rescreen.approaches.map(({ pc, ...one }) => ({
            ...one,
            tca: iso(one.tca),
            assumedPc: pc,
          })),
        }
      : rescreen,
});

/** The plan for a person to read. */
export function asText(plan: PlanReport): string {
  const { cdm, summary, options, dropped } = plan;
  const headings = ["Kind", "Ignition", "Lead", "Lasts", "m/s", "R", "T", "N", "Miss", "Pc", "2D Pc"];
  const rows = options.flatMap((option) => listRows(option, cdm.tca));
  const drops = dropped.map(
    (option) =>
      `Dropped: ${option.kind}, ${totalDeltaVMps(option.burns).toFixed(4)} m/s at ${formatUtcSeconds(option.burns[0].startAt)}, because ${whyDropped(option, plan)}.`,
  );
  return [
    heading(plan),
    [summary],
    rows.length > 0 ? [table(headings, rows)] : [],
    listRemarks(options),
    rescreens(options),
    drops,
  ]
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join("\n"))
    .join("\n\n");
}

function heading({ cdm, index, now, radius, risk }: PlanReport): string[] {
  const [ours, other] = index === 0 ? cdm.objects : cdm.objects.toReversed();
  const lines = [
    `${ours?.name} and ${other?.name}, closest approach ${formatUtcSeconds(cdm.tca)}`,
    `As of ${formatUtcSeconds(now)}: miss ${formatDistance(risk.missM)}, Pc ${formatProbability(risk.pc)}`,
    `Radius ${Number(radius.hbrM.toPrecision(6))} m (${radius.source})`,
  ];
  if (risk.diluted)
    lines.push(`Diluted: with better tracking, Pc could reach ${formatProbability(risk.maxPc)}`);
  if (risk.doubt) lines.push(`Do not rely on these figures. ${risk.doubt}`);
  return lines;
}

/** A row for each burn, with the outcome once it has flown. Several burns come under a row of their totals. */
function listRows({ kind, burns, outcome, ifStopped = [] }: ScreenedOption, tca: Instant): string[][] {
  const whole = formatRow(kind, burns, outcome, tca);
  if (burns.length === 1) return [whole];
  return [
    whole,
    ...burns.map((burn, index) => formatRow(`  burn ${index + 1}`, [burn], ifStopped[index] ?? outcome, tca)),
  ];
}

function formatRow(label: string, burns: Manoeuvre, outcome: BurnOutcome, tca: Instant): string[] {
  const { r, t, n } = netDeltaVMps(burns);
  const durationS = burns.reduce((sum, burn) => sum + burn.durationS, 0);
  return [
    label,
    formatUtcSeconds(burns[0].startAt),
    formatDuration(tca - burns[0].startAt),
    durationS > 0 ? `${Number(durationS.toFixed(1))} s` : "impulse",
    totalDeltaVMps(burns).toFixed(4),
    ...[r, t, n].map((mps) => (mps === 0 ? "0" : `${mps > 0 ? "+" : ""}${mps.toFixed(4)}`)),
    formatDistance(outcome.missM),
    formatProbability(outcome.pc),
    formatProbability(outcome.pc2d),
  ];
}

function listRemarks(options: ScreenedOption[]): string[] {
  const covered = options.filter(({ reserve }) => reserve).map(({ kind }) => kind);
  const either = new Intl.ListFormat("en-GB", { type: "disjunction" }).format(covered);
  return [
    ...options.flatMap(({ kind, burns }) => (kind === "drag" ? `Fly ${describeSpell(burns[0])}.` : [])),
    ...(covered.length > 0
      ? [`In reserve: latest can still be approved and loaded if ${either} fails to start.`]
      : []),
    ...options.flatMap(({ kind, returnToSlot }) =>
      returnToSlot ? `${kind}, back to the slot: ${describeReturn(kind, returnToSlot)}.` : [],
    ),
  ];
}

const describeSpell = (spell: Burn): string =>
  `${spell.deltaVMps.t < 0 ? "high" : "low"} drag from ${formatUtcSeconds(spell.startAt)} to ${formatUtcSeconds(burnEnd(spell))}`;

function describeReturn(kind: BurnOption["kind"], back: SlotReturn): string {
  if ("obstacle" in back) return `no return, because ${back.obstacle}`;
  const { burns, aheadM } = back;
  const [first] = burns;
  if (!first) return "it starts no drift that a burn could stop";
  const count = burns.length > 1 ? `${burns.length} burns` : "one burn";
  const how =
    kind === "drag"
      ? describeSpell(first)
      : `${formatSpeed(totalDeltaVMps(burns))} more, in ${count} from ${formatUtcSeconds(first.startAt)},`;
  return `${how} stops the drift ${formatDistance(Math.abs(aheadM))} ${aheadM > 0 ? "ahead" : "behind"}`;
}

/** The options are re-screened together, so one reason for leaving it out serves for all. */
function rescreens(options: ScreenedOption[]): string[] {
  const lines = options.map(({ kind, rescreen }) =>
    rescreen.status === "screened"
      ? `${kind}, re-screened for 7 days: ${findings(rescreen.approaches)}.`
      : `These burns are not re-screened: ${rescreen.reason}.`,
  );
  const gaps = options.flatMap(({ rescreen }) => listRescreenGaps(rescreen).map((gap) => `${gap}.`));
  return [...new Set([...lines, ...gaps])];
}

function findings(approaches: ScreenedApproach[]): string {
  const within = `within ${formatDistance(DEFAULT_THRESHOLD_M)}`;
  const [worst] = approaches.toSorted((a, b) => b.pc - a.pc || a.missM - b.missM);
  if (!worst) return `nothing ${within}`;
  return `${approaches.length} ${within}; the worst is ${described(worst)}`;
}

function whyDropped(option: ScreenedOption, { risk, redPc }: PlanReport): string {
  const worse = worseApproach(option, risk.pc, redPc);
  if (!worse) throw new Error("With no other message, only the re-screen drops a burn");
  return `it would pass ${described(worse)}`;
}

const described = ({ id, name, tca, missM, pc }: ScreenedApproach): string =>
  `${formatDistance(missM)} from ${name} (${id}) at ${formatUtcSeconds(tca)}, assumed Pc ${formatProbability(pc)}`;
