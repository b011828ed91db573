import { Command } from "commander";
import { MAX_LEAD } from "../../../physics/avoidance/burn-limits.ts";
import { type BurnLimits, DEFAULT_TARGET_PC, hasTimeToBurn } from "../../../physics/avoidance/planner.ts";
import { type OtherTraffic, planScreenedOptions } from "../../../physics/avoidance/screened-options.ts";
import { findVehicleSunlight, predictVehiclePasses } from "../../../physics/ephemeris/best-orbit.ts";
import type { Cdm } from "../../../physics/formats/cdm/cdm.ts";
import { conjunctionOf } from "../../../physics/formats/cdm/conjunction.ts";
import type { Conjunction } from "../../../physics/probability/conjunction.ts";
import { type HardBodyRadius, hardBodyRadius } from "../../../physics/probability/hard-body-radius.ts";
import { assessRisk, DEFAULT_THRESHOLDS, type Risk } from "../../../physics/probability/risk.ts";
import { DAY, type Instant, MINUTE } from "../../../physics/time.ts";
import { burnLimits, planningHorizon } from "../../../policy/conjunction/burn-limits.ts";
import { explainNoSpell } from "../../../policy/conjunction/drag.ts";
import {
  formatDistance,
  formatProbability,
  formatTenths,
  formatUtcSeconds,
} from "../../../policy/figures.ts";
import { sky } from "../../../policy/fleet/fleet.ts";
import { findOurVehicle, radiusFor, screeningHbrM } from "../../../policy/fleet/our-vehicle.ts";
import type { Vehicle } from "../../../policy/fleet/vehicle.ts";
import { bookedPasses } from "../../../policy/schedule/bookings.ts";
import { readFleet } from "../../fleet/read.ts";
import { time } from "../arguments.ts";
import { hbrOption, readCdmFile } from "../cdm-arguments.ts";
import { openCatalog } from "./catalog.ts";
import { formatEphemerisReport, loadEphemeris, type PlanEphemeris, reportOnEphemeris } from "./ephemeris.ts";
import { asJson, asText, type PlanReport, type PlanVerdict } from "./report.ts";

interface Flags {
  hbr?: number;
  at?: Instant;
  catalog?: string[];
  fleet?: string;
  ephemeris?: string;
  export?: string;
  json?: boolean;
}

/** Which object is ours, and what it can do. */
interface Setting extends PlanEphemeris {
  vehicle?: Vehicle;
  index: 0 | 1;
  radius: HardBodyRadius;
  targetPc: number;
  redPc: number;
  limits: BurnLimits | { impossible: string };
  catalogs: string[];
  /** `hbrM` is the combined radius against a catalogue object. */
  screening: { companions: number[]; hbrM: number; freshDays: number };
}

const UPLOAD = 30 * MINUTE;
const CAP_MPS = 1;

/** `gonogo plan`: the avoidance burns for one message. */
export function planCommand(): Command {
  return new Command("plan")
    .description("plan avoidance burns for a conjunction data message")
    .argument("<CDM>", "a file of KVN, XML or Space-Track JSON")
    .addOption(hbrOption())
    .option("--at <TIME>", "plan as of this time, UTC by default (default: the message's creation)", time)
    .option("--catalog <FILE...>", "re-screen each burn against these element sets (default: the fleet's)")
    .option("--fleet <DIR>", "use the vehicle's own limits (default: impulsive, 30 min to upload, 1 m/s cap)")
    .option("--ephemeris <FILE>", "your vehicle's own OEM (default: the fleet's)")
    .option("--export <DIR>", "write each option there as an OEM and an OCM that a provider can screen")
    .option("--json", "print one JSON document")
    .action(async (file: string, flags: Flags) => {
      const plan = await planFor(file, flags);
      const ephemeris = await reportOnEphemeris(plan, flags.export);
      if (flags.json) console.log(JSON.stringify({ ...asJson(plan), ephemeris }, null, 2));
      else console.log(asText(plan) + (ephemeris ? `\n\n${formatEphemerisReport(ephemeris)}` : ""));
    });
}

async function planFor(file: string, flags: Flags): Promise<PlanReport & Setting> {
  const { at, catalog, fleet } = flags;
  const [cdm, ...others] = await readCdmFile(file);
  if (!cdm || others.length > 0) {
    throw new Error(`${file}: holds ${others.length + 1} messages, and a plan is for one; save it by itself`);
  }
  const now = at ?? cdm.createdAt;
  const setting =
    fleet === undefined ? await genericSetting(cdm, now, flags) : await fleetSetting(fleet, cdm, now, flags);
  const conjunction = conjunctionOf(cdm, setting.index, setting.radius.hbrM);
  const risk = assessRisk(conjunction);
  const { rescreen, dragMps2 } = await openCatalog(catalog ?? setting.catalogs, {
    ...setting.screening,
    ephemeris: setting.ephemeris,
    now,
    ourId: cdm.objects[setting.index].id,
    except: cdm.objects.flatMap(({ id }) => (typeof id === "number" ? [{ id, tca: cdm.tca }] : [])),
  });
  const company = { neighbours: [], redPc: setting.redPc, rescreen };
  const verdict = judgeOption({ dragMps2, ...conjunction }, risk, setting, company);
  const isFromDecay = !conjunction.dragMps2 && verdict.options.some(({ kind }) => kind === "drag");
  const source = isFromDecay
    ? " The message gives no drag, so it is taken from the decay of our element set."
    : "";
  return { ...setting, cdm, now, risk, ...verdict, summary: verdict.summary + source };
}

