import { expect } from "@playwright/test";
import { test } from "./playground";

test("it opens on a typeset example with a picture, and then needs no network", async ({ page, playground }) => {
  await page.goto(playground.address);
  await playground.expectVerdicts("proved", "proved", "refuted", "proved");
  await expect(playground.solutions.locator("math").first()).toBeVisible();
  await expect(playground.solutions.locator("figure svg").first()).toBeVisible();
  await page.context().setOffline(true);
  await page.getByLabel("Texts and examples").selectOption("example:race-to-100");
  await expect(playground.editor).toContainText("game Race");
  await playground.tab("Play");
  await expect(playground.button("Hint")).toBeVisible();
});

test("solutions follow the text, and those of older text are marked", async ({ page, playground }) => {
  await page.clock.install();
  await playground.visit("prove 2 | n^2 + n by induction\nprove 1 < 2");
  await playground.expectVerdicts("proved", "proved");
  const first = await playground.solutions.locator("article").first().elementHandle();
  await page.clock.pauseAt(Date.now() + 3_600_000);
  await playground.editor.press("ControlOrMeta+End");
  await page.keyboard.type(" - 5");
  await expect(playground.solutions.locator("article.stale")).toHaveCount(2);
  await page.clock.resume();
  await playground.expectVerdicts("proved", "refuted");
  expect(await first?.evaluate((article) => article.isConnected)).toBe(true);
  await expect(page.locator(".signs span")).toHaveText(["✓", "✗"]);
});

test("words are highlighted and completed, and an error is underlined in place", async ({ page, playground }) => {
  await playground.visit("# 𝑛 ≥ é\ncompute binomal(5, 2)\nprove 1 < 2 for integer n");
  await expect(page.locator(".cm-lintRange-error")).toHaveText("binomal");
  await expect(page.locator(".starter")).toHaveText(["compute", "prove"]);
  await expect(page.locator(".keyword")).toHaveText(["for", "integer"]);
  await playground.editor.press("F8");
  await expect(page.locator(".cm-tooltip-lint")).toContainText("did you mean `binomial`?");
  await playground.write("compute ");
  await page.keyboard.type("toti");
  await page.getByRole("option", { name: "totient" }).click();
  await page.keyboard.type("10");
  await expect(playground.editor).toHaveText("compute totient(10)");
  await playground.expectVerdicts("proved");
});

test("every sample of the guide is proved", async ({ page, playground }) => {
  await playground.visit("");
  const samples = await page.locator("#guide pre").allTextContents();
  expect(samples.length).toBeGreaterThan(5);
  for (const [place, sample] of samples.entries()) {
    await playground.tab("Guide");
    await playground.button("Try it").nth(place).click();
    await expect(playground.editor).toContainText(sample.split("\n")[0] ?? "");
    await expect(page.locator("#status")).toHaveAttribute("data-state", "done");
    await expect(page.locator("#status")).toHaveText(/^\d proved $/);
  }
});

test("it fits a phone, in the dark, and works from the keyboard", async ({ page, playground }) => {
  await page.setViewportSize({ width: 360, height: 700 });
  await page.emulateMedia({ colorScheme: "dark" });
  await playground.visit("derive sum(i^4, i = 1..n)");
  await playground.expectVerdicts("proved");
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(20, 23, 27)");
  for (const part of [playground.editor, playground.verdicts, playground.button("Share")]) {
    await expect(part).toBeInViewport({ ratio: 0.9 });
  }
  expect(await playground.solutions.evaluate((pane) => pane.scrollWidth)).toBeLessThanOrEqual(360);
  await playground.editor.press("Tab");
  await expect(page.getByRole("tab", { name: "Solutions" })).toBeFocused();
  await page.keyboard.press("ArrowLeft");
  await expect(page.getByRole("tabpanel", { name: "Guide" })).toBeVisible();
});

test("a correction goes below the false claim, and nothing is lost", async ({ page, playground }) => {
  const cases = [
    ["prove foo: 1 + 1 = 3 proof {\n  # Mine.\n  have 1 + 1 = 3\n} # Sure.", "\ncompute 1"],
    ["exercise 1 { prove 1 + 1 = 3", " compute 1 }"],
  ] as const;
  for (const [before, after] of cases) {
    await playground.visit(before + after);
    await playground.expectVerdicts("refuted", "proved");
    await playground.editor.press("F8");
    await page.getByText("Use it").first().click();
    await playground.expectVerdicts("refuted", "proved", "proved");
    const { text } = await playground.download(/This text/);
    expect(text.replace(/\nprove 1 \+ 1 = 2/, "…")).toBe(`${before}…${after}`);
  }
});
