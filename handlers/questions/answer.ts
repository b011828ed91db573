import { eventFact, type FactualAnswer } from "../../agent/facts/fact.ts";
import {
  answerDeltaV,
  answerHappenedBefore,
  answerSafeMode,
  answerSearch,
  answerWhatIsOpen,
  answerWhatIsRed,
  type FleetContext,
  readChannelFact,
} from "../../agent/facts/fleet.ts";
import { findChannelsAskedFor } from "../../agent/questions/channel-names.ts";
import { QUESTIONS, type QuestionTopic } from "../../agent/questions/topics.ts";
import { listSubjectWords, simplifyQuestion, understandQuestions } from "../../agent/questions/understand.ts";
import { findStrangeName, takeVehicleNames } from "../../agent/questions/vehicle-names.ts";
import type { ToolContext } from "../../agent/tools/tool.ts";
import { type ComputedAnswer, formatFact } from "../../policy/advice/advice.ts";
import { channelsOf } from "../../policy/fleet/channels.ts";
import type { Vehicle } from "../../policy/fleet/vehicle.ts";
import type { IncidentContext } from "../../policy/incident/context.ts";
import { buildToolContext, type ToolServices } from "../jobs/advice/tool-context.ts";
import { loadIncidentContext } from "../submit.ts";
import type { Transition } from "../views/thread/reply.ts";
import { replayTransitions } from "../views/thread/thread.ts";
import {
  answerBurnMoved,
  answerCanItWait,
  answerDeadline,
  answerDoingNothing,
  answerOptions,
} from "./decision.ts";
import { buildFleetContext } from "./fleet-context.ts";
import { answerDidItWork, answerWhoApproved, answerWhyThisTier } from "./outcome.ts";

// Code's own answers, in an incident's thread or outside one.

const MOST_LINES = 12;
const MOST_INCIDENTS = 5;

/** One question, and what it is about. */
interface Asked {
  services: ToolServices;
  fleet: FleetContext;
  text: string;
  /** The vehicles that it names. */
  named: Vehicle[];
  /** The incident in whose thread it was asked, or that it names. */
  context?: IncidentContext;
}

type Answerer = (asked: Asked) => Promise<FactualAnswer>;
type IncidentAnswerer = (source: ToolContext, asked: Asked) => FactualAnswer | Promise<FactualAnswer>;

/** Outside a thread, a question about an incident is answered for each that is open. */
const aboutAnIncident =
  (answer: IncidentAnswerer): Answerer =>
  async (asked) => {
    const { services, fleet, named, context } = asked;
    if (context) return answer(buildToolContext(services, context), asked);
    const open = (await fleet.listOpen()).filter(
      ({ incident, vehicle }) =>
        incident.announced && (named.length === 0 || named.some(({ name }) => name === vehicle?.name)),
    );
    const hint = "Ask in an incident's thread, or give its id.";
    if (open.length === 0) return { lead: `No such incident is open. ${hint}`, facts: [] };
    if (open.length > MOST_INCIDENTS)
      return { lead: `${open.length} incidents are open. ${hint}`, facts: [] };
    const answers = await Promise.all(
      open.map(async (one) => ({
        id: one.incident.id,
        ...(await answer(buildToolContext(services, one), asked)),
      })),
    );
    const [only] = answers;
    if (only && answers.length === 1) return { lead: `${only.id}: ${only.lead}`, facts: only.facts };
    return {
      lead: `For each of the ${open.length} open incidents:`,
      facts: answers.map(({ id, lead }) => eventFact(`answer_${id}`, id, lead, { fromOutside: true })),
    };
  };

const fromItsLog = (answer: (source: ToolContext, turns: Transition[]) => FactualAnswer): Answerer =>
  aboutAnIncident(async (source, { services }) =>
    answer(source, replayTransitions(await services.logs.eventsOf(source.context.incident.id))),
  );

/** The vehicles that a question names, or else its thread's, or else all. */
function vehiclesInView({ named, context, fleet }: Asked): Vehicle[] {
  if (named.length > 0) return named;
  return context ? [context.vehicle ?? []].flat() : fleet.fleet.vehicles;
}

/** A name that the fleet lacks must not get some other vehicle's answer. */
const aboutVehicles =
  (
    answer: (fleet: FleetContext, vehicles: Vehicle[], text: string) => Promise<FactualAnswer>,
    select: (asked: Asked) => Vehicle[],
  ): Answerer =>
  async (asked) => {
    const vehicles = select(asked);
    const stranger = vehicles.length === 0 ? asked.context?.incident.vehicle : findStrangeName(asked.text);
    return stranger && asked.named.length === 0
      ? { lead: `The fleet has no vehicle named ${stranger}.`, facts: [] }
      : answer(asked.fleet, vehicles, asked.text);
  };