async function genericSetting(
  cdm: Cdm,
  now: Instant,
  { hbr: explicitM, ephemeris }: Flags,
): Promise<Setting> {
  const radius = hardBodyRadius(cdm, 0, { explicitM });
  if (!radius) throw new Error(`Message ${cdm.messageId} gives no hard-body radius; pass one with --hbr`);
  const limits = {
    earliestStartAt: now + UPLOAD,
    keepOut: [],
    minDeltaVMps: 0,
    maxDeltaVMps: CAP_MPS,
    targetPc: DEFAULT_TARGET_PC,
    leastMissM: 0,
    lateS: 0,
  };
  const { catalogs, freshDays } = sky.parse({});
  const screening = { companions: [], hbrM: radius.hbrM, freshDays };
  return {
    ...(await loadEphemeris(ephemeris, { sky: sky.parse({}) }, now)),
    index: 0,
    radius,
    targetPc: limits.targetPc,
    redPc: DEFAULT_THRESHOLDS.red,
    limits,
    catalogs,
    screening,
  };
}

async function fleetSetting(
  folder: string,
  cdm: Cdm,
  now: Instant,
  { hbr: explicitM, ephemeris }: Flags,
): Promise<Setting> {
  const fleet = await readFleet(folder);
  const ours = findOurVehicle(fleet, cdm);
  if (!ours) {
    const [first, second] = cdm.objects.map(({ name, id }) => `${name} (${id})`);
    throw new Error(`Neither ${first} nor ${second} is in the fleet at ${folder}`);
  }
  const { vehicle, index } = ours;
  const { stations, companions } = vehicle;
  const { targetPc, red } = fleet.risk;
  const { tca } = cdm;
  const own = await loadEphemeris(ephemeris ?? vehicle.ephemerisFile, fleet, now);
  const orbit = { ephemeris: own.ephemeris, fallback: { at: tca, state: cdm.objects[index].body } };
  const span = { from: Math.max(now, tca - MAX_LEAD - DAY), to: tca + planningHorizon(vehicle) };
  const passes =
    bookedPasses(vehicle, now) ??
    (stations.length > 0 ? predictVehiclePasses(stations, orbit, span) : undefined);
  const sunlit =
    own.ephemeris && vehicle.propulsion?.sunlitOnly ? findVehicleSunlight(orbit, span) : undefined;
  return {
    ...own,
    vehicle,
    index,
    radius: radiusFor(fleet, vehicle, cdm, index, explicitM),
    targetPc,
    redPc: red,
    limits: { ...burnLimits(vehicle, { tca, now, spentMps: 0, targetPc, passes }), sunlit },
    catalogs: fleet.sky.catalogs,
    screening: { companions, hbrM: screeningHbrM(fleet, vehicle), freshDays: fleet.sky.freshDays },
  };
}

function describeGoal({ targetPc, leastMissM }: BurnLimits): string {
  const miss = leastMissM > 0 ? ` with a miss of ${formatDistance(leastMissM)}` : "";
  return `the target of ${formatProbability(targetPc)}${miss}`;
}

function judgeOption(
  conjunction: Conjunction,
  risk: Risk,
  { limits, targetPc }: Setting,
  company: OtherTraffic,
): PlanVerdict {
  const target = `the target of ${formatProbability(targetPc)}`;
  const nothing = (status: PlanVerdict["status"], summary: string) => ({
    status,
    summary,
    options: [],
    dropped: [],
  });
  if (risk.pc <= targetPc) {
    return risk.doubt
      ? nothing("impossible", `No burn can be sized: Pc is under ${target}, but that figure is not reliable.`)
      : nothing("not_needed", `No burn is needed: Pc is already under ${target}.`);
  }
  if ("impossible" in limits) return nothing("impossible", `No burn is possible: ${limits.impossible}.`);
  const noSpell = `No spell of drag reaches ${describeGoal(limits)}: ${explainNoSpell(conjunction, limits)}.`;
  if (limits.drag && !conjunction.dragMps2) return nothing("impossible", noSpell);
  if (!hasTimeToBurn(conjunction, limits)) {
    if (limits.drag) return nothing("no_time", noSpell);
    const earliest = formatUtcSeconds(limits.notBeforeAt ?? limits.earliestStartAt);
    return nothing(
      "no_time",
      `No time is left for a burn: none could start before ${earliest}, or fit in after it.`,
    );
  }

  const { options, dropped } = planScreenedOptions(conjunction, limits, company);
  const goal = describeGoal(limits);
  if (options.some(({ reachesTarget }) => reachesTarget)) {
    const summary = limits.drag
      ? `This spell reaches ${goal}, in air up to ${formatTenths(100 * (limits.thrustError ?? 0))} % thinner or thicker than was measured.`
      : `Each of these ${options.some(({ burns }) => burns.length > 1) ? "manoeuvres" : "burns"} reaches ${goal}.`;
    return { status: "reaches_target", summary, options, dropped };
  }
  if (options.length === 0 && dropped.length > 0) {
    return {
      status: "ruled_out",
      summary: "Every burn that was tried would meet another object.",
      options,
      dropped,
    };
  }
  if (limits.drag) return nothing("falls_short", noSpell);
  const best = options.length > 0 ? "This is the best there is." : "None improves on doing nothing.";
  return {
    status: "falls_short",
    summary: `No burn within the limits reaches ${goal}. ${best}`,
    options,
    dropped,
  };
}
