import type { z } from "zod";
import { parseJson } from "../../physics/formats/json.ts";
import { SECOND } from "../../physics/time.ts";
import { bodyWithin } from "../body.ts";

const TIMEOUT_MS = 10 * SECOND;

const MOST_BYTES = 10_000_000;

/** Failures that come before a connection is made, or before TLS lets a request through it. */
const NEVER_CONNECTED =
  /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UND_ERR_CONNECT_TIMEOUT|CERT_HAS_EXPIRED|ERR_TLS_CERT_ALTNAME_INVALID|UNABLE_TO_VERIFY_LEAF_SIGNATURE|\w*SELF_SIGNED_CERT\w*)$/;

/** A request that came to nothing. Its message is fit for the thread: it has no address and no secret. */
export class LinkError extends Error {
  readonly status: number | undefined;
  /** The request certainly reached nobody. */
  readonly neverLeft: boolean;

  constructor(message: string, { status, neverLeft = false }: { status?: number; neverLeft?: boolean } = {}) {
    super(message);
    this.status = status;
    this.neverLeft = neverLeft;
  }
}

export interface Exchange<Reply> {
  /** Who is asked, as a message names them. */
  peer: string;
  url: string;
  headers: Record<string, string>;
  /** JSON to post. Without it the request is a GET. */
  body?: string;
  reply: z.ZodType<Reply>;
  timeoutMs?: number;
}

async function jsonOf(response: Response, peer: string): Promise<unknown> {
  const body = await bodyWithin(response, MOST_BYTES);
  if (!body) throw new LinkError(`${peer} answered with more than ${MOST_BYTES / 1e6} MB`);
  try {
    return parseJson(body.toString());
  } catch {
    return undefined;
  }
}

function unreachable(peer: string, error: Error): LinkError {
  if (error instanceof LinkError) return error;
  if (error.name === "TimeoutError") return new LinkError(`${peer} did not answer in time`);
  const code = (error.cause as NodeJS.ErrnoException | undefined)?.code ?? error.name;
  return new LinkError(`the connection to ${peer} failed: ${code}`, {
    neverLeft: NEVER_CONNECTED.test(code),
  });
}

/** One request to a ground system. It is never repeated, and never follows a redirect. Throws only `LinkError`. */
export async function exchange<Reply>(request: Exchange<Reply>): Promise<Reply> {
  const { peer, url, headers, body, reply, timeoutMs = TIMEOUT_MS } = request;
  const { status, ok, json } = await fetch(url, {
    method: body === undefined ? "GET" : "POST",
    headers: { accept: "application/json", "content-type": "application/json", ...headers },
    body,
    redirect: "manual",
    signal: AbortSignal.timeout(timeoutMs),
  })
    .then(async (response) => ({
      status: response.status,
      ok: response.ok,
      json: await jsonOf(response, peer),
    }))
    .catch((error: Error) => {
      throw unreachable(peer, error);
    });

  if (!ok) {
    const { msg, reason = msg } = Object(json);
    const said = typeof reason === "string" ? `: ${oneLine(reason)}` : "";
    throw new LinkError(`${peer} answered ${status}${said}`, { status });
  }
  const parsed = reply.safeParse(json);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  const problem = json === undefined ? "it is not JSON" : `${issue?.path.join(".")}: ${issue?.message}`;
  throw new LinkError(`the answer of ${peer} cannot be read: ${problem}`);
}

/** A ground system's words, short enough for a reply. */
export const oneLine = (text: string): string =>
  text
    .slice(0, 300)
    .toWellFormed()
    .replace(/[\p{C}\s]+/gu, " ")
    .trim();
