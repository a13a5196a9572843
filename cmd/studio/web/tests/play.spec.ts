// Playing by hand, checked against the command line.
import { expect } from "@playwright/test";
import { join } from "node:path";
import { games, test, type Studio } from "./studio";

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

async function startDuel(studio: Studio): Promise<void> {
  await studio.go("Write");
  await studio.pick("Open files", studio.put("duel.cowl", duel));
  await expect(studio.page.getByRole("status").first()).toContainText("Opened");
  await studio.go("Play");
  await studio.button("Duel").click();
  await studio.page.getByLabel("Seed").fill("7");
  await studio.button("Start the fight").click();
  await expect(studio.region("Turn")).toContainText("'s turn");
}

/** Makes the first move, and returns the save from before it. */
async function attack(studio: Studio): Promise<string> {
  const before = await studio.download("Download the save");
  const heading = await studio.region("Turn").getByRole("heading").innerText();
  await studio.button(/^attack/).click();
  await expect(studio.region("Turn").getByRole("heading")).not.toHaveText(heading);
  return before;
}

test("play a fight, and go on with it at the command line", async ({ studio, page }) => {
  const turn = studio.region("Turn");
  const story = studio.region("Story");
  const enter = async (input: string): Promise<void> => {
    await expect(turn).toHaveAttribute("aria-busy", "false");
    await page.getByLabel("Anything else").fill(input);
    await studio.button("Enter").click();
  };
  await startDuel(studio);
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
  await story.getByText(/margin 13/).click();
  await expect(page.getByRole("dialog")).toContainText("margin = 13max(swing - guard, 0)");
  await page.getByLabel("Find a number or a name").fill("17");
  await expect(page.locator(".happening")).toHaveText(["swing = 17", "3d6 → 176, 6, 5"]);
  await studio.button("Close").click();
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

test("the story and its undoing last over a reload", async ({ studio, page }) => {
  await startDuel(studio);
  const saves = [await attack(studio), await attack(studio)];
  const told = await page.getByRole("log").innerText();
  await page.reload();
  await expect(page.getByRole("log")).toHaveText(told, { useInnerText: true });
  for (const save of saves.reverse()) {
    await studio.button("Undo").click();
    await expect.poll(() => studio.download("Download the save")).toBe(save);
  }
  await expect(page.locator(".undone .asked")).toHaveCount(2);
  await expect(studio.button("Undo")).toBeDisabled();
});

test("an engine that will not stop is replaced, and the game goes on", async ({ studio, page }) => {
  await startDuel(studio);
  const save = await studio.download("Download the save");
  await page.workers()[0]?.evaluate("setTimeout(() => { for (;;); })");
  await studio.go("Balance");
  await studio.button("Round robin").click();
  await studio.button("Stop").click();
  await studio.button("Give up").click();
  await expect(studio.region("Findings")).toContainText("Stopped.");
  await studio.go("Play");
  await expect(studio.region("Turn")).toHaveAttribute("aria-busy", "false");
  expect(await attack(studio)).toBe(save);
});

test("play each game's Showdown as the command line does", async ({ studio, page }) => {
  const turn = studio.region("Turn");
  for (const game of games) {
    await studio.use(game);
    await studio.go("Play");
    if (game !== games[0]) await studio.button("New fight").click();
    await studio.button("Showdown").click();
    await page.getByLabel("Seed").fill("5");
    await studio.button("Start the fight").click();
    await expect(page.getByRole("dialog")).toBeHidden();

    const typed = [":play Showdown as all"];
    let odds: string[] = [];
    while (typed.length <= 16) {
      await expect(turn).toHaveAttribute("aria-busy", "false");
      const leave = studio.button(/^Leave it to Cowl/);
      const isQuestion = await leave.isVisible();
      if (!isQuestion && odds.length === 0) {
        await expect(turn.locator('[data-pending="true"]')).toHaveCount(0);
        odds = await turn.locator(".odds").allTextContents();
      }
      await (isQuestion ? leave : studio.button("Let the rules choose")).click();
      typed.push(isQuestion ? "" : ":auto");
    }
    await expect(turn).toHaveAttribute("aria-busy", "false");
    const printed = studio.cowl(["-r", game, "--seed", "5"], `${typed.join("\n")}\n:quit\n`);
    const said = await page.locator(".story .said").allTextContents();
    expect(said.length).toBeGreaterThan(3);
    expect(said.filter((line) => !printed.includes(line))).toEqual([]);
    // Which moves are only estimated depends on the machine's speed.
    if (!odds[0]?.startsWith("about")) expect(printed).toContain(odds[0]);
  }
});

test("play one unit, look at a sheet, and print a handout", async ({ studio, page }) => {
  await studio.go("Play");
  await studio.button("Print a handout").click();
  await expect(page.frameLocator("iframe").getByRole("heading", { name: "Bladesman" })).toBeVisible();
  expect(await studio.download("Download")).toBe(studio.cowl(["sheet", "--html", "-r", "night-owl.cowl", "Rooftop"]));
  await page.keyboard.press("Escape");

  await page.getByLabel("Bladesman").uncheck();
  await page.getByLabel("Thugs").uncheck();
  await studio.button("Start the fight").click();
  await expect(studio.region("Turn")).toContainText("Night Owl");
  expect(JSON.parse(await studio.download("Download the save"))).toMatchObject({ played: ["Night Owl"] });
  await studio.button("Bladesman", studio.region("Standing")).click();
  await page.getByLabel("Find a number or a name").fill("body");
  await expect(page.locator('.happening[aria-current="true"]').first()).toHaveText("Bladesman.full.Body = 7");
});

test("a game follows its rules through an edit, an undo and a renaming", async ({ studio, page }) => {
  const ace = page.getByRole("article", { name: "Ace" });
  await startDuel(studio);
  await studio.go("Write");
  await studio.write(duel.replace("Body = 20", "Body = 30"));
  await studio.go("Play");
  await studio.button("Use the edited rules").click();
  await expect(ace).toContainText("/30");
  await studio.button("Undo").click();
  await expect(ace).toContainText("/20");
  await studio.button("Use the edited rules").click();
  await expect(studio.button("Use the edited rules")).toBeHidden();

  await studio.go("Write");
  await studio.button("Rename").click();
  await page.getByLabel("New name").fill("joust");
  await page.keyboard.press("Enter");
  await studio.use("murpg");
  await studio.go("Play");
  await expect(page.getByText("Played under joust.cowl")).toBeVisible();
  await page.reload();
  await expect(ace).toContainText("/30");
});

test("a game that another has replaced comes back with its story", async ({ studio, page }) => {
  await startDuel(studio);
  await attack(studio);
  const told = await page.getByRole("log").innerText();
  await studio.button("New fight").click();
  await studio.button("Start the fight").click();
  await studio.button("Bring that back").click();
  await expect(page.getByRole("log")).toHaveText(told, { useInnerText: true });
  await expect(studio.button("Bring that back")).toBeVisible();
  await attack(studio);
  await expect(studio.button("Bring that back")).toBeHidden();
});
