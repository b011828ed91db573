import type { KnownBlock } from "@slack/types";
import { FIELD } from "../../handlers/views/card/modals.ts";
import { type Instant, MINUTE, SECOND } from "../../physics/time.ts";
import type { Verdict } from "../../policy/authority/judge.ts";
import { approvers } from "../../policy/fleet/fleet.ts";
import { type Incident, liveSequence, openOffer } from "../../policy/incident/incident.ts";
import { canStop, openVisit } from "../../policy/procedure/sequence.ts";
import { availabilityDuring, onCallNow } from "../../policy/rota/cover.ts";
import type { Sandbox } from "./sandbox.ts";
import type { Scenario } from "./scenario.ts";

export const ANSWERS = ["approve", "reject", "none"] as const;
export type EngineerAnswer = (typeof ANSWERS)[number];

export interface DrillReport {
  startedAt: Instant;
  decisions: (Verdict & { incidentId: string; at: Instant })[];
  commands: { action: string; step: string; sentAt: Instant }[];
  /** Each as it stands at the end. A message and its replies have the same `thread`. */
  messages: { at: Instant; text: string; blocks: KnownBlock[]; inThread: boolean; thread: string }[];
}

const listIncidents = async (sandbox: Sandbox): Promise<Incident[]> =>
  (await sandbox.services.logs.list({ limit: 1000 })).incidents.reverse();

/** The button that an engineer who gives this answer would press on an incident's card. */
function findButton(incident: Incident, answer: EngineerAnswer): string | undefined {
  const offer = openOffer(incident);
  const sequence = liveSequence(incident);
  if (answer === "none") return undefined;
  if (offer?.proposal.plan && offer.verdict.tier === "gated") return answer;
  // The engineer gives every go, and does what a step asks. What telemetry cannot show, they cannot know either.
  if (answer === "approve" && openVisit(sequence)?.at.kind === "question") return "go_on";
  return answer === "reject" && sequence && canStop(sequence) ? "abort" : undefined;
}

async function press(sandbox: Sandbox, incident: Incident, actionId: string): Promise<void> {
  const { slack, services, now } = sandbox;
  const ts = (await services.posts.get(incident.id))?.ts;
  const fresh = [...onCallNow(services.fleet, now), ...approvers(services.fleet)];
  const answered = openOffer(incident)?.approvedBy ?? openVisit(incident.sequence)?.answeredBy;
  const userId = fresh.find((id) => !answered?.includes(id));
  if (!ts || !userId) return;
  await slack.click({ userId, ts, actionId });
  await sandbox.settle();
  if (actionId === "reject") await slack.submit({ userId, values: { [FIELD]: "Rejected in a drill" } });
}

/** Plays the engineer, who answers a card as soon as the rota says that they can. Gives the time of the next answer. */
function actAsEngineer(sandbox: Sandbox, answer: EngineerAnswer, until: Instant): () => Promise<Instant> {
  const answerAt = new Map<string, Instant>();
  return async () => {
    const { services, now } = sandbox;
    for (const incident of await listIncidents(sandbox)) {
      const actionId = findButton(incident, answer);
      if (!actionId) continue;
      const { id, offer, sequence } = incident;
      const visit = answer === "approve" ? openVisit(sequence) : undefined;
      const key = [id, offer?.number, offer?.approvedBy.length, visit?.step, visit?.answeredBy.length].join();
      const chance = availabilityDuring(services.fleet, { from: now, to: until });
      const unrostered = now + services.fleet.paging.answerMin * MINUTE;
      const at =
        answerAt.get(key) ??
        (chance.kind === "possible" ? chance.at : chance.kind === "unknown" ? unrostered : until);
      answerAt.set(key, at);
      if (at === now && now < until) await press(sandbox, incident, actionId);
    }
    return Math.min(until, ...[...answerAt.values()].filter((at) => at > now));
  };
}

async function listDecisions(sandbox: Sandbox): Promise<DrillReport["decisions"]> {
  const incidents = await listIncidents(sandbox);
  const events = (await Promise.all(incidents.map(({ id }) => sandbox.services.logs.eventsOf(id)))).flat();
  const judged = events
    .filter((event) => event.type === "Judged")
    .sort((a, b) => a.at - b.at || a.version - b.version);
  // A proposal that was looked at again and kept its tier is one decision.
  const keyOf = ({ incidentId, number, verdict }: (typeof judged)[number]) =>
    [incidentId, number, verdict.tier, verdict.action].join();
  return judged
    .filter((event, index) => judged.findIndex((other) => keyOf(other) === keyOf(event)) === index)
    .map(({ verdict, incidentId, at }) => ({ ...verdict, incidentId, at }));
}

/** Runs a scenario through the whole bot, with an engineer who always gives one answer. */
export async function drill(
  sandbox: Sandbox,
  scenario: Scenario,
  answer: EngineerAnswer,
): Promise<DrillReport> {
  await sandbox.start(scenario);
  await sandbox.settle();
  const answerCards = actAsEngineer(sandbox, answer, scenario.endsAt);
  while (await sandbox.step(await answerCards()));
  return {
    startedAt: scenario.startsAt,
    decisions: await listDecisions(sandbox),
    commands: sandbox.uplinked.map(({ action, step, sentAt }) => ({ action, step, sentAt })),
    messages: sandbox.slack.messages().map(({ ts, text, blocks, threadTs, files }) => ({
      at: Math.floor(Number(ts)) * SECOND,
      text: text || `[${files?.map(({ title }) => title).join("; ")}]`,
      blocks: (blocks ?? []) as KnownBlock[],
      inThread: threadTs !== undefined,
      thread: threadTs ?? ts,
    })),
  };
}
