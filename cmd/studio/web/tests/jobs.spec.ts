// Each job that a GM does, checked against the command line.
import { expect } from "@playwright/test";
import { join } from "node:path";
import { example, examples, rounded, test } from "./studio";

test("ask the odds", async ({ studio, page }) => {
  const odds = studio.region("Odds");
  const ask = async (code: string, sweep = ""): Promise<void> => {
    await page.getByLabel("Roll or question").fill(code);
    await page.getByLabel("For each").fill(sweep);
    await expect(odds).toHaveAttribute("aria-busy", "false");
  };
  const expectSameAs = async (...args: string[]): Promise<void> => {
    expect(rounded(await studio.download("Download CSV"))).toBe(rounded(studio.cowl([...args, "--csv"])));
  };
  await expect(odds.getByRole("img", { name: "Odds of 3d6 vs 2d10 vs 4d6kh3" })).toBeVisible();
  await expectSameAs("odds", "3d6 vs 2d10 vs 4d6kh3");

  await ask("2d6");
  await studio.button("At least").click();
  await expect(odds.locator("svg title").nth(8)).toHaveText("10: 16.67%");
  await studio.button("At most").click();
  await expect(odds.locator("svg title").nth(8)).toHaveText("10: 91.67%");

  await ask("3d6 + bonus >= target", "bonus = 0..2; target = 12, 13");
  await expectSameAs("odds", "3d6 + bonus >= target", "--for", "bonus=0..2", "--for", "target=12,13");
  await ask("melee(NightOwl, Electron).hit");
  await expectSameAs("odds", "-r", "night-owl.cowl", "melee(NightOwl, Electron).hit");
  await ask("3d6 +");
  await expect(odds).toContainText("error");

  await ask("1d100000000 > 5");
  await studio.button("Estimate it").click();
  await expect(odds).toContainText("Estimate, from 10000 trials");
  await expectSameAs("sim", "--seed", "1", "1d100000000 > 5");
});

test("write homebrew", async ({ studio, page }) => {
  const messages = studio.region("Messages");
  const trials = studio.region("Trials");
  await studio.go("Write");
  await expect(messages).toContainText("Nothing is wrong");
  await studio.button("Run the tests").click();
  await expect(trials).toContainText(studio.cowl(["test", "night-owl.cowl"]).trim());

  await studio.write("# 🦉 é\nuse supers3d6\npower   Tough{cost=1,modify self.Toughnes+=1}\n");
  await studio.button("Change to Toughness", messages).click();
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
  await page.getByLabel("Cells from a spreadsheet").fill("1d6\tfind\n1-5\trope\n6\tgem\n");
  await studio.button("Add the table").click();
  await studio.go("Odds");
  await page.getByLabel("Roll or question").fill("roll(loot)");
  await expect(studio.region("Odds").getByRole("row", { name: /gem/ })).toContainText("16.67%");

  await studio.go("Manual");
  await studio.button("Cookbook").click();
  await studio.button("Open this recipe in Write").first().click();
  await expect(studio.editor).toContainText("power Cornered");
  await studio.button("Run the tests").click();
  await expect(trials).toContainText("1 passed, 0 failed");
});

