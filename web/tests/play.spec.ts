import { expect } from "@playwright/test";
import { test } from "./playground";

const TAKE = "game Take(n) { move n - k for 1 <= k <= 3 }";
const HEAP = "game Heap(n) { move n - k for k >= 1 }";

test("hints win a game, and a slip loses it", async ({ page, playground }) => {
  await playground.visit(`${TAKE}\nsolve Take(6)`);
  await playground.tab("Play");
  for (const [size, best] of [
    [6, "4"],
    [3, "0"],
  ] as const) {
    await expect(page.locator(".counters i")).toHaveCount(size);
    await playground.button("Hint").click();
    await expect(page.locator(".best")).toHaveText(best);
    await page.keyboard.press("Enter");
  }
  await expect(page.locator("#board")).toContainText("You win.");
  await playground.button("Take back").click();
  await page.locator(".moves button", { hasText: "1" }).click();
  await expect(page.locator("#board")).toContainText("I win.");
});

test("a sum of games is played, with a typed move where there are too many", async ({ page, playground }) => {
  await playground.visit(`${TAKE}\n${HEAP}\nsolve Take(3) + Heap(1000000)`);
  await playground.tab("Play");
  const field = page.getByLabel("Only some moves are listed");
  await field.fill("Take(3) -> Take(7)");
  await field.press("Enter");
  await expect(page.locator("#play-message")).toContainText("Not a legal move");
  await field.fill("Heap(1000000) -> Heap(2)");
  await field.press("Enter");
  await expect(page.locator(".pile strong")).toHaveText(["2", "2"]);
  await page.locator('.moves button[value="Heap(2) -> Heap(0)"]').click();
  await expect(page.locator("#board")).toContainText("I win.");
});

test("each exercise has its own game, and gnomon may begin", async ({ page, playground }) => {
  await playground.visit(`exercise 1 { ${TAKE} }\nexercise 2 { ${TAKE.replace("3", "4")} }`);
  await playground.tab("Play");
  await page.getByRole("combobox", { name: "Game" }).selectOption("Take(n), exercise 2");
  await expect(page.locator(".moves button")).toHaveCount(4);
  await page.getByLabel("Start from").fill("Take(9)");
  await page.getByLabel("First move").selectOption("gnomon");
  await expect(page.locator(".pile strong")).toHaveText("5");
});