const namedOrAll = ({ named, fleet }: Asked): Vehicle[] => (named.length > 0 ? named : fleet.fleet.vehicles);

async function answerChannels(
  fleet: FleetContext,
  vehicles: Vehicle[],
  text: string,
): Promise<FactualAnswer> {
  const isGeneral = text === QUESTIONS.channel;
  const matches = vehicles.flatMap((vehicle) => {
    const all = channelsOf(vehicle);
    const measured = all.filter(({ unit }) => unit !== "");
    const match = isGeneral
      ? { channels: measured.length > 0 ? measured : all, exact: true }
      : findChannelsAskedFor(text, all);
    return (match?.channels ?? []).map((channel) => ({ vehicle, channel, exact: match?.exact }));
  });
  const exact = matches.filter((one) => one.exact);
  const wanted = exact.length > 0 ? exact : matches;
  const facts = await Promise.all(
    wanted.slice(0, MOST_LINES).map(({ vehicle, channel }) => readChannelFact(fleet, vehicle, channel)),
  );
  const [first] = facts;
  if (!first) return { lead: "No telemetry channel is set up for that.", facts };
  if (exact.length === 0) return { lead: "No channel has that name. These are the nearest:", facts };
  if (facts.length === 1) return { lead: `${formatFact(first)}.`, facts: [] };
  const more =
    wanted.length > facts.length
      ? `, for ${facts.length} of ${wanted.length} channels. Name one for its value`
      : "";
  return { lead: `The latest readings${more}:`, facts };
}

/** Outside a thread the question may say what it is about: "has EP-3 had a wheel overspeed before?" */
const answerBefore: Answerer = (asked) => {
  const words = asked.context ? [] : listSubjectWords(asked.text);
  const answer =
    words.length > 0
      ? aboutVehicles((fleet, vehicles) => answerSearch(fleet, vehicles, words), namedOrAll)
      : aboutAnIncident(({ context }, { fleet }) => answerHappenedBefore(fleet, context.incident));
  return answer(asked);
};

const ANSWERERS: Record<QuestionTopic, Answerer> = {
  deadline: aboutAnIncident(answerDeadline),
  wait: aboutAnIncident((source, { text }) => answerCanItWait(source, simplifyQuestion(text))),
  silence: aboutAnIncident(answerDoingNothing),
  options: aboutAnIncident(answerOptions),
  later: aboutAnIncident((source, { text }) => answerBurnMoved(source, simplifyQuestion(text))),
  before: answerBefore,
  tier: fromItsLog(answerWhyThisTier),
  approver: fromItsLog(answerWhoApproved),
  outcome: fromItsLog(answerDidItWork),
  channel: aboutVehicles(answerChannels, vehiclesInView),
  delta_v: aboutVehicles(answerDeltaV, vehiclesInView),
  red: aboutVehicles(answerWhatIsRed, namedOrAll),
  open: aboutVehicles(answerWhatIsOpen, namedOrAll),
  safe_mode: aboutVehicles(answerSafeMode, namedOrAll),
};

const INCIDENT_ID = /[\p{L}\p{N}-]{1,80}-\d{4,}/u;

type TopicAnswer = FactualAnswer & { topic: QuestionTopic };

/** An answer to each known question in a message. There are none if it was not understood. */
export async function computeAnswers(
  services: ToolServices,
  message: string,
  thread?: IncidentContext,
): Promise<TopicAnswer[]> {
  const [id = ""] = INCIDENT_ID.exec(message) ?? [];
  const cited =
    id &&
    ((await loadIncidentContext(services, id)) ?? (await loadIncidentContext(services, id.toUpperCase())));
  const { named, rest } = takeVehicleNames(
    cited ? message.replace(id, "it") : message,
    services.fleet.vehicles,
  );
  const asked = { services, fleet: buildFleetContext(services), text: rest, named, context: cited || thread };
  const questions = understandQuestions(rest, vehiclesInView(asked).flatMap(channelsOf));
  return Promise.all(
    questions.map(async ({ topic, text }) => {
      const { lead, facts } = await ANSWERERS[topic]({ ...asked, text });
      const isElsewhere = cited && cited.incident.id !== thread?.incident.id;
      return { topic, lead: isElsewhere ? `${cited.incident.id}: ${lead}` : lead, facts };
    }),
  );
}

/** An answer as it is stored and shown, cut to what a phone can hold. */
export function toComputedAnswer({ topic, lead, facts }: TopicAnswer): ComputedAnswer {
  return {
    question: QUESTIONS[topic],
    lead,
    facts: facts.slice(0, MOST_LINES),
    more: Math.max(0, facts.length - MOST_LINES),
  };
}
