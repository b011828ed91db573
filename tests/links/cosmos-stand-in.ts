import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

// A stand-in for OpenC3 COSMOS 7, written from a reading of its API controller, its command, telemetry and limits
// APIs, and its interface microservice. It has one target, EP3.

export const PASSWORD = "a-cosmos-password";

const number = (name, data_type, minimum, maximum) => ({ name, data_type, minimum, maximum, required: true });

const COMMANDS = {
  MTQ_DESAT: {
    items: [
      number("WHEEL", "UINT", 1, 4),
      { name: "MODE", data_type: "UINT", states: { SLOW: {}, FAST: {} } },
    ],
  },
  BURN_LOAD: {
    hazardous: true,
    items: [
      { name: "START", data_type: "STRING" },
      number("SECONDS", "FLOAT", 0, 900),
      ...["DV_R", "DV_T", "DV_N"].map((name) => ({ name, data_type: "FLOAT" })),
    ],
  },
  BURN_DELETE: { items: [] },
  CATBED_HEATER_ON: { items: [] },
  CATBED_HEATER_OFF: { items: [] },
  MODE_SAFE: { restricted: true, items: [] },
  OLD: { disabled: true, items: [] },
};

/** Each item of the packet ADCS, with its conversion if it has one. */
const ITEMS = {
  WHEEL: (raw) => raw * 10,
  SAFE: (raw) => ["NOMINAL", "SAFE"][raw],
  TEMP: undefined,
  PACKET_TIMESECONDS: undefined,
};

const STATUS_OF = { "-32500": 401, "-32501": 403, "-32601": 404, "-32502": 409, "-32503": 428 };

function raise(message, code = -1) {
  throw Object.assign(new Error(message), { code });
}

