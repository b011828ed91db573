import { parseHTML } from "linkedom";
import { beforeAll, expect, it, vi } from "vitest";
import { mrkdwn } from "../../../src/sandbox/page/browser/block-kit/mrkdwn.ts";
import { el } from "../../../src/sandbox/page/browser/dom.ts";

const NOON_SECONDS = Date.UTC(2027, 2, 12, 12) / 1000;
const reader = { id: "U1", now: NOON_SECONDS * 1000, people: [{ id: "U1", name: "On-call" }] };

const draw = (text: string, verbatim = true) => el("div", {}, ...mrkdwn(text, reader, verbatim));

beforeAll(() => {
  vi.stubGlobal("document", parseHTML("<html></html>").document);
  vi.stubEnv("TZ", "Pacific/Auckland");
  return () => vi.unstubAllGlobals().unstubAllEnvs();
});

it.each([
  ["*go* _now_ ~not~", "<strong>go</strong> <em>now</em> <s>not</s>"],
  ["*go _now_*", "<strong>go <em>now</em></strong>"],
  ["min_dv_burn and 2*3*4", "min_dv_burn and 2*3*4"],
  ["*not\nbold*", "*not\nbold*"],
  ["`*raw*`", "<code>*raw*</code>"],
  ["a\n```\n*1*  2\n```\nb", "a\n<pre>*1*  2</pre>b"],
  ["&gt; one\n> *two*\nthree", "<blockquote>one\n<strong>two</strong></blockquote>three"],
  ["<@U1> <@U2>", '<span class="mention you">@On-call</span> <span class="mention">@U2</span>'],
])("draws %j as Slack does", (text, html) => {
  expect(draw(text).innerHTML).toBe(html);
});

it.each([
  ["&lt;@U1&gt; &amp;lt;", "<@U1> &lt;"],
  ["<img src=x>", "<img src=x>"],
  ["<javascript:void(0)|tap>", "tap"],
  ["@here https://example.org", "@here https://example.org"],
])("keeps %j as text", (text, shown) => {
  expect([draw(text).textContent, draw(text).children.length]).toEqual([shown, 0]);
});

it("brings bare mentions and addresses to life unless the text is verbatim", () => {
  const drawn = draw("@here see https://example.org/a_b_c.", false);
  expect(drawn.querySelector(".mention")?.textContent).toBe("@here");
  expect(drawn.querySelector("a")?.getAttribute("href")).toBe("https://example.org/a_b_c");
});

it.each([
  [`<!date^${NOON_SECONDS}^{date_num}|12 March>`, "2027-03-13"],
  [`_<!date^${NOON_SECONDS + 86_400}^due {date_short_pretty}|x>_`, "due tomorrow"],
  [`<!date^${NOON_SECONDS - 300}^{ago}|x>`, "5 minutes ago"],
  [`<!date^${NOON_SECONDS}^{zone}|12:00 UTC>`, "12:00 UTC"],
  ["<!date^soon^{time}|12:00 UTC>", "12:00 UTC"],
])("shows %j in the reader's zone, or its fallback", (text, shown) => {
  expect(draw(text).textContent).toBe(shown);
});
