/** Failures that come before a connection is made, or before TLS lets a request through it. */
const NEVER_CONNECTED =
  /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UND_ERR_CONNECT_TIMEOUT|CERT_HAS_EXPIRED|ERR_TLS_CERT_ALTNAME_INVALID|UNABLE_TO_VERIFY_LEAF_SIGNATURE|\w*SELF_SIGNED_CERT\w*)$/;

/** A request that came to nothing. Its message is fit for the thread: it has no address and no secret. */
export class RequestError extends Error {
  readonly status: number | undefined;
  /** The request certainly reached nobody. */
  readonly neverLeft: boolean;
  readonly timedOut: boolean;

  constructor(message: string, { status, neverLeft = false, timedOut = false }: Partial<RequestError> = {}) {
    super(message);
    this.status = status;
    this.neverLeft = neverLeft;
    this.timedOut = timedOut;
  }
}

interface RequestOptions extends Pick<RequestInit, "headers" | "body" | "redirect"> {
  /** Who is asked, as a message names them. */
  peer: string;
  timeoutMs?: number;
  /** Ends the request early. Its reason is thrown as it is. */
  signal?: AbortSignal;
  /** Without it the reply's body is not read. */
  maxMb?: number;
}

/**
 * A GET, or with a body a POST. It is never repeated, and by default follows no redirect, which could carry a
 * secret elsewhere. Any status is a reply. A failure is a `RequestError`.
 */
export async function request(
  url: string,
  { peer, timeoutMs = 10_000, maxMb, signal: stop, ...init }: RequestOptions,
): Promise<Pick<Response, "status" | "ok" | "headers"> & { text: string; bytes: Buffer }> {
  const timeout = AbortSignal.timeout(timeoutMs);
  const signal = stop ? AbortSignal.any([stop, timeout]) : timeout;
  const method = init.body === undefined ? "GET" : "POST";
  try {
    const response = await fetch(url, { redirect: "manual", ...init, method, signal });
    const { status, ok, headers } = response;
    if (!maxMb) response.body?.cancel().catch(() => undefined);
    const body = maxMb ? await bodyWithin(response, maxMb * 1e6) : Buffer.of();
    if (body) return { status, ok, headers, bytes: body, text: new TextDecoder().decode(body) };
  } catch (error) {
    stop?.throwIfAborted();
    if (timeout.aborted) throw new RequestError(`${peer} did not answer in time`, { timedOut: true });
    const { name, cause } = error as Error & { cause?: NodeJS.ErrnoException };
    const code = cause?.code ?? cause?.message ?? name;
    throw new RequestError(`the connection to ${peer} failed: ${code}`, {
      neverLeft: NEVER_CONNECTED.test(code),
    });
  }
  throw new RequestError(`${peer} answered with more than ${maxMb} MB`);
}

/** A reply's body, or undefined as soon as it proves longer than `mostBytes`. */
async function bodyWithin({ body }: Response, mostBytes: number): Promise<Buffer | undefined> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of body ?? []) {
    bytes += chunk.length;
    if (bytes > mostBytes) return undefined;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
