import { z } from "zod";
import type { Instant } from "../../../physics/time.ts";
import { channelsOf, linkSourceOf } from "../../../policy/fleet/channels.ts";
import type { YamcsChoice } from "../../../policy/fleet/link.ts";
import type { Vehicle } from "../../../policy/fleet/vehicle.ts";
import { exchange } from "../exchange.ts";
import type { ServerSettings } from "../settings.ts";

/** One vehicle's Yamcs. */
export interface Yamcs {
  vehicle: Vehicle;
  choice: YamcsChoice;
  settings: ServerSettings;
  now(): Instant;
  timeoutMs?: number;
}

export const time = z.iso.datetime().transform(Date.parse);

/** Asks the HTTP API. With a body it is a POST. */
export function call<Reply>(
  { settings, timeoutMs }: Yamcs,
  path: string,
  reply: z.ZodType<Reply>,
  body?: object,
): Promise<Reply> {
  const { url, headers } = settings;
  return exchange({
    peer: "Yamcs",
    url: `${url}/api${path}`,
    headers,
    body: body && JSON.stringify(body),
    reply,
    timeoutMs,
  });
}

export const processorPath = ({ choice }: Yamcs): string =>
  `/processors/${choice.instance}/${choice.processor}`;

export const archivePath = ({ choice }: Yamcs): string => `/archive/${choice.instance}`;

/** A command's or a parameter's full name. */
export const qualified = ({ choice }: Yamcs, name: string): string =>
  name.startsWith("/") ? name : `${choice.spaceSystem}/${name}`;

/** The parameter behind one of Gonogo's telemetry names. */
export function parameterOf(yamcs: Yamcs, field: string): string | undefined {
  const name =
    Object.entries(yamcs.choice.telemetry).find(([known]) => known === field)?.[1] ??
    linkSourceOf(yamcs.vehicle, field);
  return name && qualified(yamcs, name);
}

/** The parameters behind all of the vehicle's channels. */
export const mappedParameters = (yamcs: Yamcs): string[] =>
  channelsOf(yamcs.vehicle).flatMap(({ name }) => parameterOf(yamcs, name) ?? []);
