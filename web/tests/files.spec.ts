import { expect } from "@playwright/test";
import { SLOW, test } from "./playground";

const LATEX = "\\begin{enumerate}\n\\item Show that $2^{10} > 10^3$.\n\\item Draw a tree.\n\\end{enumerate}\n";

test("each kind of file opens, as editors really save it", async ({ page, playground }) => {
  await playground.visit("");
  await playground.open("sheet.tex", LATEX);
  await playground.expectVerdicts("proved", "skipped");
  await playground.open("sheet.md", Buffer.from("\ufeff1. Show that $2^{10} < 10^3$.\r\n", "utf16le"));
  await playground.expectVerdicts("refuted");
  await playground.open("sheet.gnomon", "\ufeff# A note\r\n\r\ncompute 1\r\ncompute fob(3)\r\n");
  await playground.expectVerdicts("proved", "error");
  await expect(page.locator(".cm-lintRange-error")).toHaveText("fob");
  await playground.open("photo.png", Buffer.from([0x89, 0x50, 0xff, 0]));
  await expect(page.locator("#notice")).toContainText("Cannot open photo.png: it is not text");
  await expect(playground.editor).toContainText("fob");
});

test("a pasted sheet is recognised", async ({ page, playground }) => {
  await page.context().grantPermissions(["clipboard-write"]);
  await playground.visit("compute 1");
  await page.evaluate((text) => navigator.clipboard.writeText(text), LATEX);
  await playground.editor.press("ControlOrMeta+v");
  await playground.expectVerdicts("proved", "skipped");
  await expect(page.getByLabel("Read as")).toHaveValue("latex");
});

test("the solutions, the worksheet and the Lean file download", async ({ playground }) => {
  await playground.visit("compute 123*456\nprove 2 | n^2 + n");
  const solutions = await playground.download(/Solutions LaTeX/);
  expect(solutions.name).toBe("shared-solutions.tex");
  expect(solutions.text).toMatch(/\\documentclass[^]*56088/);
  const worksheet = await playground.download(/Worksheet/);
  expect(worksheet.text).toContain("456");
  expect(worksheet.text).not.toContain("56088");
  expect((await playground.download(/Lean/)).text).toContain("theorem line2 ");
});

test("a certificate is checked, and a changed one rejected", async ({ page, playground }) => {
  await playground.visit("prove 2^10 = 1024");
  const { name, text } = await playground.download(/Certificate/);
  const cases = [
    [text, "The kernel accepts 1 proof, and every statement has one."],
    [text.replaceAll("1024", "1000"), "The kernel rejects 1 proof."],
    [text.slice(0, 30), "The certificate is cut short"],
  ] as const;
  for (const [contents, words] of cases) {
    await playground.open(name, contents);
    await expect(page.getByRole("dialog")).toContainText(words);
    await playground.button("Close").click();
  }
});

test("the check of a certificate shows what its proofs rest on, as text", async ({ page, playground }) => {
  await playground.visit("let f(n) = 2^n\nprove f(10) = 1024\nprove n^2 >= 4 for n >= 2");
  const { name, text } = await playground.download(/Certificate/);
  await playground.open(name, text.replaceAll("1024", "1000"));
  const dialog = page.getByRole("dialog");
  await expect(dialog).toContainText("Read the definitions and assumptions too");
  await expect(dialog.locator("pre")).toHaveText(/let f\(n\) = 2\^n[^]*rejected\s+Line 2: [^]*for all integers n >= 2/);
  await expect(dialog.locator("pre")).toHaveCSS("white-space", "pre-wrap");
  await expect(dialog.locator("pre *")).toHaveCount(0);
});

test("print has the solutions or the worksheet, and nothing else", async ({ page, playground }) => {
  await page.addInitScript(() => (window.print = () => (document.title = "printed")));
  await playground.visit('title "Quiz"\ncompute 123*456');
  await playground.button("Print").click();
  await expect(page).toHaveTitle("printed");
  await page.emulateMedia({ media: "print" });
  await expect(page.locator("body")).toHaveText(/^\s*Quiz\s+Problem 1[^]*56088\s*$/, { useInnerText: true });
  await page.emulateMedia({ media: "screen" });
  await playground.tab("Worksheet");
  await page.emulateMedia({ media: "print" });
  await expect(page.locator("body")).toHaveText(/^\s*Quiz\s+Problem 1[^]*456\D*$/, { useInnerText: true });
});

test("Print waits for the work, Stop cancels it, and an unfinished sheet says so", async ({ page, playground }) => {
  await page.addInitScript(() => (window.print = () => (document.title += " printed")));
  await playground.visit(`compute 6*7\n${SLOW}`);
  await expect(playground.verdicts).toHaveText(["proved"]);
  await playground.button("Print").click();
  await expect(page.locator("#notice")).toContainText("Printing waits");
  await playground.button("Stop").click();
  await expect(page.locator("#notice")).toContainText("Printing is cancelled");
  const warning = page.getByText("This sheet is unfinished");
  for (const tab of ["Worksheet", "Solutions"]) {
    await playground.tab(tab);
    await expect(warning).toBeHidden();
    await page.emulateMedia({ media: "print" });
    await expect(warning).toBeVisible();
    await page.emulateMedia({ media: "screen" });
  }
  await playground.write("prove 2 < 1");
  await playground.expectVerdicts("refuted");
  await expect(page).toHaveTitle("gnomon");
});

test("the licences name the engine's crates, and no folder", async ({ page, playground }) => {
  const text = await (await page.request.get(`${playground.address}licences.txt`)).text();
  expect(text).toMatch(/^num-bigint v[\d.]+: MIT OR Apache-2.0$/m);
  expect(text).not.toMatch(/ v[\d.]+ \(/);
});
