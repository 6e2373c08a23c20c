import { defineConfig } from "@playwright/test";
import { launchOptions } from "./scripts/browser.js";

// The limits only end a test that hangs.
export default defineConfig({
  testDir: "tests",
  timeout: 120_000,
  expect: { timeout: 60_000 },
  forbidOnly: true,
  retries: 1,
  workers: 1,
  reporter: "list",
  use: { launchOptions },
});
