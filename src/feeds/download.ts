import { MINUTE } from "../../physics/time.ts";
import { request } from "../request.ts";

/** An answer other than 200. Its body is never shown, since it might repeat what was sent. */
export class Refused extends Error {}

export async function download(
  url: string,
  maxMb: number,
  { body, headers }: { body?: URLSearchParams; headers?: Record<string, string> } = {},
): Promise<{ text: string; headers: Headers }> {
  const peer = new URL(url).host;
  const options = {
    peer,
    maxMb,
    body,
    timeoutMs: 2 * MINUTE,
    headers: { "user-agent": "gonogo", ...headers },
  };
  const reply = await request(url, options);
  if (reply.status !== 200) throw new Refused(`${peer} answered ${reply.status}`);
  return reply;
}
