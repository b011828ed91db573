import { cite, refusals } from "../../policy/authority/judge.ts";
import type { Plan, Proposal } from "../../policy/authority/proposal.ts";
import { duration, utc } from "../../policy/figures.ts";
import { BURN } from "../../policy/fleet/actions.ts";
import { governing, liveSequence, type Offer, openOffer } from "../../policy/incident/incident.ts";
import { approvalsNeeded } from "../../policy/incident/offers.ts";
import { faultsAgainstBurn, otherOpenIncidents } from "../../policy/incident/open-faults.ts";
import { isPaging } from "../../policy/incident/paging.ts";
import type { Scene } from "../../policy/incident/scene.ts";
import { missionNotesOver } from "../../policy/incident/situation.ts";
import { button, type Look, row } from "./buttons.ts";
import type { Stance } from "./card-parts.ts";
import {
  actionPhrase,
  CHECK_THE_VEHICLE,
  catchesOf,
  gatePhrase,
  headlinePhrase,
  passedUnmitigated,
  proposalPhrase,
  topicOf,
  uncheckedIn,
} from "./phrases.ts";
import { capital, inert, type Part, people } from "./text.ts";
import { carriedOut, underWay } from "./under-way.ts";
import { by, byOrOverHttp } from "./wording.ts";

const noun = ({ action }: Proposal): string => (action === BURN ? "burn" : "action");

const TAKE_OVER: Part[] = [{ bold: "A person must take this over." }, " Nothing will be sent."];

function otherOptions({ incident, now }: Scene) {
  const open = incident.approach?.planning?.proposals.some(({ plan }) => plan && now < plan.decideBy);
  return (
    open && incident.closedAt === undefined && button("options", "Other options", { incidentId: incident.id })
  );
}

function onIt(scene: Scene) {
  const { incident, now } = scene;
  const taken = incident.onIt && now < incident.onIt.until;
  return isPaging(scene) && !taken && button("on_it", "I'm on it", { incidentId: incident.id });
}

const NOTES_SHOWN = 3;

/** No rule can read a mission note, so whoever approves must. */
function noteRemarks(notes: string[]): string[] {
  const shown = notes.slice(0, NOTES_SHOWN).map((text) => `⚠ Mission note: “${inert(text, 400)}”`);
  const more = notes.length - shown.length;
  return more > 0 ? [...shown, `⚠ And ${more} more in notes.yaml`] : shown;
}

const INCIDENTS_SHOWN = 3;

/** The vehicle's other open incidents, with those that may bear on a burn first. */
function incidentRemarks(scene: Scene): string[] {
  const carded = otherOpenIncidents(scene).filter(({ announced }) => announced);
  const others = [...new Set([...faultsAgainstBurn(scene), ...carded])];
  const shown = others.slice(0, INCIDENTS_SHOWN).map((one) => {
    const topic = `${one.approach ? "close approach with " : ""}${inert(topicOf(one), 120)}`;
    return `⚠ Also open: ${topic} (${one.id}, since ${utc(one.openedAt, scene.now)})`;
  });
  const more = others.length - shown.length;
  return more > 0 ? [...shown, `⚠ And ${more} more: see /gonogo incidents`] : shown;
}

const catchesNow = (scene: Scene, proposal: Proposal): string[] => [
  ...catchesOf(scene.incident, proposal),
  ...(missionNotesOver(scene, proposal.plan).length > 0 ? ["Read the mission note first"] : []),
];

function confirmation(scene: Scene, offer: Offer): Look["confirm"] {
  const { incident, now, manualLink } = scene;
  const { proposal, approvedBy } = offer;
  const sending = manualLink ? "You will be shown each command to send" : "Gonogo will send the commands";
  const last = approvedBy.length + 1 >= approvalsNeeded(scene, proposal);
  const sentences = [
    `${incident.vehicle}: ${proposalPhrase(proposal, incident, now)}`,
    ...catchesNow(scene, proposal),
    last ? sending : "It then needs a second approver",
  ];
  return { title: `Approve this ${noun(proposal)}?`, text: `${sentences.join(". ")}.`, yes: "Approve" };
}

function question({ incident, now }: Scene, proposal: Proposal, { commitAt }: Plan): string {
  if (incident.approach?.operatorReply === "they_move") return "they move; our burn is still on offer";
  return now < commitAt
    ? `watching; ${proposal.option ? "a burn" : headlinePhrase(proposal)} is ready`
    : `${headlinePhrase(proposal)} needs your go`;
}

