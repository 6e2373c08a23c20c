import { expect } from "@playwright/test";
import { test } from "./playground";

test("work survives a reload, an example and a deletion that is undone", async ({ page, playground }) => {
  await playground.visit("");
  await playground.write("compute 6*7");
  await page.reload();
  await expect(playground.editor).toHaveText("compute 6*7");
  const menu = page.getByLabel("Texts and examples");
  await menu.selectOption("example:tables");
  await playground.write("compute 1");
  await menu.selectOption({ label: "shared.gnomon" });
  await expect(playground.editor).toHaveText("compute 6*7");
  await playground.button("Delete this text").click();
  await expect(playground.editor).toHaveText("compute 1");
  await playground.button("Undo").click();
  await page.reload();
  await expect(playground.editor).toHaveText("compute 6*7");
});

test("a link carries text, and leaves the visitor's work alone", async ({ page, playground }) => {
  const markup = "<img src=x onerror=alert(1)> ≥";
  await playground.visit(`title "${markup}"\n# ${markup}\ncompute 6*7\nprove ${markup}`);
  await playground.button("Share").click();
  const link = await page.getByRole("textbox", { name: "Link" }).inputValue();
  await playground.button("Close").click();
  await playground.button("New").click();
  await playground.write("compute 1 + 1");

  await page.goto(link);
  await playground.expectVerdicts("proved", "error");
  await expect(playground.solutions.locator("h1")).toHaveText(markup);
  await expect(page.locator("main img")).toHaveCount(0);
  await playground.write("compute 2 + 2");
  await page.getByLabel("Texts and examples").selectOption({ label: "untitled.gnomon" });
  await expect(playground.editor).toHaveText("compute 1 + 1");

  await page.goto(link.slice(0, -9));
  await expect(page.locator("#notice")).toContainText("This link is damaged");
  await expect(playground.editor).toHaveText("compute 1 + 1");
});

test("no two examples have the same name", async ({ page, playground }) => {
  await playground.visit("");
  const options = page.locator('optgroup[label="Examples"] option');
  await expect(options.first()).toBeAttached();
  const names = await options.allTextContents();
  expect(names).toEqual([...new Set(names)]);
});

test("a text that another tab deletes stays open, and a change keeps it", async ({ page, playground }) => {
  await playground.visit("");
  await playground.write("compute 6*7");
  const other = await page.context().newPage();
  await other.goto(playground.address);
  await other.getByRole("button", { name: "Delete this text" }).click();
  await expect(page.locator('optgroup[label="Not saved"] :checked')).toHaveText("shared.gnomon");
  await expect(playground.editor).toHaveText("compute 6*7");
  await playground.write("compute 6*8");
  await expect(page.locator('optgroup[label="Your work"] :checked')).toHaveText("shared.gnomon");
});
