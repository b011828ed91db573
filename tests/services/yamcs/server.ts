import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { createServer, type Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { vi } from "vitest";
import { stringify } from "yaml";
import { fetchJars } from "../maven.ts";

const HERE = import.meta.dirname;
const PACKET_BYTES = 42;

export const PASSWORD = "a-password-for-the-tests";

async function listening(onConnection) {
  const server = createServer(onConnection).listen(0, "127.0.0.1");
  await once(server, "listening");
  return server;
}

async function freePort() {
  const server = await listening();
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

const configuration = ({ port, uplinkPort, downlinkPort }) => ({
  yamcs: {
    services: [{ class: "org.yamcs.http.HttpServer", args: { address: "127.0.0.1", port, nThreads: 2 } }],
    instances: ["kestrel"],
    secretKey: "only-for-the-tests",
  },
  "yamcs.kestrel": {
    timeService: { class: "org.yamcs.time.SimulationTimeService", args: { speed: 0 } },
    services: [
      { class: "org.yamcs.archive.XtceTmRecorder" },
      { class: "org.yamcs.archive.CommandHistoryRecorder" },
      { class: "org.yamcs.archive.AlarmRecorder" },
      { class: "org.yamcs.archive.ReplayServer" },
      { class: "org.yamcs.ProcessorCreatorService", args: { name: "realtime", type: "realtime" } },
      {
        class: "org.yamcs.parameterarchive.ParameterArchive",
        args: { realtimeFiller: { enabled: false }, backFiller: { automaticBackfilling: false } },
      },
    ],
    dataLinks: [
      {
        name: "uplink",
        class: "org.yamcs.tctm.TcpTcDataLink",
        stream: "tc_realtime",
        host: "127.0.0.1",
        port: uplinkPort,
      },
      {
        name: "downlink",
        class: "org.yamcs.tctm.TcpTmDataLink",
        stream: "tm_realtime",
        host: "127.0.0.1",
        port: downlinkPort,
        packetInputStreamClassName: "org.yamcs.tctm.FixedPacketInputStream",
        packetInputStreamArgs: { packetSize: PACKET_BYTES },
        packetPreprocessorClassName: "org.yamcs.tctm.GenericPacketPreprocessor",
        packetPreprocessorArgs: { timestampOffset: 0, seqCountOffset: -1 },
      },
    ],
    mdb: [{ type: "xtce", args: { file: join(HERE, "kestrel.xml") } }],
    streamConfig: {
      tm: [{ name: "tm_realtime", processor: "realtime" }],
      tc: [{ name: "tc_realtime", processor: "realtime" }],
      cmdHist: ["cmdhist_realtime"],
      event: ["events_realtime"],
      parameterAlarm: ["alarms_realtime"],
    },
  },
  processor: {
    realtime: {
      services: [
        { class: "org.yamcs.StreamTmPacketProvider" },
        { class: "org.yamcs.StreamTcCommandReleaser" },
      ],
      config: { subscribeAll: true, alarm: { parameterCheck: true, parameterServer: "enabled" } },
    },
    ParameterArchive: { services: [{ class: "org.yamcs.tctm.ReplayService" }] },
    ArchiveRetrieval: { services: [{ class: "org.yamcs.tctm.ReplayService" }] },
  },
  security: { authModules: [{ class: "org.yamcs.security.YamlAuthModule" }] },
  users: {
    operator: { password: PASSWORD, superuser: true },
    gonogo: { password: PASSWORD, roles: ["bot"] },
    onlooker: { password: PASSWORD, roles: ["onlooker"] },
  },
  // The privileges that docs/ground-links.md asks for, and no more.
  roles: {
    bot: {
      Command: ["/KESTREL/.*"],
      CommandHistory: ["/KESTREL/.*"],
      ReadParameter: ["/KESTREL/.*"],
      System: ["GetMissionDatabase", "ControlCommandQueue", "ReadAlarms"],
    },
    onlooker: { System: ["GetMissionDatabase"] },
  },
});

function packetOf({ generatedAt, values }) {
  const packet = Buffer.alloc(PACKET_BYTES);
  packet.writeBigUInt64BE(BigInt(Math.round(generatedAt)), 0);
  packet.writeDoubleBE(values.bedTempC ?? 20, 8);
  packet.writeUInt8(values.heaterOn ?? 0, 16);
  packet.writeUInt8(values.burnLoaded ?? 0, 17);
  packet.writeBigUInt64BE(BigInt(Math.round(values.lastBurnAt ?? 0)), 18);
  packet.writeDoubleBE(values.lastBurnMps ?? 0, 26);
  packet.writeDoubleBE(values.busV ?? 28, 34);
  return packet;
}

const OPCODES = {
  1: ["heater on"],
  2: ["heater off"],
  3: ["burn", 40],
  4: ["delete burn"],
  5: ["heater on"],
  6: ["heater on"],
  7: ["heater on", 8],
};

/** The commands in the bytes that came up the link. */
function decoded(bytes) {
  if (bytes.length === 0) return [];
  const [name, length = 0] = OPCODES[bytes[0]];
  if (bytes.length <= length) return [];
  const [durationS, r, t, n] = length > 8 ? [9, 17, 25, 33].map((at) => bytes.readDoubleBE(at)) : [];
  const startAt = length > 0 ? Number(bytes.readBigUInt64BE(1)) : undefined;
  return [{ name, startAt, durationS, deltaVMps: { r, t, n } }, ...decoded(bytes.subarray(1 + length))];
}

/** A real Yamcs on loopback, with our end of its two radio links and a clock that we set. */
export async function startYamcs() {
  const dir = await mkdtemp(join(tmpdir(), "gonogo-yamcs-"));
  const uplinked = [];
  const uplink = await listening((socket) =>
    socket.on("data", (chunk) => uplinked.push(chunk)).on("error", () => {}),
  );
  let radio: Socket;
  const downlink = await listening((socket) => {
    radio = socket.on("error", () => {});
  });
  const port = await freePort();
  const files = configuration({
    port,
    uplinkPort: uplink.address().port,
    downlinkPort: downlink.address().port,
  });
  await mkdir(join(dir, "etc"));
  for (const [name, content] of Object.entries(files))
    await writeFile(join(dir, "etc", `${name}.yaml`), stringify(content));

  const options = ["-Xmx384m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", `-Djava.io.tmpdir=${dir}`];
  const folders = ["--etc-dir", "etc", "--data-dir", "data", "--cache-dir", "cache"];
  const jars = await fetchJars(join(HERE, "pom.xml"), dir);
  const java = spawn("java", [...options, "-cp", jars, "org.yamcs.YamcsServer", ...folders], {
    cwd: dir,
  });
  const exited = once(java, "exit");
  let output = "";
  for (const stream of [java.stdout, java.stderr]) stream.on("data", (text) => (output += text));

  const url = `http://127.0.0.1:${port}`;

  /** Calls the API as an operator at a console would. */
  async function api(path, body) {
    const response = await fetch(`${url}/api${path}`, {
      method: body ? "POST" : "GET",
      body: body && JSON.stringify(body),
      headers: { authorization: `Basic ${btoa(`operator:${PASSWORD}`)}`, "content-type": "application/json" },
    });
    const text = await response.text();
    if (!response.ok) throw new Error(`${path}: ${response.status} ${text}`);
    return text && JSON.parse(text);
  }

  const yamcs = {
    url,
    api,
    received: () => decoded(Buffer.concat(uplinked)),
    forget: () => uplinked.splice(0),
    setTime: (at) =>
      api("/instances/kestrel:setTime", { time0: new Date(at).toISOString(), elapsedTime: 0, speed: 0 }),
    queue: (verb) => api(`/processors/kestrel/realtime/queues/default:${verb}`, {}),

    /** Sends frames down the link, and waits until Yamcs has taken in the last. */
    async downlink(...frames) {
      radio.write(Buffer.concat(frames.map(packetOf)));
      await vi.waitUntil(
        async () => {
          const { generationTime } = await api("/processors/kestrel/realtime/parameters/KESTREL/BusVoltage");
          return Date.parse(generationTime) === Math.round(frames.at(-1).generatedAt);
        },
        { timeout: 30_000, interval: 10 },
      );
    },

    async stop() {
      java.kill("SIGKILL");
      await exited;
      uplink.close();
      downlink.close();
      await rm(dir, { recursive: true, force: true });
    },
  };

  const ready = async () => radio && (await api("/instances/kestrel").catch(() => ({}))).state === "RUNNING";
  const ended = () => java.exitCode !== null;
  await vi.waitUntil(async () => ended() || ready(), { timeout: 120_000, interval: 200 }).catch(() => {});
  if (await ready()) return yamcs;
  await yamcs.stop();
  throw new Error(`Yamcs did not start:\n${output}`);
}
