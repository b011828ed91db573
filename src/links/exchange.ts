import type { z } from "zod";
import { parseJson } from "../../physics/formats/json.ts";
import { RequestError, request } from "../request.ts";

const MAX_MB = 10;

interface Exchange<Reply> {
  /** Who is asked, as a message names them. */
  peer: string;
  url: string;
  headers: Record<string, string>;
  /** What to post: JSON, unless the headers say otherwise. Without it the request is a GET. */
  body?: string;
  reply: z.ZodType<Reply>;
  timeoutMs?: number;
}

function jsonOf(text: string): unknown {
  try {
    return parseJson(text);
  } catch {
    return undefined;
  }
}

/** One request to a ground system, and its answer in JSON. Throws only `RequestError`. */
export async function exchange<Reply>({ url, reply, ...options }: Exchange<Reply>): Promise<Reply> {
  const { peer } = options;
  const headers = { accept: "application/json", "content-type": "application/json", ...options.headers };
  const { status, ok, text } = await request(url, { ...options, headers, maxMb: MAX_MB });
  const json = jsonOf(text);
  if (!ok) {
    const { msg, message = msg, error = message, reason = error } = Object(json);
    const said = typeof reason === "string" ? `: ${oneLine(reason)}` : "";
    throw new RequestError(`${peer} answered ${status}${said}`, { status });
  }
  return readReply(peer, json, reply);
}

/** An answer in the shape that is expected of it. Throws `RequestError` if it has another. */
export function readReply<Reply>(peer: string, json: unknown, reply: z.ZodType<Reply>): Reply {
  const parsed = reply.safeParse(json);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  const problem = json === undefined ? "it is not JSON" : `${issue?.path.join(".")}: ${issue?.message}`;
  throw new RequestError(`the answer of ${peer} cannot be read: ${problem}`);
}

/** A ground system's words, short enough for a reply. */
export const oneLine = (text: string): string =>
  text
    .slice(0, 300)
    .toWellFormed()
    .replace(/[\p{C}\s]+/gu, " ")
    .trim();