function asking(scene: Scene, offer: Offer, plan: Plan): Stance {
  const { incident, now } = scene;
  const { proposal, verdict, approvedBy } = offer;
  const about = { incidentId: incident.id, offer: offer.number };
  const watching = now < plan.commitAt;
  const ask = `approve ${actionPhrase(proposal)} by ${utc(plan.decideBy, now)} (${duration(plan.decideBy - now)})`;
  const confirm = confirmation(scene, offer);
  const second =
    approvedBy.length > 0 ? ["\nApproved by ", ...people(approvedBy), "; it needs one more."] : [];
  return {
    headline: question(scene, proposal, plan),
    push: [watching ? `watching. If it stays so, ${ask}` : ask, ...catchesNow(scene, proposal)].join(". "),
    decideBy: plan.decideBy,
    lead: [...(watching ? [`\nNo decision is needed before ${utc(plan.commitAt, now)}.`] : []), ...second],
    remarks: [
      ...uncheckedIn(verdict).map((check) => `⚠ ${capital(cite(check))}`),
      ...incidentRemarks(scene),
      ...noteRemarks(missionNotesOver(scene, plan)),
      `${approvalsNeeded(scene, proposal) > 1 ? "Two approvers are needed. " : ""}If nobody answers, nothing is sent.`,
    ],
    buttons: row(
      button("approve", `Approve ${noun(proposal)}`, about, { style: "primary", confirm }),
      button("reject", "Reject", about, { style: "danger" }),
      otherOptions(scene),
      onIt(scene),
    ),
    footnote: gatePhrase(verdict),
  };
}

function refusing(scene: Scene, { proposal, verdict }: Offer): Stance {
  // The later rules give the plainer reasons.
  const cause = refusals(verdict.checks).at(-1);
  if (!proposal.option && scene.incident.approach?.planning?.failures)
    return { headline: "the planner failed; escalated", lead: TAKE_OVER, buttons: row(onIt(scene)) };
  const headline = `no ${noun(proposal)} is possible; escalated`;
  return {
    headline,
    push: cause && `${headline}, because ${cause.reason}`,
    lead: TAKE_OVER,
    remarks: cause ? [`Refused: ${cite(cause)}.`] : [],
    buttons: row(otherOptions(scene), onIt(scene)),
  };
}

function escalating(scene: Scene): Stance {
  const past = scene.now >= (governing(scene.incident)?.tca ?? Number.POSITIVE_INFINITY);
  return {
    headline: "escalated to a person",
    push: scene.vehicle ? undefined : "not in the fleet, so escalated to a person",
    lead: past ? [{ bold: "It has already passed: a person should check the vehicle." }] : TAKE_OVER,
    buttons: row(otherOptions(scene), onIt(scene)),
  };
}

function advising(scene: Scene): Stance {
  const { approach } = scene.incident;
  const cover = approach?.planning?.cover;
  if (cover)
    return {
      headline: `${approach.predatesBurn ? "" : "to be "}cleared by another burn`,
      lead: [`The burn of ${cover.incidentId} clears this approach too.`],
    };
  const clear = governing(scene.incident)?.notable === false;
  return {
    headline: clear ? "the risk has cleared" : "watching",
    lead: [clear ? "No burn is needed." : "No burn is proposed at this level."],
    buttons: row(otherOptions(scene), onIt(scene)),
  };
}

function settled(scene: Scene): Stance {
  const { declined, sequence, closedAt, approach, offer } = scene.incident;
  const flown = approach?.flown || (sequence && !sequence.stopped);
  if (declined?.resolved) {
    const lead = ["Resolved", ...by(declined.by), ". It is still watched until it is over."];
    return {
      headline: "resolved by hand",
      lead,
      remarks: [`Note: ${declined.reason}`],
      buttons: row(otherOptions(scene)),
    };
  }
  if (sequence && flown && !declined) return carriedOut(scene, sequence);
  if (declined) {
    const verb = offer?.status === "authorised" ? "aborted" : "rejected";
    return {
      headline: `${verb}; ${flown ? "no further burn" : "nothing will be sent"}`,
      lead: [capital(verb), ...byOrOverHttp(declined.by), ". Nothing is armed."],
      remarks: [`Reason: ${declined.reason}`],
      buttons: row(otherOptions(scene)),
    };
  }
  if (!approach && closedAt !== undefined)
    return { icon: "⚪", headline: "closed", lead: ["Nothing is armed."] };
  if (offer?.verdict.action === "escalate") return escalating(scene);
  if (passedUnmitigated(scene.incident))
    return { headline: "passed with no burn", lead: [{ bold: CHECK_THE_VEHICLE }] };
  return {
    icon: "⚪",
    headline: closedAt === undefined ? "working out the options" : "closed with no burn",
    lead: ["Nothing is armed."],
  };
}

export function stanceOf(scene: Scene): Stance {
  const sequence = liveSequence(scene.incident);
  const offer = openOffer(scene.incident);
  if (sequence) return underWay(scene, sequence);
  if (!offer) return settled(scene);
  if (offer.verdict.tier === "refused") return refusing(scene, offer);
  if (offer.proposal.plan) return asking(scene, offer, offer.proposal.plan);
  return offer.verdict.action === "escalate" ? escalating(scene) : advising(scene);
}
