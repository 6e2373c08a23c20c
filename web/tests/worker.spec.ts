import { expect } from "@playwright/test";
import { SLOW, test } from "./playground";

const SHEET = `compute 6*7\n# Still to come.\n${SLOW}`;

test("solutions come one by one, and Stop ends the work", async ({ page, playground }) => {
  await playground.visit(SHEET);
  await expect(playground.verdicts).toHaveText(["proved"]);
  await expect(playground.solutions).not.toContainText("Still to come");
  await playground.button("Stop").click();
  await expect(playground.solutions).toContainText("You stopped the work");
  await expect(page.locator("#status")).toHaveText("Stopped 1 proved");
  await playground.write("prove 2 < 1");
  await playground.expectVerdicts("refuted");
});

test("a time-out restarts the worker and keeps the text", async ({ page, playground }) => {
  await page.clock.install();
  await playground.visit(SHEET);
  await expect(playground.verdicts).toHaveText(["proved"]);
  await page.clock.fastForward("01:00");
  await expect(playground.solutions).toContainText("passed the limit of 30 seconds");
  await expect(playground.editor).toContainText(SLOW);
  await playground.write("prove 2 < 1");
  await playground.expectVerdicts("refuted");
});

test("a crash restarts the worker and keeps the text", async ({ page, playground }) => {
  await playground.visit("compute 6*7");
  await playground.expectVerdicts("proved");
  // The engine traps when it next reads the clock.
  for (const worker of page.workers()) {
    await worker.evaluate(() => {
      performance.now = () => {
        throw new Error("a trap");
      };
    });
  }
  await playground.write("prove 2 < 1");
  await expect(playground.solutions).toContainText("The engine crashed");
  await expect(playground.solutions.locator("article")).toHaveCount(0);
  await playground.button("Run").click();
  await playground.expectVerdicts("refuted");
});

test("after Stop, the worksheet has the questions so far, and starts no work", async ({ page, playground }) => {
  await playground.visit(SHEET);
  await expect(playground.verdicts).toHaveText(["proved"]);
  await playground.button("Stop").click();
  await playground.tab("Worksheet");
  expect(await page.locator("#status").getAttribute("data-state")).toBe("halted");
  await expect(page.locator("#worksheet article")).toHaveText([/6.7/]);
  const note = page.getByText("only the questions that it reached");
  await expect(note).toBeVisible();
  await playground.write("compute 8*9");
  await expect(page.locator("#worksheet article")).toHaveText([/8.9/]);
  await expect(note).toBeHidden();
});
