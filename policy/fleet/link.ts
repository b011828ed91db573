import { z } from "zod";
import { listRunbookCommands, type Runbook } from "../runbooks/runbook.ts";
import { type Action, type actions, BURN, type CommandTemplate, DRAG } from "./actions.ts";
import { oneOf } from "./fields.ts";
import { hasPasses } from "./schedule.ts";

// How a vehicle's commands reach it. Addresses and secrets are not here: they come from the environment.

/** From least to most. */
export const SEVERITIES = ["watch", "warning", "distress", "critical", "severe"] as const;

/** The readings that tell what became of a burn. */
export const BURN_READINGS = ["burnLoaded", "lastBurnAt", "lastBurnMps"];

const PREHEAT_READINGS = ["bedTempC", "heaterOn"];

const name = z.string().regex(/^[\w-]{1,80}$/, "expected letters, digits, _ and - only");

const YAMCS_NAME = "expected a Yamcs name such as /SAT/Power/Voltage";

const path = z
  .string()
  .max(200)
  .regex(/^\/?[\w-]+(\/[\w-]+)*(\.\w+|\[\d+\])*$/, YAMCS_NAME);

/** Tells apart the settings of several ground systems: `server: BACKUP` reads YAMCS_BACKUP_URL. */
export const server = z
  .string()
  .regex(/^[A-Z][A-Z0-9]{0,19}$/, "expected capital letters and digits")
  .optional();

const yamcs = z.strictObject({
  kind: z.literal("yamcs"),
  server,
  instance: name,
  processor: name.default("realtime"),
  /** Where the names that do not begin with / are found. Only its alarms are this vehicle's. */
  spaceSystem: path.startsWith("/", "expected a name that begins with /"),
  /** Parameters, by Gonogo's names for them. */
  telemetry: z.record(z.string(), path).default({}),
  /** The argument that takes a command's time tag, where none of its own does. */
  timeTagArgument: name.optional(),
  /** The least severity of alarm that becomes an alert. */
  alarms: oneOf([...SEVERITIES, "none"]).default("warning"),
});

/** An item in COSMOS, as PACKET ITEM or TARGET PACKET ITEM. Dots may stand for the spaces. */
export const COSMOS_ITEM = /^(?!.*__)(?:([\w{}-]+)[ .])?(?!LATEST[ .])([\w-]+)[ .]([\w-]+)$/i;

const cosmos = z.strictObject({
  kind: z.literal("cosmos"),
  server,
  target: z
    .string()
    .regex(/^([\w-]|\{vehicle\}|\{catalogId\}){1,80}$/, "expected letters, digits, _ and - only"),
  scope: name.default("DEFAULT"),
  timeTagArgument: name.optional(),
  /** The commands that are sent even though COSMOS marks them hazardous. */
  allowHazardous: z.array(name).default([]),
  /** The least limits state that becomes an alert. */
  alarms: oneOf(["yellow", "red", "none"]).default("yellow"),
});

/** A section whose `kind` may be in any letter case, as products spell their own names. */
export const withAnyCaseKind = <Schema extends z.ZodType>(schema: Schema) =>
  z.preprocess((section) => {
    const { kind } = Object(section);
    return typeof kind === "string" ? { ...Object(section), kind: kind.trim().toLowerCase() } : section;
  }, schema);

export const link = withAnyCaseKind(
  z.discriminatedUnion(
    "kind",
    [
      z.strictObject({ kind: z.literal("manual") }),
      yamcs,
      cosmos,
      z.strictObject({ kind: z.literal("webhook"), server }),
    ],
    "expected kind: manual, yamcs, cosmos or webhook",
  ),
).default({ kind: "manual" });

export type YamcsChoice = z.infer<typeof yamcs>;
export type CosmosChoice = z.infer<typeof cosmos>;

type Vocabulary = z.infer<typeof actions>;

const comparesTime = ({
  equals,
  atLeast,
  atMost,
}: {
  equals?: string;
  atLeast?: string;
  atMost?: string;
}): boolean => [equals, atLeast, atMost].some((bound) => bound?.endsWith("At}"));

