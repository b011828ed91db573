import { answer } from "../../../agent/answer.ts";
import { refreshFacts } from "../../../agent/facts/incident.ts";
import { investigate } from "../../../agent/investigation.ts";
import { Conversation, NOTHING_SPENT } from "../../../agent/model/conversation.ts";
import { catchOutage } from "../../../agent/model/model.ts";
import { isOrder } from "../../../agent/questions/understand.ts";
import { compileDossier } from "../../../agent/research/dossier.ts";
import { readSun } from "../../../agent/sun.ts";
import { writeBrief, writeToOperator } from "../../../agent/writing.ts";
import { DAY, HOUR, type Instant } from "../../../physics/time.ts";
import {
  adviceOf,
  type ModelResult,
  type ModelText,
  type SunReading,
} from "../../../policy/advice/advice.ts";
import {
  needsCoordination,
  reviewKey,
  wantsBrief,
  wantsInvestigation,
} from "../../../policy/advice/requests.ts";
import { governingAssessment } from "../../../policy/conjunction/approach.ts";
import type { CdmAssessment } from "../../../policy/conjunction/assessment.ts";
import type { IncidentContext } from "../../../policy/incident/context.ts";
import type { Services } from "../../ports/services.ts";
import { computeAnswers, toComputedAnswer } from "../../questions/answer.ts";
import { type DecisionServices, loadIncidentContext, submitToIncident } from "../../submit.ts";
import { writeStatusLine } from "../../views/thread/cited-text.ts";
import { computedBrief } from "../../views/thread/without-model.ts";
import { type Job, job } from "../job.ts";
import { buildToolContext } from "./tool-context.ts";

// The model's jobs. Each is enqueued once the card is up, and ends in one event.

export type AdviceServices = DecisionServices &
  Pick<
    Services,
    "feeds" | "ephemerides" | "agent" | "rules" | "physics" | "log" | "cdms" | "threads" | "dossiers"
  >;

/** The work that a context calls for, not yet begun, or undefined if it calls for none. */
type Task = (services: AdviceServices, context: IncidentContext) => (() => Promise<ModelResult>) | undefined;

const NO_MODEL: ModelText = { status: "unavailable", cause: "no_model" };

/** Kp comes every three hours. */
const RECHECK_AFTER = 3 * HOUR;
const DOSSIER_LIFETIME = 7 * DAY;

function liveAssessment({ incident, vehicle }: IncidentContext): CdmAssessment | undefined {
  const warning = governingAssessment(incident);
  return vehicle && incident.closedAt === undefined && warning?.notable ? warning : undefined;
}

/** Gives a text its status line and its facts as they stand now, since the incident moves on while a model works. */
async function bringUpToDate(
  services: AdviceServices,
  before: IncidentContext,
  text: ModelText,
): Promise<ModelText> {
  if (text.status !== "checked") return text;
  const after = (await loadIncidentContext(services, before.incident.id)) ?? before;
  const facts = refreshFacts(
    text.facts ?? [],
    buildToolContext(services, before),
    buildToolContext(services, after),
  );
  return { ...text, facts, statusLine: writeStatusLine(after) };
}

const prepareInvestigation: Task = (services, context) => {
  const { agent } = services;
  if (!agent || !wantsInvestigation(context)) return undefined;
  return async () => {
    const conversation = new Conversation(agent);
    const { asked: _asked, ...found } = await investigate(conversation, buildToolContext(services, context));
    const assessment = await bringUpToDate(services, context, found.assessment);
    return {
      type: "Investigated",
      inputsKey: reviewKey(context),
      ...found,
      assessment,
      ...conversation.spent,
    };
  };
};

const prepareBrief: Task = (services, context) => {
  const { agent } = services;
  if (!wantsBrief(context, agent !== undefined)) return undefined;
  return async () => {
    const conversation = agent && new Conversation(agent);
    const brief = conversation
      ? await writeBrief(conversation, buildToolContext(services, context))
      : NO_MODEL;
    const standsIn = brief.status !== "checked" && !adviceOf(context.incident).computedBrief;
    const computed = standsIn ? computedBrief(context) : undefined;
    return {
      type: "Briefed",
      inputsKey: reviewKey(context),
      brief: await bringUpToDate(services, context, brief),
      computed,
      ...(conversation?.spent ?? NOTHING_SPENT),
    };
  };
};

