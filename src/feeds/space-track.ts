import type { Logger } from "pino";
import { z } from "zod";
import { HOUR, MINUTE } from "../../physics/time.ts";
import { download } from "./download.ts";
import { type Feed, Setback } from "./feed.ts";
import { openInbox } from "./inbox.ts";
import { parseJsonAs } from "./json.ts";

export interface Credentials {
  user: string;
  password: string;
}

const SITE = "https://www.space-track.org";
/** Three queries a day are allowed. The extra minutes keep a slow login from bringing two of them too close. */
const EVERY = 8 * HOUR + 5 * MINUTE;
/** A login that fails has used none of those queries. */
const LOGIN_RETRY = HOUR;
const MAX_MESSAGES = 5000;
const MAX_MB = 100;

const id = z.union([z.string(), z.number()]).transform(Number).pipe(z.int().positive());
/** Loose, so that a damaged message reaches the CDM reader, which can say what is wrong with it. */
const replySchema = z.array(z.looseObject({ CDM_ID: id }));

type Row = z.infer<typeof replySchema>[number];

/** The operator's own CDMs. */
export function spaceTrackCdms(dir: string, credentials: Credentials, catalogIds: number[], log: Logger) {
  const inbox = openInbox(dir, "cdm");

  const feed: Feed = {
    name: "Space-Track CDMs",
    provider: "Space-Track",
    everyMs: EVERY,
    staleAfterMs: 10 * HOUR,
    async fetch(now) {
      const newestId = inbox.newestId();
      const rows = await rowsAfter(newestId, await logIn(credentials));
      const ours = rows.filter((row) => row.CDM_ID > newestId && mayConcern(catalogIds, row));
      log.info({ messages: rows.length, forThisFleet: ours.length }, "Space-Track answered");
      inbox.add({
        newestId: Math.max(newestId, rows.at(-1)?.CDM_ID ?? 0),
        messages: ours.map((row) => ({ id: row.CDM_ID, text: JSON.stringify(row) })),
      });
      if (rows.length < MAX_MESSAGES) return now;
      throw new Setback(`more than ${MAX_MESSAGES} messages were waiting, and the newest were left`, EVERY);
    },
  };

  return { feed, deliver: inbox.deliver };
}

/** The session's cookies. A wrong password is answered with 200 and `{"Login":"Failed"}`. */
async function logIn({ user, password }: Credentials): Promise<string> {
  const body = new URLSearchParams({ identity: user, password });
  const { text, headers } = await download(`${SITE}/ajaxauth/login`, 1, { body }).catch((error: Error) => {
    throw new Setback(`the login failed: ${error.message}`, LOGIN_RETRY);
  });
  const cookies = headers.getSetCookie().map((cookie) => cookie.split(";")[0]);
  if (cookies.length > 0 && !/failed/i.test(text)) return cookies.join("; ");
  throw new Setback("the login was refused; check SPACE_TRACK_USER and SPACE_TRACK_PASSWORD", LOGIN_RETRY);
}

async function rowsAfter(lastId: number, cookie: string): Promise<Row[]> {
  const query = `CDM_ID/>${lastId}/TCA/>now/orderby/CDM_ID asc/limit/${MAX_MESSAGES}/format/json/emptyresult/show`;
  const { text } = await download(`${SITE}/expandedspacedata/query/class/cdm/${query}`, MAX_MB, {
    headers: { cookie },
  });
  const rows = parseJsonAs(replySchema, text);
  if (!rows) throw new Error("the reply is not a list of CDMs");
  return rows.sort((a, b) => a.CDM_ID - b.CDM_ID);
}

/** An account can cover other vehicles than this fleet's. A message that does not say whose it is counts as ours. */
const mayConcern = (catalogIds: number[], row: Row): boolean =>
  [row.SAT1_OBJECT_DESIGNATOR, row.SAT2_OBJECT_DESIGNATOR].some((designator) => {
    const catalogId = id.safeParse(designator).data;
    return catalogId === undefined || catalogIds.includes(catalogId);
  });
