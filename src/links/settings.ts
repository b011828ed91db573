// The addresses and secrets of the ground systems and the telemetry databases. No message here shows a value.

export type Env = Record<string, string | undefined>;

export interface ServerSettings {
  /** What its variables begin with. */
  prefix: string;
  url: string;
  headers: Record<string, string>;
}

export interface CosmosSettings {
  prefix: string;
  url: string;
  password: string;
  /** Only COSMOS Enterprise has users, who log in at this Keycloak realm. */
  user?: string;
  keycloakUrl: string;
}

export interface WebhookSettings {
  prefix: string;
  url: string;
  secret: string;
}

/** Settings, and what makes them unfit for use. */
type Checked<Settings> = Settings & { problems: string[] };

const LEAST_SECRET_LENGTH = 32;

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

const prefixOf = (kind: string, server: string | undefined): string => (server ? `${kind}_${server}` : kind);

function urlProblems(name: string, text: string): string[] {
  if (!text) return [`${name} is not set`];
  if (!/^https?:\/\//i.test(text) || !URL.canParse(text))
    return [`${name} must be an address that begins with https://`];
  const { protocol, hostname, username, password } = new URL(text);
  if (username || password) return [`${name} must not hold a user or a password`];
  return protocol === "https:" || LOOPBACK.test(hostname)
    ? []
    : [
        `${name} must begin with https://, since plain http beyond loopback lets others read and forge commands and telemetry`,
      ];
}

const readAll = (env: Env, prefix: string, names: string[]) =>
  names.map((name) => env[`${prefix}_${name}`]?.trim());

/** A server that takes a key, or else a user and a password. `apiPath` is dropped if the address ends with it. */
function serverSettings(
  env: Env,
  prefix: string,
  {
    keyName,
    keyHeaders,
    apiPath,
  }: { keyName: string; keyHeaders(key: string): Record<string, string>; apiPath: RegExp },
): Checked<ServerSettings> {
  const [url = "", key, user, password] = readAll(env, prefix, ["URL", keyName, "USER", "PASSWORD"]);
  const problems = urlProblems(`${prefix}_URL`, url);
  if (!user !== !password) problems.push(`${prefix}_USER and ${prefix}_PASSWORD must be set together`);
  const basic = `Basic ${Buffer.from(`${user}:${password}`).toString("base64")}`;
  const headers: Record<string, string> = key ? keyHeaders(key) : user ? { authorization: basic } : {};
  return { prefix, url: url.replace(/\/+$/, "").replace(apiPath, ""), headers, problems };
}

export const yamcsSettings = (env: Env, server?: string): Checked<ServerSettings> =>
  serverSettings(env, prefixOf("YAMCS", server), {
    keyName: "API_KEY",
    keyHeaders: (key) => ({ "x-api-key": key }),
    apiPath: /\/api$/,
  });

export const databaseSettings = (
  env: Env,
  kind: "prometheus" | "influxdb",
  server?: string,
): Checked<ServerSettings> =>
  serverSettings(env, prefixOf(kind.toUpperCase(), server), {
    keyName: "TOKEN",
    keyHeaders: (token) => ({ authorization: `${kind === "influxdb" ? "Token" : "Bearer"} ${token}` }),
    apiPath: /\/(api\/v1|query)$/,
  });

export function cosmosSettings(env: Env, server?: string): Checked<CosmosSettings> {
  const prefix = prefixOf("COSMOS", server);
  const [given = "", password = "", user, realm] = readAll(env, prefix, [
    "URL",
    "PASSWORD",
    "USER",
    "KEYCLOAK_URL",
  ]);
  const problems = [
    ...urlProblems(`${prefix}_URL`, given),
    ...(realm ? urlProblems(`${prefix}_KEYCLOAK_URL`, realm) : []),
    ...(password ? [] : [`${prefix}_PASSWORD is not set`]),
  ];
  const url = given.replace(/(\/openc3-api(\/api)?)?\/*$/, "");
  const keycloakUrl = (realm || `${url}/auth/realms/openc3`).replace(/\/+$/, "");
  return { prefix, url, password, user, keycloakUrl, problems };
}

export function webhookSettings(env: Env, server?: string): Checked<WebhookSettings> {
  const prefix = prefixOf("GROUND_WEBHOOK", server);
  const [url = "", secret = ""] = readAll(env, prefix, ["URL", "SECRET"]);
  const problems = urlProblems(`${prefix}_URL`, url);
  if (secret.length < LEAST_SECRET_LENGTH)
    problems.push(
      `${prefix}_SECRET must have at least ${LEAST_SECRET_LENGTH} characters. Make one with: openssl rand -hex 32`,
    );
  return { prefix, url, secret, problems };
}

/** What no log may show, whichever links the fleet uses now or after an edit. */
export const linkSecrets = (env: Env): string[] =>
  Object.entries(env)
    .filter(([name]) =>
      /^(YAMCS|COSMOS|GROUND_WEBHOOK|PROMETHEUS|INFLUXDB)_(\w+_)?(URL|API_KEY|TOKEN|PASSWORD|SECRET)$/.test(
        name,
      ),
    )
    .flatMap(([, value]) => value?.trim() || []);
