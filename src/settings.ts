import { existsSync, readFileSync } from "node:fs";
import { parseEnv } from "node:util";
import { z } from "zod";

const token = (prefix: string, what: string) =>
  z.string(`is not set. It is ${what}`).startsWith(prefix, `must start with ${prefix}. It is ${what}`);

/** An address that secrets are sent to. */
export const privateUrl = z
  .string()
  .refine(
    (url) =>
      URL.canParse(url) &&
      /^(https:\/\/|http:\/\/(localhost|127(\.\d+){3}|\[::1\])(:\d+)?$)/.test(new URL(url).origin),
    "must be an https:// address, or http:// on this machine",
  );

/** What the sandbox and drills read. They never see the tokens or addresses of a real installation. */
export const sandboxSettings = z.object({
  GONOGO_API_TOKEN: z.string().optional(),
  GONOGO_LOG_LEVEL: z.enum(["debug", "info", "warn", "error", "silent"]).optional(),
});

/** Where a real installation keeps its store. */
export const storeSettings = sandboxSettings.extend({
  DATABASE_URL: z.url({ protocol: /^postgres(ql)?$/, error: "must be a postgres:// URL" }).optional(),
  REDIS_URL: z.url({ protocol: /^rediss?$/, error: "must be a redis:// or rediss:// URL" }).optional(),
});

export const serveSettings = storeSettings.extend({
  GONOGO_API_TOKEN: z.string().min(16, "must have at least 16 characters").optional(),
  SLACK_BOT_TOKEN: token("xoxb-", "the app's Bot User OAuth Token"),
  SLACK_APP_TOKEN: token("xapp-", "an app-level token with connections:write"),
  SLACK_API_URL: privateUrl.optional(),
  SPACE_TRACK_USER: z.string().optional(),
  SPACE_TRACK_PASSWORD: z.string().optional(),
  TRACSS_CLIENT_ID: z.string().optional(),
  TRACSS_CLIENT_SECRET: z.string().optional(),
  TRACSS_URL: privateUrl.default("https://api.tracss.gov"),
  TRACSS_TOKEN_URL: privateUrl.default("https://tracssamu.okta-gov.com/oauth2/aus1358llxDldKxE80j7/v1/token"),
  TRACSS_SCOPE: z.string().default("tracssusername"),
});

/** The settings that have a value. The environment's come before those in `.env`, which are added to it. */
function given(): NodeJS.Dict<string> {
  // Unlike process.loadEnvFile, TextDecoder keeps a byte-order mark out of the first name.
  const text = existsSync(".env") ? new TextDecoder().decode(readFileSync(".env")) : "";
  // The parser loses the setting after a line of spaces or an indented comment, and knows no CR alone.
  const written = parseEnv(
    text
      .split(/[\r\n]/)
      .map((line) => line.trim())
      .join("\n"),
  );
  for (const [name, value] of Object.entries(written)) process.env[name] ??= value;
  return Object.fromEntries(Object.entries(process.env).filter(([, value]) => value));
}

/** Settings from the environment or `.env`. The error names every problem at once, and never a value. */
export function readSettings<Settings>(schema: z.ZodType<Settings>): Settings {
  const result = schema.safeParse(given());
  if (result.success) return result.data;
  throw new Error(result.error.issues.map(({ path, message }) => `${path.join(".")} ${message}`).join("\n"));
}

/** For a caller that has reported their problems already. */
export const settingsIfValid = <Settings>(schema: z.ZodType<Settings>): Settings | undefined =>
  schema.safeParse(given()).data;
