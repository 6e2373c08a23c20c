import { defineConfig } from "@playwright/test";
import { launchOptions } from "./scripts/browser.js";

// The limits only end a test that hangs.
export default defineConfig({
  testDir: "tests",
  timeout: 300_000,
  expect: { timeout: 120_000 },
  forbidOnly: true,
  workers: 1,
  reporter: "list",
  use: { launchOptions },
});
