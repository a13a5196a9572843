import { defineConfig } from "@playwright/test";
import { execSync } from "node:child_process";

const browser = process.env.CHROMIUM ?? execSync("command -v chromium", { encoding: "utf8" }).trim();

export default defineConfig({
  testDir: "tests",
  globalSetup: "./tests/setup.ts",
  workers: 1,
  retries: 1, // a test that needs it is reported as flaky
  reporter: "list",
  // These only keep a broken test from hanging. Speed is for the benchmark to measure.
  timeout: 300_000,
  expect: { timeout: 90_000 },
  use: {
    actionTimeout: 90_000,
    viewport: { width: 1360, height: 820 },
    launchOptions: { executablePath: browser, args: ["--disable-gpu", "--disable-quic"] },
  },
  projects: [
    { name: "tests", testMatch: "*.spec.ts" },
    { name: "benchmark", testMatch: "*.bench.ts" },
  ],
});
