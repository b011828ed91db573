import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { stringify } from "yaml";
import { freePort, launch } from "./servers.ts";

// Prometheus and InfluxDB from Debian's packages, each on a loopback port and in a folder of its own.

/** A target for Prometheus to scrape. It serves whatever `text` holds, in the exposition format. */
export async function startExporter(text = "") {
  const server = createServer((_, response) => response.end(exporter.text)).listen(0, "127.0.0.1");
  await once(server, "listening");
  const exporter = {
    text,
    address: `127.0.0.1:${server.address().port}`,
    stop: () => void server.close().closeAllConnections(),
  };
  return exporter;
}

/**
 * `history` gives samples from the past, as `{ 'metric{label="x"}': [{ at, value }] }`. Each of `exporters` is scraped
 * every second. `rules` are alerting or recording rules, and `alertmanager` is the host and port that gets the alerts.
 */
export async function startPrometheus({ history = {}, exporters = [], rules = [], alertmanager } = {}) {
  const dir = mkdtempSync(join(tmpdir(), "gonogo-prometheus-"));
  const write = (name, text) => {
    writeFileSync(join(dir, name), text);
    return join(dir, name);
  };
  const lines = Object.entries(history).flatMap(([series, samples]) =>
    samples.map(({ at, value }) => `${series} ${value} ${at / 1000}\n`),
  );
  if (lines.length > 0) {
    const file = write("history.txt", `${lines.join("")}# EOF\n`);
    const backfill = ["tsdb", "create-blocks-from", "--max-block-duration=1000h", "openmetrics"];
    execFileSync("promtool", [...backfill, file, join(dir, "data")]);
  }
  const targets = (addresses) => ({ static_configs: [{ targets: addresses }] });
  const config = {
    global: { scrape_interval: "1s", evaluation_interval: "1s" },
    rule_files: [write("rules.yml", stringify({ groups: [{ name: "fleet", rules }] }))],
    scrape_configs: [{ job_name: "ground", ...targets(exporters.map(({ address }) => address)) }],
    alerting: { alertmanagers: alertmanager ? [targets([alertmanager])] : [] },
  };
  const address = `127.0.0.1:${await freePort()}`;
  const server = await launch(
    "prometheus",
    [
      `--config.file=${write("prometheus.yml", stringify(config))}`,
      `--storage.tsdb.path=${join(dir, "data")}`,
      "--storage.tsdb.retention.time=10y",
      `--web.listen-address=${address}`,
    ],
    /ready to receive web requests/,
  );
  return {
    url: `http://${address}`,
    async stop() {
      await server.stop("SIGKILL");
      rmSync(dir, { recursive: true, force: true });
    },
  };
}

/** It asks for a password, reports no usage, and has one empty database, `fleet`. */
export async function startInfluxDb({ maxRows = 0 } = {}) {
  const dir = mkdtempSync(join(tmpdir(), "gonogo-influxdb-"));
  const [address, user, password] = [`127.0.0.1:${await freePort()}`, "gonogo", "a-password-for-the-tests"];
  const config = `
    reporting-enabled = false
    reporting-disabled = true
    bind-address = "127.0.0.1:${await freePort()}"
    [meta]
    dir = "${dir}/meta"
    [data]
    dir = "${dir}/data"
    wal-dir = "${dir}/wal"
    query-log-enabled = false
    [monitor]
    store-enabled = false
    [http]
    bind-address = "${address}"
    auth-enabled = true
    log-enabled = false
    max-row-limit = ${maxRows}`;
  writeFileSync(join(dir, "influxdb.conf"), config);
  const server = await launch("influxd", ["-config", join(dir, "influxdb.conf")], /Listening for signals/);
  const url = `http://${address}`;
  async function post(path, body, headers = { authorization: `Basic ${btoa(`${user}:${password}`)}` }) {
    const response = await fetch(url + path, { method: "POST", body, headers });
    if (!response.ok) throw new Error(await response.text());
  }
  const run = (q, headers) => post("/query", new URLSearchParams({ q }), headers);
  await run(`CREATE USER ${user} WITH PASSWORD '${password}' WITH ALL PRIVILEGES`, {});
  await run("CREATE DATABASE fleet");
  return {
    url,
    env: { INFLUXDB_URL: url, INFLUXDB_USER: user, INFLUXDB_PASSWORD: password },
    /** Points in the line protocol, with times in milliseconds. */
    write: (lines) => post("/write?db=fleet&precision=ms", lines.join("\n")),
    async stop() {
      await server.stop("SIGKILL");
      rmSync(dir, { recursive: true, force: true });
    },
  };
}