export async function cosmosStandIn(now) {
  const cosmos = {
    url: "",
    /** What was written to the interface. */
    uplinked: [],
    /** The commands that wait in COSMOS, in its default queue or for a second person. */
    waiting: [],
    /** The raw values of each ADCS packet, oldest first. */
    packets: [],
    overrides: [],
    tokens: new Set(),
    logins: 0,
    connected: true,
    criticalCommanding: false,
    /** Runs after a command is written, and may throw what goes wrong then. */
    afterWrite: (_response) => {},
    receive: (at, values) => cosmos.packets.push({ ...values, PACKET_TIMESECONDS: at / 1000 }),
    changeLimits(item_name, new_limits_state, more = {}) {
      const event = {
        type: "LIMITS_CHANGE",
        target_name: "EP3",
        packet_name: "ADCS",
        item_name,
        new_limits_state,
        time_nsec: now() * 1e6,
        message: `EP3 ADCS ${item_name} is ${new_limits_state}`,
        ...more,
      };
      if (!event.suppress_stored) limits.set(`${event.target_name} ADCS ${item_name}`, new_limits_state);
      events.push([`${now()}-${++eventCount}`, event]);
      events.splice(0, events.length - 1000);
    },
  };
  const [limits, events] = [new Map(), [["1-0", { type: "LIMITS_SET", set: "DEFAULT" }]]];
  let eventCount = 0;

  const definitionOf = (target, name) =>
    (target === "EP3" && COMMANDS[name]) || raise(`Packet '${target} ${name}' does not exist`);

  function command([target, name, given], { queue }, response, checksHazard) {
    const { items, hazardous, restricted, disabled } = definitionOf(target, name);
    const sent = { name, ...given };
    if (disabled) raise(`${target} ${name} is Disabled`);
    if (queue !== false) return { queued: cosmos.waiting.push(sent) };
    for (const { name: item, minimum, maximum, required } of items) {
      const value = given[item];
      if (required && value === undefined)
        raise(`Required command parameter '${target} ${name} ${item}' not given`);
      if (maximum !== undefined && (typeof value === "string" || value < minimum || value > maximum))
        raise(
          `Command parameter '${target} ${name} ${item}' = ${value} not in valid range of ${minimum} to ${maximum}`,
        );
    }
    if (hazardous && checksHazard) raise("HazardousError", -32502);
    if (cosmos.criticalCommanding && (hazardous || restricted)) {
      cosmos.waiting.push(sent);
      raise("CriticalCmdError", -32503);
    }
    if (!cosmos.connected) raise("Interface not connected: EP3_INT");
    cosmos.uplinked.push(sent);
    cosmos.afterWrite(response);
    return { target_name: target, cmd_name: name, cmd_params: given };
  }

  const exists = (item) => item.startsWith("EP3__ADCS__") && item.split("__")[2] in ITEMS;

  function cellOf(packet, item, isStored) {
    const [, , name, type] = item.split("__");
    if (!exists(item)) raise(`Item '${item.split("__", 3).join(" ")}' does not exist`);
    const convert = type === "CONVERTED" ? ITEMS[name] : undefined;
    if (isStored && type === "CONVERTED" && !convert) raise(`Invalid column: ${name}__C`);
    const override = !isStored && cosmos.overrides.find(({ item_name }) => item_name === name);
    const raw = packet?.[name] ?? null;
    return [override ? override.value : convert && raw !== null ? convert(raw) : raw, null];
  }

  const methods = {
    cmd: (params, keywords, response) => command(params, keywords, response, true),
    cmd_no_hazardous_check: (params, keywords, response) => command(params, keywords, response, false),
    get_cmd: (params) => definitionOf(...params),
    get_cmd_hazardous: ([target, name]) => !!definitionOf(target, name).hazardous,
    get_target_names: () => ["EP3", "UNKNOWN"],
    get_overrides: () => cosmos.overrides,
    get_tlm_available: ([items]) =>
      items.map((item) =>
        exists(item)
          ? item.replace(/CONVERTED$/, ITEMS[item.split("__")[2]] ? "CONVERTED__LIMITS" : "RAW")
          : null,
      ),
    get_tlm_values([items], { start_time, end_time }) {
      if (!start_time) return items.map((item) => cellOf(cosmos.packets.at(-1), item, false));
      const rows = cosmos.packets
        .filter(
          ({ PACKET_TIMESECONDS: s }) =>
            Date.parse(start_time) / 1000 <= s && s < Date.parse(end_time) / 1000,
        )
        .map((packet) => items.map((item) => cellOf(packet, item, true)));
      return rows.length > 1 ? rows : (rows[0] ?? {});
    },
    get_out_of_limits: () =>
      [...limits]
        .filter(([, state]) => /^(RED|YELLOW)/.test(state))
        .map(([item, state]) => [...item.split(" "), state]),
    get_limits_events: ([offset]) =>
      offset
        ? events
            .filter(([id]) => Number(id.split("-")[1]) > Number(offset.split("-")[1]) || offset === "0-0")
            .slice(0, 100)
        : events.slice(-1),
  };

  function logIn(password, response, reply) {
    cosmos.logins += 1;
    if (password !== PASSWORD) return response.writeHead(401).end();
    const token = randomUUID();
    cosmos.tokens.add(reply ? `Bearer ${token}` : token);
    response.end(reply ? JSON.stringify(reply(token)) : token);
  }

  const server = createServer(async (request, response) => {
    const body = await text(request);
    if (request.url === "/openc3-api/time") return response.end(JSON.stringify({ now_nsec: now() * 1e6 }));
    if (request.url === "/openc3-api/auth/verify") return logIn(JSON.parse(body).password, response);
    if (request.url === "/auth/realms/openc3/protocol/openid-connect/token")
      return logIn(new URLSearchParams(body).get("password"), response, (access_token) => ({ access_token }));
    const { id, method, params, keyword_params: keywords } = JSON.parse(body);
    const answer = (status, reply) => {
      const json = JSON.stringify({ jsonrpc: "2.0", id, ...reply }, (_, value) =>
        Number.isNaN(value) ? "<NaN>" : value,
      );
      if (!response.headersSent && !response.destroyed)
        response
          .writeHead(status, { "content-type": "application/json-rpc" })
          .end(json.replaceAll('"<NaN>"', "NaN"));
    };
    try {
      if (!cosmos.tokens.has(request.headers.authorization)) raise("Token is invalid", -32500);
      if (keywords.scope !== "DEFAULT") raise("Scope is required", -32500);
      answer(200, {
        result: (methods[method] ?? raise("Method not found", -32601))(params, keywords, response),
      });
    } catch ({ code = -1, message }) {
      answer(STATUS_OF[code] ?? 500, { error: { code, message } });
    }
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  cosmos.url = `http://127.0.0.1:${server.address().port}`;
  return cosmos;
}
