// Writing homebrew, checked against the command line.
import { expect } from "@playwright/test";
import { test } from "./studio";

test("write homebrew", async ({ studio, page }) => {
  const messages = studio.region("Messages");
  const trials = studio.region("Trials");
  await studio.go("Write");
  await expect(messages).toContainText("Nothing is wrong");
  await studio.button("Run the tests").click();
  await expect(trials).toContainText(studio.cowl(["test", "night-owl.cowl"]).trim());

  await studio.write("# 🦉 é\nuse supers3d6\npower   Tough{cost=1,modify self.Toughnes+=1}\n");
  await studio.button("Change Toughnes to Toughness", messages).click();
  await expect(messages).toContainText("Nothing is wrong");
  await studio.editor.getByText("Toughness").hover();
  await expect(page.locator(".hover")).toContainText("stat Toughness");
  const unformatted = await studio.download("Download");
  await studio.button("Format").click();
  await expect(studio.editor).toContainText("power Tough {");
  studio.put("plain.cowl", unformatted);
  studio.cowl(["fmt", "plain.cowl"]);
  await studio.download("Download");
  expect(studio.read("night-owl.cowl")).toBe(studio.read("plain.cowl"));

  await studio.editor.press("ControlOrMeta+End");
  await page.keyboard.type("character Zed { power Blas");
  await page.getByRole("option", { name: /^Blaster/ }).click();
  await expect(studio.editor).toContainText("character Zed { power Blaster}");

  await studio.button("Paste a table").click();
  await page.getByRole("textbox", { name: "Cells from a spreadsheet" }).fill("1d6\tfind\n1-5\trope\n6\tgem\n");
  await studio.button("Add the table").click();
  await studio.button("Paste a table").click();
  await page.getByLabel("Its name").fill("gear");
  await page.getByRole("textbox", { name: "Cells from a spreadsheet" }).fill("A rope, frayed\nA lamp\nA pole\nA sack");
  await studio.button("Add the table").click();
  await studio.go("Odds");
  await page.getByLabel("Roll or question").fill("roll(gear)");
  await expect(studio.region("Odds").getByRole("row", { name: /A rope, frayed/ })).toContainText("25.00%");
  await page.getByLabel("Roll or question").fill("roll(loot)");
  await expect(studio.region("Odds").getByRole("row", { name: /gem/ })).toContainText("16.67%");

  await studio.go("Manual");
  await studio.button("Cookbook").click();
  await studio.button("Open this recipe in Write").first().click();
  await expect(studio.editor).toContainText("power Cornered");
  await studio.button("Run the tests").click();
  await expect(trials).toContainText("1 passed, 0 failed");
});

test("mend slips with a click, and rename the file", async ({ studio, page }) => {
  const messages = studio.region("Messages");
  await studio.go("Write");
  await studio.write("use supers3d6\npower Quick { levels = 1-3, cost: level, modify Move += level }\n");
  for (const fix of ["Change : to =", "Change Move to self.Move", "Change 1-3 to 1..3"]) {
    await studio.button(fix, messages).click();
  }
  await expect(messages).toContainText("Nothing is wrong");
  await studio.button("Rename").click();
  await page.getByLabel("New name").fill("quick");
  await page.keyboard.press("Enter");
  await page.reload();
  await expect(studio.region("Files").locator(".list button")).toHaveText(["quick.cowl"]);
  await studio.download("Download");
  expect(studio.cowl(["check", "quick.cowl"])).toContain("ok");
});

test("a fault that Try finds can be read, and leads to its line", async ({ studio, page }) => {
  const trials = studio.region("Trials");
  await studio.go("Write");
  await studio.write("use pool25d6\n\ndescriptor Odd { on turn_start { say([1][game.round + 1]) } }\n");
  await expect(page.getByLabel("Trait")).toHaveValue("Odd");
  await studio.button("Try").click();
  await expect(trials).toContainText("1 fault");
  await studio.button("Read it", trials.locator(".message")).click();
  await studio.button("Line 3", page.getByRole("dialog")).click();
  await expect(page.getByRole("dialog")).toBeHidden();
  await expect(studio.editor).toBeFocused();
  await expect(page.locator(".cm-activeLine")).toContainText("descriptor Odd");
});

test("follow the tutorial, and search the manual", async ({ studio, page }) => {
  await studio.go("Manual");
  await studio.button("Tutorial").click();
  await studio.button("Put this in house.cowl").first().click();
  await studio.editor.press("ControlOrMeta+End");
  await page.keyboard.insertText("# my own note");
  await studio.go("Manual");
  await studio.button("Try melee(Kestrel, Ox).damage >= 4 in Odds").click();
  const chance = await studio.region("Odds").getByRole("row", { name: /true/ }).getByRole("cell").nth(1).innerText();

  await studio.go("Manual");
  await expect(page.getByRole("article")).toContainText(`true   ${chance}`);
  await studio.button("Put this in moth.cowl").click();
  await expect(studio.region("Messages")).toContainText("spends 31 of 30 points");
  await studio.button("house.cowl").click();
  expect(await studio.download("Download")).toContain("# my own note");
  expect(studio.cowl(["test", "house.cowl"])).toContain("1 passed, 0 failed");

  await studio.go("Manual");
  await page.getByLabel("Search the manual").fill("life steal");
  await page.getByRole("navigation", { name: "Pages" }).getByRole("button").first().click();
  await expect(page.getByRole("heading", { name: "Life steal", exact: true })).toBeInViewport();
});
