import { type Burn, burnEnd, manoeuvreSpan, netDeltaVMps } from "../../../physics/avoidance/burn.ts";
import { writeOem } from "../../../physics/formats/oem.ts";
import { writeOpm } from "../../../physics/formats/opm.ts";
import { MINUTE } from "../../../physics/time.ts";
import { nonconformanceCsv } from "../../../policy/anomaly/defects.ts";
import type { Plan, Proposal } from "../../../policy/authority/proposal.ts";
import { burnsOf } from "../../../policy/authority/proposal.ts";
import { approachOf, governingAssessment } from "../../../policy/conjunction/approach.ts";
import { type CdmAssessment, chooseGoverning } from "../../../policy/conjunction/assessment.ts";
import { addKnownBurns, listEarlierBurns } from "../../../policy/conjunction/earlier-burns.ts";
import { BURN } from "../../../policy/fleet/actions.ts";
import { preparationOf } from "../../../policy/fleet/burn-preparation.ts";
import type { IncidentContext } from "../../../policy/incident/context.ts";
import { shiftsFrom } from "../../../policy/rota/cover.ts";
import { savePicture } from "../../archive.ts";
import { conjunctionIn } from "../../cdms.ts";
import { buildCandidate, type Candidate } from "../../ephemerides.ts";
import type { Chart } from "../../physics.ts";
import type { Services } from "../../ports/services.ts";
import type { FileToShare } from "../../slack/posting/poster.ts";
import type { DecisionServices } from "../../submit.ts";
import { caveatOf, KIND_NAME, optionPhrase, pcPhrase, sizePhrase } from "../../views/phrases.ts";
import { capitalise } from "../../views/text.ts";
import type { Attachment } from "../../views/thread/attachments.ts";
import { buildPlanningTask } from "../planning/plan.ts";

// Makes the files that go in a thread. Each takes the context as it was at the event that called for the file.

type Needs = DecisionServices &
  Pick<Services, "feeds" | "ephemerides" | "physics" | "log" | "cdms" | "pictures">;

/** Evidence is more than a file, so it has a module of its own. */
type FileKind = Exclude<Attachment["kind"], "evidence">;

type Maker = (services: Needs, context: IncidentContext, attachment: Attachment) => Promise<FileToShare[]>;

const attachChart =
  (
    chartOf: (services: Needs, context: IncidentContext) => Promise<Chart | undefined> | Chart | undefined,
  ): Maker =>
  async (services, context, attachment) => {
    const chart = await chartOf(services, context);
    const contents = chart && (await services.physics.chart(chart));
    if (contents) await savePicture(services, context.incident.id, attachment, contents);
    return contents ? [{ ending: "png", title: attachment.title, contents }] : [];
  };

/** The message's geometry with the burns that it lacks, so that a top-up starts from what has flown. */
const loadGeometry = async (services: Needs, context: IncidentContext, warning: CdmAssessment) =>
  addKnownBurns(
    await conjunctionIn(services, warning),
    listEarlierBurns(context, warning).filter(({ burn }) => burnEnd(burn) <= context.now),
  );

async function buildEncounterChart(services: Needs, context: IncidentContext): Promise<Chart | undefined> {
  const { incident } = context;
  const warning = governingAssessment(incident);
  const option = incident.offer?.verdict.tier === "refused" ? undefined : incident.offer?.proposal.option;
  const names = warning && {
    ourName: incident.vehicle,
    otherName: warning.other.name,
    caveat: caveatOf(warning),
  };
  return (
    warning &&
    names && {
      kind: "encounter",
      conjunction: await loadGeometry(services, context, warning),
      burns: option?.burns,
      manoeuvre: option && {
        name: optionPhrase(option),
        startAt: option.burns[0].startAt,
        isDrag: option.burns[0].isDrag,
      },
      ...names,
    }
  );
}

function timingOf(
  { vehicle, fleet, now, incident }: IncidentContext,
  { option, action }: Proposal,
  plan: Plan,
): Chart {
  const preparation = action === BURN && vehicle ? preparationOf(vehicle) : undefined;
  const specMin = preparation?.specMin;
  const span = option ? manoeuvreSpan(option.burns) : plan.slot;
  const tca = governingAssessment(incident)?.tca;
  const until = Math.max(tca ?? 0, plan.slot.to);
  return {
    kind: "timing",
    now,
    tca,
    shifts: shiftsFrom(fleet, now).filter(({ from }) => from <= until + (until - now) / 4),
    passes: plan.passes?.filter(({ from }) => from <= until) ?? [],
    specDeadline: specMin === undefined ? undefined : span.from - specMin * MINUTE,
    deadline: plan.deadline,
    decideBy: plan.decideBy,
    action: {
      label: option ? optionPhrase(option) : action.replaceAll("_", " "),
      span,
      parts: option?.burns.map((burn) => manoeuvreSpan([burn])),
    },
    preparation: preparation && {
      label: capitalise(preparation.name),
      span: { from: plan.deadline, to: span.from },
    },
  };
}

