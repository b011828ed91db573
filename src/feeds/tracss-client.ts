import { z } from "zod";
import type { CandidateUpload } from "../../handlers/ports/services.ts";
import { type Instant, MINUTE, SECOND } from "../../physics/time.ts";
import { RequestError, request } from "../request.ts";
import { Setback } from "./feed.ts";
import { parseJsonAs } from "./json.ts";

// TraCSS's metadata API, as its OpenAPI description 1.4.6 has it.

interface TracssSettings {
  clientId: string;
  clientSecret: string;
  url: string;
  tokenUrl: string;
  scope: string;
}

const LOGIN_RETRY = 30 * MINUTE;
const LIMITS = { peer: "TraCSS", timeoutMs: 2 * MINUTE, maxMb: 20 };
const MAX_REASONS = 10;

const tokenSchema = z.object({
  access_token: z.string().regex(/^[!-~]+$/),
  expires_in: z.number().default(0),
});

const batchSchema = z.object({
  batchId: z.string().min(1),
  ocmBatchList: z
    .array(z.object({ toBeSaved: z.boolean(), preProcessingValidation: z.array(z.string()).nullish() }))
    .min(1),
});
const uploadSchema = z.object({
  payload: z.object({ candidateOCMsScreened: z.number().optional(), payload: batchSchema }),
});

export type TracssClient = ReturnType<typeof connectTracss>;

export function connectTracss(settings: TracssSettings, now: () => Instant) {
  const base = settings.url.replace(/\/+$/, "");
  let token: { value: string; until: Instant } | undefined;

  async function logIn(): Promise<string> {
    if (token && now() < token.until) return token.value;
    const { clientId, clientSecret, tokenUrl, scope } = settings;
    const { status, text } = await request(tokenUrl, {
      ...LIMITS,
      headers: { authorization: `Basic ${Buffer.from(`${clientId}:${clientSecret}`).toString("base64")}` },
      body: new URLSearchParams({ grant_type: "client_credentials", scope }),
    });
    if (status === 400 || status === 401)
      throw new Setback(
        "the login was refused; check TRACSS_CLIENT_ID and TRACSS_CLIENT_SECRET",
        LOGIN_RETRY,
      );
    const granted = status === 200 ? parseJsonAs(tokenSchema, text) : undefined;
    if (!granted) throw new Error(`the login answered ${status}, with no token`);
    token = { value: granted.access_token, until: now() + granted.expires_in * SECOND - 5 * MINUTE };
    return token.value;
  }

  async function call(bearer: string, path: string, body?: FormData) {
    const headers = { authorization: `Bearer ${bearer}`, "user-agent": "gonogo" };
    const reply = await request(`${base}/metadata/v2/${path}`, { ...LIMITS, headers, body });
    if (reply.status === 401) token = undefined;
    return reply;
  }

  return {
    /** One page of CDMs in KVN, with the highest counter among them. */
    async findCdms(filters: Record<string, string>): Promise<{ messages: string[]; counter: number }> {
      const query = new URLSearchParams({ ...filters, format: "KVN" });
      const { status, text, headers } = await call(await logIn(), `tracssCdm?${query}`);
      if (status !== 200 && status !== 204) throw new Error(`TraCSS answered ${status}`);
      const messages = text.split(/^(?=[ \t]*(?:CCSDS|TRACSS)_CDM_VERS)/m).filter((one) => one.trim());
      if (messages.length > 0 && !/_CDM_VERS/.test(text)) throw new Error("the reply is not a list of CDMs");
      const counter = Number(headers.get("counter"));
      return { messages, counter: Number.isSafeInteger(counter) ? counter : 0 };
    },

    /** Sends an OCM once. TraCSS answers 201 even to one that it rejects, so only the reply's body tells. */
    async uploadCandidate(fileName: string, ocm: string): Promise<CandidateUpload> {
      const bearer = await logIn().catch((error: Error) => error);
      if (bearer instanceof Error) return { status: "not_sent", reason: bearer.message };
      const body = new FormData();
      body.set("file", new Blob([ocm], { type: "text/plain" }), fileName);
      try {
        return interpretUpload(await call(bearer, "ocm/upload", body));
      } catch (error) {
        if (!(error instanceof RequestError)) throw error;
        return { status: error.neverLeft ? "not_sent" : "unknown", reason: error.message };
      }
    },
  };
}

function interpretUpload({ status, text }: { status: number; text: string }): CandidateUpload {
  if (status !== 201) {
    const isRefusal = status >= 400 && status < 500;
    return { status: isRefusal ? "not_sent" : "unknown", reason: `TraCSS answered ${status}` };
  }
  const reply = parseJsonAs(uploadSchema, text)?.payload;
  if (!reply)
    return { status: "unknown", reason: "TraCSS took the file, but did not say whether it is valid" };
  const { batchId, ocmBatchList } = reply.payload;
  const reasons = ocmBatchList.flatMap((entry) => entry.preProcessingValidation ?? []);
  if (reasons.length > 0 || ocmBatchList.some(({ toBeSaved }) => !toBeSaved))
    return { status: "rejected", reasons: reasons.slice(0, MAX_REASONS).map((one) => one.slice(0, 300)) };
  if (reply.candidateOCMsScreened === 0)
    return { status: "rejected", reasons: ["TraCSS stored the trajectory, but will not screen it"] };
  return { status: "accepted", batchId };
}