const prepareAnswer: Task = (services, context) => {
  const [question] = adviceOf(context.incident).unanswered;
  if (!question) return undefined;
  return async () => {
    const conversation = services.agent && !question.isTapped ? new Conversation(services.agent) : undefined;
    const thread = (await services.threads.find(question.id)) ?? "";
    const said = conversation
      ? await answer(conversation, buildToolContext(services, context), question.text, thread)
      : NO_MODEL;
    const latest = (await loadIncidentContext(services, context.incident.id)) ?? context;
    const answers = said.status === "checked" ? [] : await computeAnswers(services, question.text, latest);
    return {
      type: "QuestionAnswered",
      questionId: question.id,
      answer: await bringUpToDate(services, context, said),
      answers: answers.map(toComputedAnswer),
      isOrder: isOrder(question.text),
      ...(conversation?.spent ?? NOTHING_SPENT),
    };
  };
};

const prepareOperatorMessage: Task = (services, context) => {
  const { agent } = services;
  const warning = liveAssessment(context);
  if (!agent || !warning || !needsCoordination(context) || adviceOf(context.incident).messageDrafted)
    return undefined;
  return async () => {
    const conversation = new Conversation(agent);
    const written = await writeToOperator(conversation, buildToolContext(services, context), warning);
    const message = await bringUpToDate(services, context, written);
    return { type: "OperatorMessageDrafted", message, ...conversation.spent };
  };
};

const prepareDossier: Task = ({ agent, dossiers }, context) => {
  const other = liveAssessment(context)?.other;
  const search = agent?.search;
  if (!search || !other || other.type === "debris" || adviceOf(context.incident).claims) return undefined;
  return async () => {
    const conversation = new Conversation(agent);
    const key = `${other.id}:${Math.floor(context.now / DOSSIER_LIFETIME)}`;
    const compile = async () => {
      const dossier = await compileDossier(conversation, search, other);
      await dossiers.save(key, dossier);
      return dossier;
    };
    const dossier =
      (await dossiers.find(key)) ??
      (await catchOutage(compile, (outage) => ({ claims: [], dropped: 0, outage })));
    return { type: "DossierCompiled", ...dossier, ...conversation.spent };
  };
};

const prepareSunReading: Task = (services, context) => {
  const { agent, feeds } = services;
  const tca = liveAssessment(context)?.tca;
  const { sun } = adviceOf(context.incident);
  const sunImage = agent?.sunImage;
  if (!sunImage || tca === undefined || (sun && sun.recheckAt === undefined)) return undefined;
  return async () => {
    const conversation = new Conversation(agent);
    const reading = await catchOutage(
      async () => readSun(conversation, await sunImage(conversation.signal), feeds?.kp()),
      (outage): SunReading => ({ saying: { status: "unavailable", ...outage }, worse: false }),
    );
    const againAt = context.now + Math.min(RECHECK_AFTER, (tca - context.now) / 2);
    // Near closest approach one recheck is enough.
    const again = reading.worse && (!sun || againAt === context.now + RECHECK_AFTER);
    const saying = await bringUpToDate(services, context, reading.saying);
    return {
      type: "SunRead",
      ...reading,
      saying,
      recheckAt: again ? againAt : undefined,
      ...conversation.spent,
    };
  };
};

const TASKS = {
  investigate: prepareInvestigation,
  brief: prepareBrief,
  answer: prepareAnswer,
  draft: prepareOperatorMessage,
  dossier: prepareDossier,
  sun: prepareSunReading,
};

type TaskKind = keyof typeof TASKS;

const KINDS = Object.keys(TASKS) as TaskKind[];

const dueAt = (kind: TaskKind, { incident, now }: IncidentContext): Instant =>
  (kind === "sun" ? incident.advice?.sun?.recheckAt : undefined) ?? now;

/** The model's jobs for a context. A person who has asked something goes first. */
export const consultationJobs = (services: AdviceServices, context: IncidentContext): Job[] =>
  KINDS.filter((kind) => TASKS[kind](services, context)).map((kind) =>
    job(kind, context.incident.id, dueAt(kind, context), kind === "answer"),
  );

const jobFor =
  (kind: TaskKind) =>
  async (services: AdviceServices, incidentId: string): Promise<Instant | undefined> => {
    const context = await loadIncidentContext(services, incidentId);
    const begin = context && TASKS[kind](services, context);
    if (!context || !begin) return undefined;
    if (context.now < dueAt(kind, context)) return dueAt(kind, context);
    await submitToIncident(services, { type: "recordAdvice", incidentId, finished: await begin() });
    return undefined;
  };

export const CONSULTATIONS = Object.fromEntries(KINDS.map((kind) => [kind, jobFor(kind)])) as Record<
  TaskKind,
  ReturnType<typeof jobFor>
>;