/** Every command in a vehicle's vocabulary and its runbooks, with the readings that complete it. */
export function templatesIn(
  vocabulary: Vocabulary,
  runbooks?: Runbook[],
): (CommandTemplate & { action: Action; name?: string; readings: string[]; timeReading?: boolean })[] {
  const { [BURN]: avoidance, [DRAG]: drag, ...procedures } = vocabulary;
  const burnSteps = Object.entries(avoidance?.steps ?? {}).flatMap(([step, template]) =>
    [template, template.undo].map((one) => ({
      ...one,
      action: BURN as Action,
      readings: step === "burn" ? BURN_READINGS : PREHEAT_READINGS,
    })),
  );
  const procedureSteps = Object.entries(procedures).flatMap(([action, procedure]) =>
    (procedure?.steps ?? [])
      .flatMap((step) => (step.undo ? [step, step.undo] : [step]))
      .map((one) => ({
        ...one,
        action: action as Action,
        readings: [one.doneWhen.field],
        timeReading: comparesTime(one.doneWhen),
      })),
  );
  const dragSteps = Object.values(drag?.steps ?? {}).map(({ doneWhen, ...step }) => ({
    ...step,
    action: DRAG as Action,
    readings: doneWhen ? [doneWhen.field] : [],
    timeReading: doneWhen && comparesTime(doneWhen),
  }));
  return [...burnSteps, ...dragSteps, ...procedureSteps, ...listRunbookCommands(runbooks)];
}

/** The commands that need a time tag, and have no argument of their own for it. */
export function listTimeTagged(vehicle: Pick<LinkedVehicle, "actions" | "stations">): string[] {
  const { actions } = vehicle;
  const { preheat, burn } = actions[BURN]?.steps ?? {};
  const ownTag = Object.values(burn?.arguments ?? {}).includes("{startAt}");
  return [
    hasPasses(vehicle) ? preheat : undefined,
    ownTag ? undefined : burn,
    ...listUntaggedAttitudes(actions),
  ].flatMap((one) => one?.command ?? []);
}

/** The changes of attitude in which no argument says when to make them. */
const listUntaggedAttitudes = (vocabulary: Vocabulary): CommandTemplate[] =>
  Object.entries(vocabulary[DRAG]?.steps ?? {})
    .filter(
      ([step, one]) => !Object.values(one.arguments).includes(step === "nominal" ? "{endAt}" : "{startAt}"),
    )
    .map(([, one]) => one);

const PREHEAT_NEEDS_TAG = "is needed, or a preheat loaded during a pass would start on arrival";

interface LinkedVehicle {
  link: z.infer<typeof link>;
  actions: Vocabulary;
  stations: unknown[];
  telemetry?: { kind: string };
  channels?: Record<string, { source?: string }>;
}

/** What would otherwise show only in the middle of a sequence. */
export function checkLink(vehicle: LinkedVehicle, context: z.RefinementCtx): void {
  const { link, actions, stations, telemetry, channels = {} } = vehicle;
  if (link.kind !== "yamcs" && link.kind !== "cosmos") return;
  const complain = (path: string[], message: string) => context.addIssue({ code: "custom", path, message });

  if ((telemetry?.kind ?? "link") === "link") {
    const mapped = new Set(Object.keys(link.kind === "yamcs" ? link.telemetry : {}));
    for (const [channel, { source }] of Object.entries(channels)) {
      if (source === undefined) continue;
      const at = ["channels", channel, "source"];
      if (mapped.has(channel)) complain(at, "is also given under link.telemetry. Keep one of the two");
      mapped.add(channel);
      if (link.kind === "yamcs" && !path.safeParse(source).success) complain(at, YAMCS_NAME);
      if (link.kind === "cosmos" && !COSMOS_ITEM.test(source))
        complain(at, "expected a COSMOS packet and item, such as ADCS WHEEL_RPM");
    }
    const needed = new Set(templatesIn(actions).flatMap(({ readings }) => readings));
    const lacking = [...needed].filter((field) => !mapped.has(field)).join(", ");
    const [at, what] =
      link.kind === "yamcs" ? [["link", "telemetry"], "a parameter"] : [["channels"], "a source"];
    if (lacking) complain(at, `needs ${what} for ${lacking}, to show that a step is done`);
  }

  if (link.timeTagArgument) return;
  const at = ["link", "timeTagArgument"];
  const [untagged] = listUntaggedAttitudes(actions);
  if (untagged)
    complain(
      at,
      `is needed, or ${untagged.command} would turn the vehicle on arrival: no argument takes its time`,
    );
  const steps = actions[BURN]?.steps;
  if (!steps) return;
  if (!Object.values(steps.burn.arguments).includes("{startAt}"))
    complain(at, "is needed, or the burn would fire on arrival: no argument takes {startAt}");
  else if (steps.preheat && stations.length > 0) complain(at, PREHEAT_NEEDS_TAG);
}

/** Why a vehicle's link could not load its commands ahead in booked contacts, if it could not. */
export function findPassProblem({ link, actions }: LinkedVehicle): string | undefined {
  const lacksTag = (link.kind === "yamcs" || link.kind === "cosmos") && !link.timeTagArgument;
  return lacksTag && actions[BURN]?.steps.preheat ? `link.timeTagArgument ${PREHEAT_NEEDS_TAG}` : undefined;
}
