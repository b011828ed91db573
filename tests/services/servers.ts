import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Redis } from "ioredis";
import pg from "pg";

// PostgreSQL and Redis from Debian's packages, each on a loopback port and in a folder of its own.

const DEBIAN_POSTGRES = "/usr/lib/postgresql";

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** Starts a program, and resolves once its output matches `ready`. Fails if it is missing or ends first. */
export async function launch(command: string, args: string[], ready: RegExp, options = {}) {
  const child = spawn(command, args, options);
  const exited = new Promise((resolve) => child.once("close", (code, signal) => resolve(signal ?? code)));
  let output = "";
  await new Promise((resolve, reject) => {
    const hear = (chunk) => {
      output += chunk;
      if (ready.test(output)) resolve(undefined);
    };
    child.stdout.on("data", hear);
    child.stderr.on("data", hear);
    child.on("error", (cause) =>
      reject(new Error(`${command} is needed, and could not be started`, { cause })),
    );
    exited.then(() => reject(new Error(`${command} ended:\n${output}`)));
  });
  return {
    child,
    output: () => output,
    /** Resolves to the exit status, or to the signal that ended it. */
    stop(signal = "SIGTERM") {
      child.kill(signal);
      return exited;
    },
  };
}

/** PostgreSQL refuses to run as root. */
function serverAccount() {
  const id = (flag) => Number(execFileSync("id", [flag, "postgres"]));
  return process.getuid?.() === 0 ? { uid: id("-u"), gid: id("-g") } : undefined;
}

export async function startPostgres() {
  const version = existsSync(DEBIAN_POSTGRES) && readdirSync(DEBIAN_POSTGRES).sort().at(-1);
  const program = (name) => (version ? join(DEBIAN_POSTGRES, version, "bin", name) : name);
  const dir = mkdtempSync(join(tmpdir(), "gonogo-postgres-"));
  const snapshotDir = `${dir}-snapshot`;
  const account = serverAccount();
  if (account) chownSync(dir, account.uid, account.gid);
  const options = { ...account, cwd: dir, env: { ...process.env, LC_ALL: "C" } };
  execFileSync(
    program("initdb"),
    ["-D", dir, "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-sync"],
    options,
  );
  const port = await freePort();
  const args = ["-D", dir, "-p", `${port}`, "-h", "127.0.0.1", "-k", ""];
  const start = () => launch(program("postgres"), args, /ready to accept connections/, options);
  let server = await start();
  let databases = 0;

  async function administer(text: string) {
    const client = new pg.Client(`postgres://postgres@127.0.0.1:${port}`);
    await client.connect();
    await client.query(text).finally(() => client.end());
  }
  await administer("create user gonogo");

  return {
    program,
    /** The URL of a new database, owned by a user without privileges. */
    async database() {
      const name = `store_${++databases}`;
      await administer(`create database ${name} owner gonogo`);
      return `postgres://gonogo@127.0.0.1:${port}/${name}`;
    },
    /** Stops it as a crash would, so that it must recover. */
    async restart(meanwhile = async () => {}) {
      await server.stop("SIGQUIT");
      await meanwhile();
      server = await start();
    },
    /** Takes a snapshot of its disk across a crash, and gives the function that puts it back across another. */
    async takeSnapshot() {
      const copy = (from, to) => execFileSync("cp", ["-a", from, to]);
      await this.restart(() => copy(dir, snapshotDir));
      return () =>
        this.restart(() => {
          rmSync(dir, { recursive: true });
          copy(snapshotDir, dir);
        });
    },
    async stop() {
      await server.stop("SIGQUIT");
      for (const one of [dir, snapshotDir]) rmSync(one, { recursive: true, force: true });
    },
  };
}

export async function startRedis() {
  const port = await freePort();
  const args = ["--port", `${port}`, "--bind", "127.0.0.1", "--save", "", "--dir", tmpdir()];
  const start = () => launch("redis-server", args, /Ready to accept connections/);
  let server = await start();
  const url = `redis://127.0.0.1:${port}`;
  return {
    url,
    async call(...command) {
      const client = new Redis(url);
      return client.call(...command).finally(() => client.disconnect());
    },
    /** It comes back empty. */
    async restart(meanwhile = async () => {}) {
      await server.stop("SIGKILL");
      await meanwhile().finally(async () => {
        server = await start();
      });
    },
    stop: () => server.stop(),
  };
}
