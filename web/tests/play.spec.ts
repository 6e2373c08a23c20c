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

test("a game goes on through an edit, unless its rules change", async ({ page, playground }) => {
  await playground.visit(`${TAKE} solve Take(10)`);
  await playground.tab("Play");
  await page.locator('.moves button[value="8"]').click();
  await expect(page.locator(".pile strong")).toHaveText("7");
  await playground.write(`${TAKE} solve Take(10) solve Take(11)`);
  await expect(page.locator("#starts option")).toHaveCount(2);
  await expect(page.locator(".pile strong")).toHaveText("7");
  await playground.write(`${TAKE.replace("3", "4")} solve Take(10)`);
  await expect(page.locator(".pile strong")).toHaveText("10");
});

test("a move is typed as a position is, and a refusal names no command", async ({ page, playground }) => {
  await playground.visit(`${TAKE}\nsolve Take(10)`);
  await playground.tab("Play");
  const field = page.getByLabel("Or type one");
  const type = async (move: string) => {
    await field.fill(move);
    await field.press("Enter");
  };
  await expect(field).toHaveAttribute("placeholder", "such as Take(9)");
  await type("Heap(9)");
  await expect(page.locator("#play-message")).toHaveText(/^Type .* up to 18 digits\.$/);
  await type("Take(9)");
  await expect(page.locator(".pile strong")).toHaveText("8");
  await page.getByLabel("Start from").fill("Take(9) + Take(2)");
  await playground.button("Start").click();
  await expect(field).toHaveAttribute("placeholder", "such as Take(9) -> Take(8)");
  await type("what");
  await expect(page.locator("#play-message")).toHaveText(/^Type .* what it leaves\.$/);
});
