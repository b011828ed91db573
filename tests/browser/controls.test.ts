import { expect, it, vi } from "vitest";
import { servePage } from "../sandbox/page/serve.ts";
import { openPhone, screenshot } from "./phone.ts";

const ADOPT = "Adopt PLOVER-2";

/** The page in a run that offers an adoption, with controls that only record. */
async function openOffer() {
  const { controls, url } = await servePage();
  const idle = controls.status();
  const offers = [{ id: "stranger", label: ADOPT }];
  controls.status = () => ({ ...idle, startedAt: idle.now - 599 * 60_000, offers });
  const page = await openPhone(url);
  return { controls, page, button: (name) => page.getByRole("button", { name }) };
}

/** Two taps on one spot, dated 150 ms apart however busy the machine is. */
async function doubleTap(page, element) {
  const { x, y, width, height } = await element.boundingBox();
  const session = await page.context().newCDPSession(page);
  const startS = Date.now() / 1000;
  for (const [index, type] of ["touchStart", "touchEnd", "touchStart", "touchEnd"].entries())
    await session.send("Input.dispatchTouchEvent", {
      type,
      touchPoints: type === "touchStart" ? [{ x: x + width / 2, y: y + height / 2 }] : [],
      timestamp: startS + index * 0.075,
    });
}

/** The id of each element that a click reaches from now on, or else its text. */
async function recordClicks(page) {
  await page.evaluate(() => {
    Object.assign(window, { clicks: [], taps: 0 });
    window.addEventListener("click", () => window.taps++, { capture: true });
    document.body.addEventListener("click", ({ target }) =>
      window.clicks.push(target.id || target.textContent),
    );
  });
  return async (taps) => {
    await page.waitForFunction((count) => window.taps === count, taps);
    return page.evaluate(() => window.clicks);
  };
}

it("asks before an adoption clears the run", async () => {
  const { controls, page, button } = await openOffer();
  await button(ADOPT).tap();
  expect(await page.getByRole("alertdialog").innerText()).toContain("every incident so far are cleared");
  await button("Keep this run").tap();
  await button(ADOPT).tap();
  await button("Clear and begin").waitFor();
  expect(controls.takeOffer).not.toHaveBeenCalled();
  await button("Clear and begin").tap();
  await vi.waitFor(() => expect(controls.takeOffer).toHaveBeenCalledExactlyOnceWith("stranger"), 30_000);
});

it("drops the second tap of a double tap that opens or closes a dialog, and no other", async () => {
  const { page, button } = await openOffer();
  const clicksAfter = await recordClicks(page);
  await doubleTap(page, button(ADOPT));
  expect(await clicksAfter(2)).toEqual([ADOPT]);
  await doubleTap(page, button("Keep this run"));
  expect(await clicksAfter(4)).toEqual([ADOPT, "Keep this run"]);
  await doubleTap(page, button("+10 min"));
  expect(await clicksAfter(6)).toEqual([ADOPT, "Keep this run", "advance", "advance"]);
});

it.each([1, 1.3, 2])(
  "shows the whole clock and its buttons with text at %d times its size",
  async (scale) => {
    const { page } = await openOffer();
    await page.getByRole("timer").getByText("T+599 min").waitFor();
    const cut = await page.evaluate((by) => {
      const all = [...document.querySelectorAll("body *")];
      const sizes = all.map((element) => Number.parseFloat(getComputedStyle(element).fontSize));
      for (const [index, element] of all.entries()) element.style.fontSize = `${sizes[index] * by}px`;
      return [...document.querySelectorAll(".clock, .console button, #viewer")]
        .filter(
          (one) =>
            one.getBoundingClientRect().right > innerWidth ||
            (one.id !== "viewer" && one.scrollWidth > one.clientWidth),
        )
        .map(({ textContent }) => textContent);
    }, scale);
    await page.screenshot(screenshot(`text-${scale}`));
    expect(cut).toEqual([]);
  },
);
