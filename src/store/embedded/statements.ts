import { type PGlite, parse, protocol, type Results } from "@electric-sql/pglite";

const { serialize } = protocol;

/** A plan that suited a table while it was empty must not last through a flood. */
const REPLAN_EVERY = 2000;

interface Prepared {
  name: string;
  paramTypes: number[];
}

/** Runs statements with parameters, preparing each once. PGlite's own `query` parses and plans every time. */
export class Statements {
  readonly #pglite: PGlite;
  readonly #prepared = new Map<string, Prepared>();
  #runs = 0;

  constructor(pglite: PGlite) {
    this.#pglite = pglite;
  }

  /** It joins whatever transaction is open. */
  run(text: string, params: readonly unknown[]): Promise<Results | undefined> {
    return this.#pglite.runExclusive(async () => {
      if (!this.#pglite.ready) throw new Error("The store is closed.");
      try {
        if (++this.#runs % REPLAN_EVERY === 0) await this.#send(serialize.query("discard plans"));
        const { name, paramTypes } = this.#prepared.get(text) ?? (await this.#prepare(text));
        const values = params.map((param, index) => this.#toText(param, paramTypes[index]));
        const messages = [
          ...(await this.#send(serialize.bind({ statement: name, values }))),
          ...(await this.#send(Buffer.concat([serialize.describe({ type: "P" }), serialize.execute({})]))),
        ];
        return parse.parseResults(messages, this.#pglite.parsers)[0];
      } finally {
        await this.#send(serialize.sync());
      }
    });
  }

  async #prepare(text: string): Promise<Prepared> {
    const name = `statement_${this.#runs}`;
    await this.#send(serialize.parse({ name, text }));
    const described = await this.#send(serialize.describe({ type: "S", name }));
    const prepared = { name, paramTypes: parse.parseDescribeStatementResults(described) };
    this.#prepared.set(text, prepared);
    return prepared;
  }

  #toText(param: unknown, type = 0): string | null {
    if (param === null || param === undefined) return null;
    return (this.#pglite.serializers[type] ?? String)(param);
  }

  #send(message: Uint8Array) {
    return this.#pglite.execProtocolStream(message, { syncToFs: false });
  }
}
