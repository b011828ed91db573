import nock from "nock";
import { expect, it } from "vitest";
import { MINUTE } from "../../physics/time.ts";
import { connectTracss } from "../../src/feeds/tracss-client.ts";
import { rig } from "./rig.ts";

const [API, LOGIN] = ["https://api.tracss.test", "https://login.tracss.test"];
const SETTINGS = {
  clientId: "ops",
  clientSecret: "s3cret",
  url: API,
  tokenUrl: `${LOGIN}/v1/token`,
  scope: "tracssusername",
};
const NEXT = 10 * MINUTE;

const tracssRig = () =>
  rig({ tracss: true }, { catalogIds: [99002, 99001], tracss: connectTracss(SETTINGS, () => 0) });
const login = () =>
  nock(LOGIN)
    .post("/v1/token", { grant_type: "client_credentials", scope: "tracssusername" })
    .basicAuth({ user: "ops", pass: "s3cret" });
const grant = () => login().reply(200, { token_type: "Bearer", access_token: "t0ken", expires_in: 86_400 });
const api = () => nock(API, { reqheaders: { authorization: "Bearer t0ken" } });
const query = (side: 1 | 2, after: number, page = 0) =>
  api()
    .get("/metadata/v2/tracssCdm")
    .query({
      [`object${side}ObjectDesignator`]: "99001,99002",
      activeCdmsOnly: true,
      counter: `>${after}`,
      size: 200,
      page,
      format: "KVN",
    });
const cdms = (...ids: number[]) => ids.map((id) => `CCSDS_CDM_VERS = 2.0\nMESSAGE_ID = ${id}\n`).join("\n");
const idsOf = (texts: string[]) => texts.map((text) => Number(/MESSAGE_ID = (\d+)/.exec(text)?.[1]));

it("hands over each message once, whichever object is ours, and goes on from each side's counter", async () => {
  const { refreshAt, taken, logged } = tracssRig();
  grant();
  query(1, 0).reply(200, cdms(1, 2), { counter: "41", "max-counter": "900" });
  query(2, 0).reply(200, cdms(3), { counter: "57" });
  expect((await refreshAt(0)).stale).toEqual([]);
  await refreshAt(NEXT - 1);
  query(1, 41).reply(200, "", { counter: "0" });
  query(2, 57).reply(200, cdms(4), { counter: "60" });
  await refreshAt(NEXT);
  query(1, 41).reply(204);
  query(2, 60).reply(200, "");
  await refreshAt(2 * NEXT);
  expect(idsOf(taken)).toEqual([1, 2, 3, 4]);
  expect(logged.join()).not.toMatch(/s3cret|t0ken/);
});

it("loses nothing when a later page fails, or a message cannot be stored", async () => {
  const { refreshAt, taken } = tracssRig();
  const newest = Array.from({ length: 200 }, (_, index) => 300 - index);
  grant();
  query(1, 0)
    .twice()
    .reply(200, cdms(...newest), { counter: "300" });
  query(1, 0, 1).reply(502);
  const { stale } = await refreshAt(0, () => Promise.reject(new Error("the store is down")));
  expect(stale).toEqual([{ feed: "TraCSS CDMs", reason: expect.stringContaining("the store is down") }]);
  query(1, 0, 1).reply(200, cdms(7), { counter: "7" });
  query(2, 0).reply(200, "");
  await refreshAt(NEXT);
  query(1, 300).reply(200, "");
  query(2, 0).reply(200, "");
  await refreshAt(2 * NEXT);
  expect(new Set(idsOf(taken))).toEqual(new Set([...newest, 7]));
});

it("says that a login was refused, and takes no error page for an empty list", async () => {
  const { refreshAt, open } = tracssRig();
  login().reply(401, { error: "invalid_client" });
  expect((await refreshAt(0)).stale[0].reason).toMatch(/login was refused; check TRACSS_CLIENT_ID/);
  grant();
  query(1, 0).reply(200, "<html>Down for maintenance</html>");
  await refreshAt(30 * MINUTE);
  expect(open().health()).toEqual([
    { feed: "TraCSS CDMs", trouble: expect.stringContaining("not a list of CDMs") },
  ]);
});

const entry = {
  messageId: "GONOGO-CANDIDATE-1",
  trajBasis: "CANDIDATE",
  preProcessingValidation: null,
  toBeSaved: true,
};
const answer = (changes = {}, candidateOCMsScreened = 1) => ({
  status: "successful",
  payload: {
    candidateOCMsUploaded: 1,
    candidateOCMsScreened,
    payload: { batchId: "b-1", ocmBatchList: [{ ...entry, ...changes }] },
  },
});

it.each([
  ["accepted", 201, answer(), { status: "accepted", batchId: "b-1" }],
  [
    "rejected inside a 201",
    201,
    answer({ toBeSaved: false, preProcessingValidation: ["COV_TYPE is invalid"] }, 0),
    { status: "rejected", reasons: ["COV_TYPE is invalid"] },
  ],
  ["not saved, with no reason", 201, answer({ toBeSaved: false }), { status: "rejected" }],
  ["saved but not screened", 201, answer({}, 0), { status: "rejected" }],
  ["answered in plain text", 201, "Uploaded OCM(s) Successfully", { status: "unknown" }],
  ["forbidden", 403, {}, { status: "not_sent", reason: "TraCSS answered 403" }],
  ["lost at a gateway", 502, {}, { status: "unknown" }],
])("uploads a candidate that is %s", async (_, status, body, outcome) => {
  grant();
  api()
    .post("/metadata/v2/ocm/upload", /name="file"; filename="a.ocm"[\s\S]*CCSDS_OCM_VERS = 3.0/)
    .reply(status, body);
  expect(await tracssRig().open().uploadCandidate("a.ocm", "CCSDS_OCM_VERS = 3.0\n")).toMatchObject(outcome);
});
