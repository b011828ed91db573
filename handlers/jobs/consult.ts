import { answer } from "../../agent/answer.ts";
import { investigate } from "../../agent/investigation.ts";
import { Conversation, NOTHING_SPENT } from "../../agent/model/conversation.ts";
import { unlessOut } from "../../agent/model/model.ts";
import { readSun } from "../../agent/sun.ts";
import { compileDossier } from "../../agent/web/dossier.ts";
import { writeBrief, writeToOperator } from "../../agent/writing.ts";
import { DAY, HOUR, type Instant } from "../../physics/time.ts";
import {
  coordinates,
  reviewBasis,
  wantsBrief,
  wantsInvestigation,
} from "../../policy/incident/consulting.ts";
import { counselOf, type Finished, type Saying, type SunReading } from "../../policy/incident/counsel.ts";
import { governing } from "../../policy/incident/incident.ts";
import type { Scene } from "../../policy/incident/scene.ts";
import type { Warning } from "../../policy/incident/warning.ts";
import type { Desk } from "../ports.ts";
import { look, tell } from "../submit.ts";
import { computedBrief, computedStatus } from "../views/computed.ts";
import { benchFor } from "./bench.ts";
import { type Job, job } from "./job.ts";

// The model's jobs. Each is enqueued once the card is up, and ends in one event.

/** The work that a scene calls for, not yet begun, or undefined if it calls for none. */
type Task = (desk: Desk, scene: Scene) => (() => Promise<Finished>) | undefined;

const NO_MODEL: Saying = { status: "unavailable", cause: "no_model" };

/** Kp comes every three hours. */
const RECHECK_AFTER = 3 * HOUR;
const DOSSIER_KEEPS = 7 * DAY;

/** Where the listener keeps the thread as it stood when a question was asked. */
export const threadKey = (questionId: string): string => `thread:${questionId}`;

function liveWarning({ incident, vehicle }: Scene): Warning | undefined {
  const warning = governing(incident);
  return vehicle && incident.closedAt === undefined && warning?.notable ? warning : undefined;
}

const investigating: Task = (desk, scene) => {
  const { agent } = desk;
  if (!agent || !wantsInvestigation(scene)) return undefined;
  return async () => {
    const conversation = new Conversation(agent);
    const { asked: _asked, ...found } = await investigate(conversation, benchFor(desk, scene));
    return { type: "Investigated", basis: reviewBasis(scene), ...found, ...conversation.spent };
  };
};

const briefing: Task = (desk, scene) => {
  const { agent } = desk;
  if (!wantsBrief(scene, agent !== undefined)) return undefined;
  return async () => {
    const conversation = agent && new Conversation(agent);
    const brief = conversation ? await writeBrief(conversation, benchFor(desk, scene)) : NO_MODEL;
    const standsIn = brief.status !== "checked" && !counselOf(scene.incident).computedBrief;
    const computed = standsIn ? computedBrief(scene) : undefined;
    return {
      type: "Briefed",
      basis: reviewBasis(scene),
      brief,
      computed,
      ...(conversation?.spent ?? NOTHING_SPENT),
    };
  };
};

const answering: Task = (desk, scene) => {
  const [question] = counselOf(scene.incident).unanswered;
  if (!question) return undefined;
  return async () => {
    const conversation = desk.agent && new Conversation(desk.agent);
    const thread = (await desk.messages.find(threadKey(question.id))) ?? "";
    const said = conversation
      ? await answer(conversation, benchFor(desk, scene), question.text, thread)
      : NO_MODEL;
    const computed = computedStatus((await look(desk, scene.incident.id)) ?? scene);
    return {
      type: "QuestionAnswered",
      questionId: question.id,
      answer: said,
      computed,
      ...(conversation?.spent ?? NOTHING_SPENT),
    };
  };
};

const drafting: Task = (desk, scene) => {
  const { agent } = desk;
  const warning = liveWarning(scene);
  if (!agent || !warning || !coordinates(scene) || counselOf(scene.incident).messageDrafted) return undefined;
  return async () => {
    const conversation = new Conversation(agent);
    const message = await writeToOperator(conversation, benchFor(desk, scene), warning);
    return { type: "OperatorMessageDrafted", message, ...conversation.spent };
  };
};

const researching: Task = ({ agent, messages }, scene) => {
  const other = liveWarning(scene)?.other;
  const search = agent?.search;
  if (!search || !other || other.type === "debris" || counselOf(scene.incident).claims) return undefined;
  return async () => {
    const conversation = new Conversation(agent);
    const key = `dossier:${other.id}:${Math.floor(scene.now / DOSSIER_KEEPS)}`;
    const compile = async () => {
      const dossier = await compileDossier(conversation, search, other);
      await messages.keep(key, JSON.stringify(dossier));
      return dossier;
    };
    const kept = await messages.find(key);
    const dossier = kept
      ? JSON.parse(kept)
      : await unlessOut<object>(compile, (outage) => ({ claims: [], dropped: 0, outage }));
    return { type: "DossierCompiled", ...dossier, ...conversation.spent };
  };
};

const sunReading: Task = ({ agent, feeds }, scene) => {
  const tca = liveWarning(scene)?.tca;
  const { sun } = counselOf(scene.incident);
  const sunImage = agent?.sunImage;
  if (!sunImage || tca === undefined || (sun && sun.recheckAt === undefined)) return undefined;
  return async () => {
    const conversation = new Conversation(agent);
    const reading = await unlessOut(
      async () => readSun(conversation, await sunImage(conversation.signal), feeds?.kp()),
      (outage): SunReading => ({ saying: { status: "unavailable", ...outage }, worse: false }),
    );
    const againAt = scene.now + Math.min(RECHECK_AFTER, (tca - scene.now) / 2);
    // Near closest approach one recheck is enough.
    const again = reading.worse && (!sun || againAt === scene.now + RECHECK_AFTER);
    return { type: "SunRead", ...reading, recheckAt: again ? againAt : undefined, ...conversation.spent };
  };
};

const TASKS = {
  investigate: investigating,
  brief: briefing,
  answer: answering,
  draft: drafting,
  dossier: researching,
  sun: sunReading,
};

type TaskKind = keyof typeof TASKS;

const KINDS = Object.keys(TASKS) as TaskKind[];

const dueAt = (kind: TaskKind, { incident, now }: Scene): Instant =>
  (kind === "sun" ? incident.counsel?.sun?.recheckAt : undefined) ?? now;

/** The model's jobs for a scene. A person who has asked something goes first. */
export const consultationJobs = (desk: Desk, scene: Scene): Job[] =>
  KINDS.filter((kind) => TASKS[kind](desk, scene)).map((kind) =>
    job(kind, scene.incident.id, dueAt(kind, scene), kind === "answer"),
  );

const jobFor =
  (kind: TaskKind) =>
  async (desk: Desk, incidentId: string): Promise<Instant | undefined> => {
    const scene = await look(desk, incidentId);
    const begin = scene && TASKS[kind](desk, scene);
    if (!scene || !begin) return undefined;
    if (scene.now < dueAt(kind, scene)) return dueAt(kind, scene);
    await tell(desk, { type: "counsel", incidentId, finished: await begin() });
    return undefined;
  };

export const CONSULTATIONS = Object.fromEntries(KINDS.map((kind) => [kind, jobFor(kind)])) as Record<
  TaskKind,
  ReturnType<typeof jobFor>
>;
