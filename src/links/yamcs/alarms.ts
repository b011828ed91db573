import { z } from "zod";
import type { GroundAlarm } from "../../../handlers/ports/ground.ts";
import { detectorsFor } from "../../../policy/anomaly/detectors/run-detectors.ts";
import { channelsOf } from "../../../policy/fleet/channels.ts";
import { SEVERITIES } from "../../../policy/fleet/link.ts";
import { oneLine } from "../exchange.ts";
import { call, mappedParameters, parameterOf, processorPath, time, type Yamcs } from "./api.ts";
import { taggedValue } from "./telemetry.ts";

const alarm = z.object({
  id: z.object({ name: z.string(), namespace: z.string().optional() }),
  seqNum: z.number().default(0),
  triggerTime: time,
  severity: z.string().toLowerCase().pipe(z.enum(SEVERITIES).catch("severe")),
  pending: z.boolean().default(false),
  triggered: z.boolean().default(true),
  acknowledged: z.boolean().default(false),
  shelveInfo: z.unknown().optional(),
  parameterDetail: z
    .object({
      mostSevereValue: z.object({ engValue: taggedValue.optional() }).optional(),
      currentValue: z.object({ monitoringResult: z.string().optional() }).optional(),
    })
    .optional(),
  eventDetail: z
    .object({
      mostSevereEvent: z.object({ message: z.string().optional() }).optional(),
      currentEvent: z.object({ severity: z.string().optional() }).optional(),
    })
    .optional(),
});

type Alarm = z.infer<typeof alarm>;

const nameOf = ({ id }: Alarm): string => (id.namespace ? `${id.namespace}/${id.name}` : id.name);

/** An event belongs to no space system, so its alarm is every vehicle's on the instance. */
function concerns(yamcs: Yamcs, one: Alarm): boolean {
  const { spaceSystem } = yamcs.choice;
  const mapped = mappedParameters(yamcs).includes(nameOf(one));
  return mapped || nameOf(one).startsWith(`${spaceSystem}/`) || one.eventDetail !== undefined;
}

/** Yamcs leaves `triggered` false when an unacknowledged alarm comes back, so its current value must agree. */
function isOver({ triggered, parameterDetail, eventDetail }: Alarm): boolean {
  const current = parameterDetail?.currentValue?.monitoringResult ?? eventDetail?.currentEvent?.severity;
  return !triggered && (current === "IN_LIMITS" || current === "INFO");
}

function alertOf(yamcs: Yamcs, one: Alarm): GroundAlarm {
  const { vehicle } = yamcs;
  const { seqNum, triggerTime, severity, parameterDetail, eventDetail } = one;
  const name = nameOf(one);
  const worst = parameterDetail?.mostSevereValue?.engValue;
  const detail = worst
    ? `reached ${worst.text ?? Number(worst.number.toPrecision(6))}`
    : eventDetail?.mostSevereEvent?.message;
  const watch = detectorsFor(vehicle).find(({ needs }) =>
    needs.some((field) => parameterOf(yamcs, field) === name),
  );
  return {
    // An alarm that grows worse is news again.
    id: `yamcs:${vehicle.name}:${triggerTime}:${seqNum}:${severity}:${name}`,
    series: name,
    vehicle: vehicle.name,
    summary: oneLine(`Yamcs alarm on ${name}${detail ? `: ${detail}` : ""}`),
    fault: watch?.fault ?? name,
    channel: channelsOf(vehicle).find((one) => parameterOf(yamcs, one.name) === name)?.name,
    severity,
    at: triggerTime,
    isOver: isOver(one),
    isSilenced: one.acknowledged || !!one.shelveInfo,
  };
}

/** The vehicle's alarms. Yamcs lists each until it is both over and acknowledged. */
export async function alarms(yamcs: Yamcs, least: Alarm["severity"]): Promise<GroundAlarm[]> {
  const reply = await call(
    yamcs,
    `${processorPath(yamcs)}/alarms`,
    z.object({ alarms: z.array(alarm).default([]) }),
  );
  return reply.alarms
    .filter((one) => !one.pending)
    .filter((one) => SEVERITIES.indexOf(one.severity) >= SEVERITIES.indexOf(least) && concerns(yamcs, one))
    .map((one) => alertOf(yamcs, one));
}