function buildTimingChart(_: Needs, context: IncidentContext): Chart | undefined {
  const proposal = context.incident.offer?.proposal;
  return proposal?.plan && timingOf(context, proposal, proposal.plan);
}

function buildHistoryChart(_: Needs, { incident, fleet }: IncidentContext): Chart {
  const warnings = approachOf(incident)?.warnings ?? [];
  const messages = warnings.map((warning) => ({
    createdAt: warning.createdAt,
    originator: warning.originator,
    caveat: caveatOf(warning),
    pc: warning.risk.pc,
    missM: warning.risk.missM,
    counts: !warning.distrust || warning === chooseGoverning(warnings),
  }));
  return { kind: "history", messages, red: fleet.risk.red, yellow: fleet.risk.yellow };
}

const isAlongTrack = ({ deltaVMps: { r, t, n } }: Burn): boolean => Math.hypot(r, n) < Math.abs(t) / 10;

async function buildTradeChart(services: Needs, context: IncidentContext): Promise<Chart | undefined> {
  const { incident, vehicle } = context;
  const warning = governingAssessment(incident);
  const problem = vehicle && warning && (await buildPlanningTask(services, context, vehicle, warning));
  if (!problem || "impossible" in problem.limits) return undefined;
  const options = (approachOf(incident)?.planning?.proposals ?? [])
    .flatMap(({ option }) => option ?? [])
    .map((option) => ({
      label: KIND_NAME[option.kind],
      detail: `${capitalise(sizePhrase(option.burns))}, ${pcPhrase(option.outcome.pc)}`,
      startAt: option.burns[0].startAt,
      deltaVMps: netDeltaVMps(option.burns).t,
      pc: option.outcome.pc,
      isOffTrack: !option.burns.every(isAlongTrack),
    }));
  return { kind: "trade", conjunction: problem.conjunction, limits: problem.limits, options };
}

function listScreenable(candidate: Candidate | undefined, title: string): FileToShare[] {
  if (candidate?.status !== "built") return [];
  return candidate.trajectories.flatMap((files, index) =>
    (["oem", "ocm"] as const).map((format) => ({
      ending: index === 0 ? format : `${index + 1}.${format}`,
      title: [
        `${title} on our ephemeris, as a CCSDS ${format.toUpperCase()} for a provider to screen.`,
        ...files.caveats,
      ].join(" "),
      contents: files[format],
    })),
  );
}

const candidate: Maker = async (services, context, { title }) => {
  const { incident, vehicle } = context;
  const burns = incident.offer && burnsOf(incident.offer.proposal);
  if (!burns || !vehicle) return [];
  return listScreenable(await buildCandidate(services, context, vehicle, [...burns]), title);
};

const ephemerides: Maker = async (services, context, { title }) => {
  const { incident, vehicle, now } = context;
  const warning = governingAssessment(incident);
  const burns = incident.sequence?.proposal.option?.burns;
  if (!warning || !burns || !vehicle) return [];
  const { name, catalogId, massKg } = vehicle;
  const flight = {
    conjunction: await loadGeometry(services, context, warning),
    burns,
    name,
    catalogId,
    massKg,
    ispS: vehicle.tank?.ispS,
    createdAt: now,
  };
  const opm = {
    ending: "opm",
    title: "The burn as a CCSDS OPM: apply its manoeuvre to your own orbit",
    contents: writeOpm(flight),
  };
  const files = await buildCandidate(services, context, vehicle, [...burns]);
  if (files?.status === "built") return [opm, ...listScreenable(files, title)];
  const rough = `A rough trajectory as a CCSDS OEM, not for screening (J2 only, no covariance)${files ? `, since ${files.reason}` : ""}`;
  return [opm, { ending: "oem", title: rough, contents: writeOem(flight) }];
};

const nonconformance: Maker = async (_, { incident: { id, nonconformance }, fleet, now }, { title }) => {
  if (!nonconformance) return [];
  const acceptedBy =
    fleet.people.find((one) => one.id === nonconformance.acceptedBy)?.name ?? nonconformance.acceptedBy ?? "";
  return [
    {
      ending: "csv",
      title,
      contents: nonconformanceCsv(nonconformance.draft, { id: `FNC-${id}`, acceptedBy, acceptedAt: now }),
    },
  ];
};

const MAKERS: Record<FileKind, Maker> = {
  encounter: attachChart(buildEncounterChart),
  timing: attachChart(buildTimingChart),
  history: attachChart(buildHistoryChart),
  trade: attachChart(buildTradeChart),
  ephemerides,
  candidate,
  nonconformance,
};

export function buildFiles(
  services: Needs,
  latest: IncidentContext,
  attachment: Attachment & { kind: FileKind },
): Promise<FileToShare[]> {
  return MAKERS[attachment.kind](
    services,
    { ...latest, incident: attachment.incident, now: attachment.at },
    attachment,
  );
}
