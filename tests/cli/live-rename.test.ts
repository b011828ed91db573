import { expect, test } from "vitest";
import { filledIn, installation } from "./installation.ts";

const FILE = "vehicles/my-sat-1.yaml";

test("a running bot follows a rename, and refuses an edit that changes the catalogue id with it", async () => {
  const { slack, tokens, start, edit } = await installation();
  await edit("fleet.yaml", filledIn);
  await edit("rota.yaml", filledIn);
  await edit(FILE, (text) => text.replaceAll("REPLACE_", ""));
  const token = "a-token-that-is-long-enough-for-serve";
  const run = start(["serve", "--port", "0"], { ...tokens, GONOGO_API_TOKEN: token });
  const address = () => /http:\S+(?=\/v1)/.exec(run.stdout)?.[0];
  await expect.poll(() => address() ?? run.stderr, { timeout: 100_000 }).toMatch(/^http/);

  async function alert(id, vehicle) {
    const response = await fetch(`${address()}/v1/alerts`, {
      method: "POST",
      headers: { authorization: `Bearer ${token}` },
      body: JSON.stringify({ id, vehicle, summary: "Wheel is hot" }),
    });
    return (await response.json()).incidentIds;
  }
  const channel = () => JSON.stringify(slack.messages());
  expect(await alert("a", "MY-SAT-1")).toEqual(["MY-SAT-1-0001"]);

  await edit(FILE, (text) => text.replace("MY-SAT-1", "OSPREY").replace("99999", "61234"));
  await expect.poll(channel).toContain("MY-SAT-1 (99999) is gone and OSPREY (61234) is new");
  await edit(FILE, (text) => text.replace("61234", "99999"));
  await expect.poll(channel).toContain("MY-SAT-1 (99999) is now OSPREY (99999)");
  expect(await alert("b", "OSPREY")).toEqual(["MY-SAT-1-0001"]);
});
