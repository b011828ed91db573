/** Failures that come before a connection is made, or before TLS lets a request through it. */
const NEVER_CONNECTED =
  /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UND_ERR_CONNECT_TIMEOUT|CERT_HAS_EXPIRED|ERR_TLS_CERT_ALTNAME_INVALID|UNABLE_TO_VERIFY_LEAF_SIGNATURE|\w*SELF_SIGNED_CERT\w*)$/;

/** A request that came to nothing. Its message is fit for the thread: it has no address and no secret. */
export class RequestError extends Error {
  readonly status: number | undefined;
  /** The request certainly reached nobody. */
  readonly neverLeft: boolean;

  constructor(message: string, { status, neverLeft = false }: { status?: number; neverLeft?: boolean } = {}) {
    super(message);
    this.status = status;
    this.neverLeft = neverLeft;
  }
}

interface RequestOptions extends Pick<RequestInit, "headers" | "body"> {
  /** Who is asked, as a message names them. */
  peer: string;
  timeoutMs?: number;
  /** Without it the reply's body is not read. */
  maxMb?: number;
}

/**
 * A GET, or with a body a POST. It is never repeated, and follows no redirect, which could carry a secret
 * elsewhere. Any status is a reply. Throws only `RequestError`.
 */
export async function request(
  url: string,
  { peer, timeoutMs = 10_000, maxMb, ...init }: RequestOptions,
): Promise<Pick<Response, "status" | "ok" | "headers"> & { text: string }> {
  const signal = AbortSignal.timeout(timeoutMs);
  const method = init.body === undefined ? "GET" : "POST";
  try {
    const response = await fetch(url, { ...init, method, redirect: "manual", signal });
    const { status, ok, headers } = response;
    if (!maxMb) response.body?.cancel().catch(() => undefined);
    const body = maxMb ? await bodyWithin(response, maxMb * 1e6) : Buffer.of();
    if (body) return { status, ok, headers, text: new TextDecoder().decode(body) };
  } catch (error) {
    if (signal.aborted) throw new RequestError(`${peer} did not answer in time`);
    const { name, cause } = error as Error & { cause?: NodeJS.ErrnoException };
    const code = cause?.code ?? cause?.message ?? name;
    throw new RequestError(`the connection to ${peer} failed: ${code}`, {
      neverLeft: NEVER_CONNECTED.test(code),
    });
  }
  throw new RequestError(`${peer} answered with more than ${maxMb} MB`);
}

/** A reply's body, or undefined as soon as it proves longer than `mostBytes`. */
export async function bodyWithin({ body }: Response, mostBytes: number): Promise<Buffer | undefined> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of body ?? []) {
    bytes += chunk.length;
    if (bytes > mostBytes) return undefined;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
