import { describe, expect, it } from "vitest";
import { findUnusualSpans, rankChangedChannels } from "../../../physics/telemetry/unusual.ts";
import { MINUTE } from "../../../physics/time.ts";
import { CHANNELS, record, seedNoise } from "../../simulated-channels.ts";

const { temperature, voltage, sunlit, resets, uptime, tank } = CHANNELS;
const past = (channel) => record(channel, 0, 4000);
const flight = (channel) => record(channel, 4000, 8000);
const during = (fromMin, toMin, channel, fault) => (minute, noise) => {
  const value = channel(minute, noise);
  return minute >= fromMin && minute <= toMin ? fault(value, minute, noise) : value;
};
const scan = (series, ...healthy) =>
  findUnusualSpans(series, healthy).map(({ from, to, says }) => ({
    from: from / MINUTE,
    to: to / MINUTE,
    says,
  }));
const inPasses = (series) => series.filter(({ at }) => (at / MINUTE) % 173 < 10);

describe.each(Object.entries(CHANNELS))("a healthy %s channel", (_, channel) => {
  const noise = seedNoise(5);
  const withHoles = (series) => series.map((one) => (noise() > 1.3 ? { ...one, value: Number.NaN } : one));
  const irregular = (fromMin) =>
    record((minute) => minute + 0.2 * noise(), fromMin, fromMin + 4000).map(({ value: minute }) => ({
      at: minute * MINUTE,
      value: channel(minute, noise),
    }));
  it.each([
    ["as it is", () => [flight(channel), past(channel)]],
    ["heard only in passes", () => [inPasses(flight(channel)), inPasses(past(channel))]],
    ["heard in passes, against a full record", () => [inPasses(flight(channel)), past(channel)]],
    ["with missing values", () => [withHoles(flight(channel)), withHoles(past(channel))]],
    ["sampled irregularly", () => [irregular(4000), irregular(0)]],
    ["sampled more slowly", () => [record(channel, 4000, 8000, 5), past(channel)]],
    ["sampled faster", () => [flight(channel), record(channel, 0, 4000, 5)]],
    ["out of order and repeated", () => [[...flight(channel), ...flight(channel)].reverse(), past(channel)]],
    [
      "against two recordings",
      () => [flight(channel), record(channel, 2000, 4000), record(channel, 0, 1500)],
    ],
  ])("is not unusual %s", (_, make) => expect(scan(...make())).toEqual([]));
});

describe("findUnusualSpans", () => {
  it.each([
    ["a spike", voltage, 6000, 6000, () => 31, "It rose to 31. When healthy it runs from 27.9"],
    ["a sag", voltage, 6000, 6300, (value) => value - 1, "It fell to 26.8"],
    ["a shift within the noise", voltage, 6000, 6600, (value) => value + 0.06, "It rose to 28."],
    ["a stuck sensor", temperature, 6000, 6300, () => 21, "It stayed at 21 for longer"],
    [
      "new noise",
      temperature,
      6000,
      6300,
      (value, _, noise) => 20 + (value - 20) / 2 + noise(),
      "sample to sample",
    ],
    ["a flag that stops toggling", sunlit, 6000, 6500, () => 1, "It stayed at 1 for longer"],
    ["one more reset", resets, 6000, 7999, () => 1043, "It rose to 1043. When healthy it is always 1042."],
    ["a reboot", uptime, 6000, 6000, () => 0, "Its rate"],
    ["a leak", tank, 6000, 7999, (value, minute) => value - (minute - 6000) / 200, "Its rate fell to -0.007"],
    ["a fault that lasts most of the recording", temperature, 4800, 7999, (value) => value + 15, "It rose"],
    ["a fault that lasts all of it", temperature, 4000, 7999, (value) => value + 15, "It rose"],
  ])("places and describes %s", (_, channel, fromMin, toMin, fault, words) => {
    const spans = scan(flight(during(fromMin, toMin, channel, fault)), past(channel));
    expect(spans).toEqual([expect.objectContaining({ says: expect.stringContaining(words) })]);
    const slackMin = Math.min(100, toMin - fromMin + 5);
    expect(Math.abs(spans[0].from - fromMin)).toBeLessThan(slackMin);
    expect(Math.abs(spans[0].to - toMin)).toBeLessThan(slackMin);
  });

  it("finds a fault in one pass, and no further", () => {
    const spans = scan(
      inPasses(flight(during(6000, 6100, temperature, () => 45))),
      inPasses(past(temperature)),
    );
    expect(spans).toMatchObject([{ from: 6055, to: 6064 }]);
  });

  it("reports a clear fault beside a wild sample", () => {
    const sag = during(5000, 5300, voltage, (value) => value - 1);
    expect(scan(flight(during(7000, 7000, sag, () => 65535)), past(voltage))).toHaveLength(2);
  });

  it("finds an event in a recording that is unusual throughout, and says both", () => {
    const low = during(
      7000,
      7000,
      (minute, noise) => voltage(minute, noise) - 5,
      () => 24,
    );
    const [span, ...others] = scan(flight(low), past(voltage));
    expect([span.from, others]).toEqual([7000, []]);
    expect(span.says).toMatch(/^It rose to 24\. Earlier it ran .* unusual from its start\. It fell to 22\.8/);
  });

  it("does not call a channel ordinary when it can't tell", () => {
    expect(findUnusualSpans(flight(voltage), [record(voltage, 0, 5)])).toBeUndefined();
    expect(
      findUnusualSpans(
        flight(() => Number.NaN),
        [past(voltage)],
      ),
    ).toBeUndefined();
  });
});

it("ranks the channels that changed around a time, and leaves out the rest", () => {
  const whole = (channel) => record(channel, 0, 3000);
  const channels = {
    warm: whole(during(2500, 3000, temperature, (value) => value + 10)),
    steady: whole(voltage),
    later: whole(during(2800, 3000, voltage, () => 0)),
    bus: whole(during(2510, 3000, voltage, () => 12)),
    silent: [],
  };
  const ranked = rankChangedChannels(channels, { from: 2470 * MINUTE, to: 2530 * MINUTE });
  expect(ranked.map(({ field }) => field)).toEqual(["bus", "warm"]);
  expect(ranked[0]).toMatchObject({ from: 2510 * MINUTE, says: expect.stringContaining("fell to 12") });
});
