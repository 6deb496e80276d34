import { defineConfig } from "@playwright/test";

const port = process.env.TILESCOPE_PORT ?? "8471";

export default defineConfig({
  projects: [
    { name: "test", testDir: "tests/browser" },
    { name: "bench", testDir: "benches", testMatch: "*.bench.js", timeout: 600_000 },
    { name: "screenshots", testDir: "scripts/lib", testMatch: "screenshots.js", timeout: 900_000 },
  ],
  outputDir: "target/browser",
  reporter: "list",
  workers: 1,
  timeout: 120_000,
  expect: { timeout: 30_000 },
  forbidOnly: true,
  use: {
    baseURL: `http://127.0.0.1:${port}/some/sub.js/tilescope/`,
    viewport: { width: 1440, height: 900 },
    launchOptions: { executablePath: process.env.TILESCOPE_CHROMIUM, args: ["--disable-gpu"] },
  },
  // The scripts unpack the site's archive here.
  webServer: {
    command: `python3 -m http.server --bind 127.0.0.1 --directory target/host ${port}`,
    url: `http://127.0.0.1:${port}/`,
    stderr: "ignore",
  },
});