test("build a character", async ({ studio, page }) => {
  const sheet = studio.region("Sheet");
  const expectSameTotal = async (): Promise<string> => {
    await expect(sheet).toHaveAttribute("aria-busy", "false");
    const total = await page.getByLabel("Spent").textContent();
    await studio.go("Write");
    const text = await studio.download("Download");
    const { spent } = JSON.parse(studio.cowl(["sheet", "--json", "-r", "night-owl.cowl", "NightOwl"])) as {
      spent: number;
    };
    expect(total).toBe(`${spent} spent`);
    await studio.go("Build");
    return text;
  };
  await studio.go("Build");
  await expect(sheet).toContainText("Night Owl");
  await expectSameTotal();

  await studio.button("Raise Strength").click();
  await page.getByLabel("Search").fill("blaster");
  await studio.button("Add Blaster").click();
  const blaster = sheet.getByRole("article", { name: "Blaster" });
  await studio.button(/power Blaster/, blaster).click();
  await blaster.getByLabel("Label").fill('<b>"Owl" {bolts}</b>');
  await blaster.getByLabel("Label").press("Enter");
  await expect(blaster).toContainText('(<b>"Owl" {bolts}</b>)');
  await studio.button(/^Add /, blaster).first().click();
  await expect(blaster.getByRole("article")).toBeVisible();
  await studio.button("Remove Armor").click();
  await expect(sheet).not.toContainText("Armor");
  await expect(sheet).toContainText("problem");

  const text = await expectSameTotal();
  expect(text).toContain("Strength = +3");
  expect(text.match(/#.*/g)).toEqual(example.match(/#.*/g));
  await studio.button("Print the sheet").click();
  await expect(page.frameLocator("iframe").getByRole("heading", { name: "Night Owl" })).toBeVisible();
  expect(await studio.download("Download")).toBe(studio.cowl(["sheet", "--html", "-r", "night-owl.cowl", "NightOwl"]));

  await page.keyboard.press("Escape");
  await studio.button("New sheet").click();
  await page.getByRole("dialog").getByLabel("Name").fill("Area 51");
  await studio.button("A blank minion").click();
  await expect(sheet.getByRole("heading")).toHaveText("Area 51 minion");
});

test("balance a fight in a game of one's own", async ({ studio, page }) => {
  const brawl = join(examples, "brawl");
  const findings = studio.region("Findings");
  await studio.go("Write");
  await studio.pick("Open a folder", brawl);
  await expect(page.getByRole("status").first()).toContainText("Opened");
  await page.getByLabel("Trait").selectOption("Thorns");
  await studio.button("Appraise").click();
  await expect(studio.region("Trials").getByRole("table").first()).toBeVisible();
  await studio.button("Try").click();
  await expect(studio.region("Trials")).toContainText("no faults");

  await studio.go("Balance");
  await page.getByLabel("Add to one side").selectOption("Ace");
  await page.getByLabel("Add to the other").selectOption("Brick");
  await studio.button("Run the fights").click();
  await expect(findings).toContainText("1000 fights");
  const expected = studio.cowl(["sim", "-r", brawl, "--seed", "1", "-n", "1000", "--csv", "Ace vs Brick"]);
  expect(rounded(await studio.download("Download CSV"))).toBe(rounded(expected));
  await studio.button("Read a win for Ace").click();
  await expect(studio.region("Sample fight")).toContainText("Winner: Ace");

  await page.getByLabel("Fights", { exact: true }).fill("900000000");
  await studio.button("Run the fights").click();
  await expect(findings).toContainText(/12500 fights/);
  await studio.button("Stop").click();
  await expect(studio.button("Stop")).toBeHidden();
  await expect(findings).toContainText(/\d{5,} fights/);

  await page.getByLabel("Fights", { exact: true }).fill("200");
  await studio.go("Write");
  await studio.pick("Open files", studio.put("house.cowl", "patch power Weapon { cost = 9 }\n"));
  await expect(page.getByText("Opened house.cowl")).toBeVisible();
  await studio.button("brawl/rules.cowl").click();
  await studio.go("Balance");
  await page.getByLabel("House rule").selectOption("house.cowl");
  await studio.button("Compare").click();
  await expect(findings).toContainText("cost = 9");

  await studio.button("Find the best builds").click();
  const best = studio.cowl(["minmax", "-r", brawl, "--seed", "1", "--effort", "1", "-n", "200"]);
  await expect(findings).toContainText(/^character .*\{\n[^}]*/m.exec(best)?.[0] ?? "a sheet");
});

test("run a round robin, and search for tactics", async ({ studio, page }) => {
  const brawl = join(examples, "brawl");
  const findings = studio.region("Findings");
  await studio.go("Write");
  await studio.pick("Open a folder", brawl);
  await expect(page.getByRole("status").first()).toContainText("Opened");
  await studio.go("Balance");
  await studio.button("Round robin").click();
  await expect(findings.getByRole("row", { name: /Brick/ }).first()).toContainText("%");

  await page.getByLabel("Add to one side").selectOption("Ace");
  await page.getByLabel("Add to the other").selectOption("Brick");
  await page.getByLabel("Search for better tactics first").check();
  await studio.button("Run the fights").click();
  await expect(findings).toContainText("1000 fights");
  const flags = ["--seed", "1", "-n", "1000", "--search", "all", "--csv"];
  const expected = studio.cowl(["sim", "-r", brawl, ...flags, "Ace vs Brick"]);
  expect(rounded(await studio.download("Download CSV"))).toBe(rounded(expected));
});

test("simulate the Showdown of each built-in game", async ({ studio, page }) => {
  await studio.go("Balance");
  await page.getByLabel("Fights", { exact: true }).fill("20");
  for (const game of ["supers3d6", "roughmagic", "pool25d6", "supersred", "murpg"]) {
    await studio.use(game);
    await studio.button("Showdown").click();
    await studio.button("Run the fights").click();
    await expect(studio.region("Findings")).toContainText("20 fights");
    const expected = studio.cowl(["sim", "-r", game, "--seed", "1", "-n", "20", "--csv", "Showdown"]);
    await expect.poll(async () => rounded(await studio.download("Download CSV"))).toBe(rounded(expected));
  }
});

const duel = `unit fighter { track Body = 20, stat out = self.Body <= 0 }
fighter Ace { }
fighter Brick { }
action attack(actor, target) {
  move = true
  swing = 3d6
  guard = 3d6
  margin = max(swing - guard, 0)
  target.Body -= margin
}
action turn(actor) { attack(actor, foes(actor)[1]) }
scene Duel { side ace = [Ace], side brick = [Brick] }
`;

test("play a fight, and go on with it at the command line", async ({ studio, page }) => {
  const turn = studio.region("Turn");
  const story = studio.region("Story");
  const enter = async (input: string): Promise<void> => {
    await expect(turn).toHaveAttribute("aria-busy", "false");
    await page.getByLabel("Anything else").fill(input);
    await studio.button("Enter").click();
  };
  await studio.go("Write");
  await studio.pick("Open files", studio.put("duel.cowl", duel));
  await expect(page.getByRole("status").first()).toContainText("Opened");
  await studio.go("Play");
  await studio.button("Duel").click();
  await page.getByLabel("Seed").fill("7");
  await studio.button("Start the fight").click();
  await expect(turn).toContainText("'s turn");
  const opening = await studio.region("Standing").innerText();

  await studio.button("Real dice").click();
  await expect(studio.button("Real dice")).toHaveAttribute("aria-pressed", "true");
  await studio
    .button(/^attack.*%/, turn)
    .first()
    .click();
  for (const faces of ["6 6 5", "1 1 2"]) {
    await turn.getByRole("textbox").fill(faces);
    await studio.button("Answer").click();
    await expect(story).toContainText(faces);
  }
  await expect(studio.region("Standing")).not.toHaveText(opening, { useInnerText: true });
  const save = await studio.download("Download the save");
  await story.getByText("Why?").last().click();
  await expect(story.locator("details[open]")).toContainText("margin");
  await enter(":undo step");
  await expect(story).toContainText("Took back");

  // The command line opens the page's save, and the page opens the one that it then writes.
  studio.put("page.json", save);
  const left = studio.cowl(["--load", "page.json"], 'say("left {Ace.Body} {Brick.Body}")\n:save cli.json\n');
  const [, ace, brick] = /left (\d+) (\d+)/.exec(left) ?? [];
  expect([ace, brick].sort()).toEqual(["20", "7"]);
  await studio.pick("Open a save", join(studio.folder, "cli.json"));
  await expect(page.getByRole("log")).not.toContainText("Took back");
  await page.reload();
  await expect(page.getByRole("article", { name: "Ace" }).getByLabel("Body")).toHaveAttribute("value", ace ?? "?");
  await expect(page.getByRole("article", { name: "Brick" }).getByLabel("Body")).toHaveAttribute("value", brick ?? "?");

  await studio.pick("Open a save", studio.put("bad.json", "{ not a save"));
  await expect(turn.getByRole("alert")).toBeVisible();
  await expect(page.getByRole("article", { name: "Ace" })).toBeVisible();
});
