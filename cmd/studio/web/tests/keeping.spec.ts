// Nothing that a user, a stranger or the browser does may lose work.
import { expect } from "@playwright/test";
import { join } from "node:path";
import { address, examples, test } from "./studio";

const workKey = "cowl-studio.work";

test("a link or a file is added beside the user's work, and stays text", async ({ studio, page }) => {
  const markup = "<img src=x onerror=document.title=1>";
  await studio.go("Write");
  await studio.write(`# theirs\nsetting greeting = "${markup}"\n`);
  await studio.button("Share").click();
  const link = await page.getByRole("textbox", { name: "Link" }).inputValue();
  await page.keyboard.press("Escape");
  await studio.write("# mine\n");

  await page.goto(link.slice(0, -9));
  await expect(page.getByRole("alert")).toContainText("This link is damaged");
  await page.goto("about:blank");
  await page.goto(link);
  await expect(page.getByText("The link added night-owl-2.cowl")).toBeVisible();
  await expect(studio.editor).toContainText("# theirs");
  await studio.go("Odds");
  await page.getByLabel("Roll or question").fill("greeting");
  await expect(studio.region("Odds").getByRole("table")).toContainText(markup);
  await expect(page.locator("img")).toHaveCount(0);

  await studio.go("Write");
  await studio.pick("Open files", studio.put("night-owl.cowl", Buffer.from("\ufeff# café\r\n", "utf16le")));
  await expect(page.getByText("Opened night-owl-3.cowl")).toBeVisible();
  await expect(studio.editor).toHaveText("# café");
  await studio.button("night-owl.cowl").click();
  await studio.button("Delete").click();
  await studio.button("Delete it").click();
  await studio.button("Undo").click();
  await expect(studio.editor).toHaveText("# mine");
});

test("a second tab loses nothing", async ({ studio, page, context }) => {
  await studio.go("Write");
  const second = await context.newPage();
  await second.goto(address);
  await second.getByLabel("Text of the file").fill("# second");
  await expect(page.getByRole("alert")).toContainText("Another tab");
  await second.close();
  await studio.write("# first");
  await studio.button("Keep both, and save again").click();
  await page.reload();
  await expect(studio.editor).toHaveText("# first");
  await studio.button("night-owl.cowl").click();
  await expect(studio.editor).toHaveText("# second");
});

test("storage that is full, newer or blocked gets a message", async ({ studio, page }) => {
  await studio.go("Write");
  await page.evaluate(() => {
    for (let size = 1 << 23, i = 0; size >= 1; i++) {
      try {
        localStorage.setItem(`filler ${i}`, "x".repeat(size));
      } catch {
        size >>= 1;
      }
    }
  });
  await studio.write("# not saved");
  await expect(page.getByRole("alert")).toContainText("storage is full");
  expect(await studio.download("Download")).toBe("# not saved");

  const newer = '{"version":2,"files":{"a.cowl":""},"game":""}';
  await page.evaluate(
    ({ workKey, newer }) => {
      localStorage.clear();
      localStorage.setItem(workKey, newer);
    },
    { workKey, newer },
  );
  await page.reload();
  await studio.go("Write");
  await studio.write("# typed meanwhile");
  await expect(page.getByRole("alert")).toContainText("newer Cowl Studio");
  expect(await page.evaluate((key) => localStorage.getItem(key), workKey)).toBe(newer);

  await page.addInitScript(() => {
    Object.defineProperty(window, "localStorage", {
      get: () => {
        throw new DOMException("blocked", "SecurityError");
      },
    });
  });
  await page.reload();
  await expect(page.getByRole("alert")).toContainText("will not let the page store");
  await expect(page.getByLabel("Roll or question")).toBeVisible();
});

test("rules that never end meet a limit, and the page goes on", async ({ studio, page }) => {
  const odds = studio.region("Odds");
  await studio.go("Write");
  await studio.write("define endless(n) = endless(n + 1) + 1\n");
  await studio.go("Odds");
  await page.getByLabel("Roll or question").fill("endless(1)");
  await expect(odds).toContainText(/Error: .*limit/);
  await page.getByLabel("Roll or question").fill("1d4");
  await expect(odds.getByRole("img", { name: "Odds of 1d4" })).toBeVisible();
});

test("all the files go out as a zip, and come back", async ({ studio, page }) => {
  await studio.openFolder(join(examples, "brawl"));
  const names = studio.region("Files").locator(".list button");
  const before = await names.allTextContents();
  await studio.download("Download all");
  await page.evaluate(() => localStorage.clear());
  await page.reload();
  await studio.go("Write");
  await expect(names).toHaveCount(1);
  await studio.pick("Open files", join(studio.folder, "cowl-files.zip"));
  await expect(names).toHaveText(before);
  await studio.pick("Open files", studio.put("bad.zip", "not a zip"));
  await expect(page.getByRole("alert")).toContainText("That zip is damaged");
});

test("files that are moved aside for their names keep their meaning", async ({ studio, page }) => {
  const game = (edge: number): string => `ruleset Mine { }\nsetting edge = ${edge}\n`;
  await studio.go("Write");
  await studio.pick("Open files", studio.put("mine.cowl", game(1)));
  await expect(page.getByText("Opened mine.cowl")).toBeVisible();
  await studio.pick("Open files", [
    studio.put("mine.cowl", game(8)),
    studio.put("easy.cowl", 'use "mine.cowl"\npatch setting edge = 5\n'),
  ]);
  await studio.go("Odds");
  await page.getByLabel("Roll or question").fill("edge");
  for (const [rules, edge] of Object.entries({ "opened/mine.cowl": 8, "opened/easy.cowl": 5, "mine.cowl": 1 })) {
    await studio.use(rules);
    await expect(studio.region("Odds")).toContainText(`mean ${edge},`);
  }
});
