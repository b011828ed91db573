import { type Burn, burnEnd } from "../../physics/conjunction/burn.ts";
import { writeOem } from "../../physics/formats/oem.ts";
import { writeOpm } from "../../physics/formats/opm.ts";
import { MINUTE } from "../../physics/time.ts";
import type { Plan, Proposal } from "../../policy/authority/proposal.ts";
import { nonconformanceCsv } from "../../policy/faults/defects.ts";
import { preheatOf } from "../../policy/fleet/preheat.ts";
import { governing } from "../../policy/incident/incident.ts";
import type { Scene } from "../../policy/incident/scene.ts";
import { governingAmong } from "../../policy/incident/warning.ts";
import { shiftsFrom } from "../../policy/rota/cover.ts";
import { keepPicture } from "../archive.ts";
import { conjunctionIn } from "../intake.ts";
import type { Chart } from "../physics.ts";
import type { Desk } from "../ports.ts";
import type { SharedFile } from "../slack/poster.ts";
import type { Enclosure } from "../views/enclosures.ts";
import { caveatOf, KIND_NAME } from "../views/phrases.ts";
import { problemOf } from "./plan.ts";

// Makes the files that go in a thread. Each takes the scene as it was at the event that called for the file.

type Maker = (desk: Desk, scene: Scene, enclosure: Enclosure) => Promise<SharedFile[]>;

const charted =
  (chartOf: (desk: Desk, scene: Scene) => Promise<Chart | undefined> | Chart | undefined): Maker =>
  async (desk, scene, enclosure) => {
    const chart = await chartOf(desk, scene);
    const contents = chart && (await desk.physics.chart(chart));
    if (contents) await keepPicture(desk, scene.incident.id, enclosure, contents);
    return contents ? [{ ending: "png", title: enclosure.title, contents }] : [];
  };

async function encounter(desk: Desk, { incident }: Scene): Promise<Chart | undefined> {
  const warning = governing(incident);
  const burn = incident.offer?.verdict.tier === "refused" ? undefined : incident.offer?.proposal.option?.burn;
  const names = warning && {
    ourName: incident.vehicle,
    otherName: warning.other.name,
    caveat: caveatOf(warning),
  };
  return (
    warning && names && { kind: "encounter", conjunction: await conjunctionIn(desk, warning), burn, ...names }
  );
}

function timingOf({ vehicle, fleet, now, incident }: Scene, { option, action }: Proposal, plan: Plan): Chart {
  const specMin = option && vehicle?.heater ? preheatOf(vehicle, "spec") : undefined;
  const span = option ? { from: option.burn.startAt, to: burnEnd(option.burn) } : plan.slot;
  const tca = governing(incident)?.tca;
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
    action: { label: option ? "Burn" : action.replaceAll("_", " "), span },
    preheat: option && vehicle?.heater ? { from: plan.deadline, to: span.from } : undefined,
  };
}

function timing(_: Desk, scene: Scene): Chart | undefined {
  const proposal = scene.incident.offer?.proposal;
  return proposal?.plan && timingOf(scene, proposal, proposal.plan);
}

function history(_: Desk, { incident, fleet }: Scene): Chart {
  const warnings = incident.approach?.warnings ?? [];
  const messages = warnings.map((warning) => ({
    createdAt: warning.createdAt,
    originator: warning.originator,
    caveat: caveatOf(warning),
    pc: warning.risk.pc,
    missM: warning.risk.missM,
    counts: !warning.distrust || warning === governingAmong(warnings),
  }));
  return { kind: "history", messages, red: fleet.risk.red, yellow: fleet.risk.yellow };
}

const isAlongTrack = ({ deltaVMps: { r, t, n } }: Burn): boolean => Math.hypot(r, n) < Math.abs(t) / 10;

async function trade(desk: Desk, scene: Scene): Promise<Chart | undefined> {
  const { incident, vehicle } = scene;
  const warning = governing(incident);
  const problem = vehicle && warning && (await problemOf(desk, scene, vehicle, warning));
  if (!problem || "impossible" in problem.limits) return undefined;
  const options = (incident.approach?.planning?.proposals ?? []).flatMap(({ option }) =>
    option && isAlongTrack(option.burn)
      ? [
          {
            label: KIND_NAME[option.kind],
            startAt: option.burn.startAt,
            deltaVMps: option.burn.deltaVMps.t,
            pc: option.outcome.pc,
          },
        ]
      : [],
  );
  return { kind: "trade", conjunction: problem.conjunction, limits: problem.limits, options };
}

const ephemerides: Maker = async (desk, { incident, vehicle, now }) => {
  const warning = governing(incident);
  const burn = incident.sequence?.proposal.option?.burn;
  if (!warning || !burn || !vehicle) return [];
  const { name, catalogId, massKg } = vehicle;
  const flight = {
    conjunction: await conjunctionIn(desk, warning),
    burn,
    name,
    catalogId,
    massKg,
    ispS: vehicle.tank?.ispS,
    createdAt: now,
  };
  return [
    {
      ending: "opm",
      title: "The burn as a CCSDS OPM: apply its manoeuvre to your own orbit",
      contents: writeOpm(flight),
    },
    {
      ending: "oem",
      title: "A rough trajectory as a CCSDS OEM, not for screening (J2 only, no covariance)",
      contents: writeOem(flight),
    },
  ];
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

const MAKERS: Record<Enclosure["kind"], Maker> = {
  encounter: charted(encounter),
  timing: charted(timing),
  history: charted(history),
  trade: charted(trade),
  ephemerides,
  nonconformance,
};

export function filesOf(desk: Desk, latest: Scene, enclosure: Enclosure): Promise<SharedFile[]> {
  return MAKERS[enclosure.kind](
    desk,
    { ...latest, incident: enclosure.incident, now: enclosure.at },
    enclosure,
  );
}
