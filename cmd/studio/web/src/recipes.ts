import { marked, type Tokens } from "marked";
import { manualPage } from "./embedded";
import { addFiles, tab } from "./workspace";

export interface Recipe {
  title: string;
  game: string;
  text: string;
}

/** Returns a heading as its link spells it. */
export function slug(heading: string): string {
  return heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, "")
    .replaceAll(" ", "-");
}

/** Returns the cookbook's recipes: each is a section with one block of rules, which is a whole file. */
export function recipes(): Recipe[] {
  const found: Recipe[] = [];
  let title = "";
  for (const token of marked.lexer(manualPage("docs/cookbook.md"))) {
    if (token.type === "heading") title = (token as Tokens.Heading).text;
    if (token.type === "code" && token.lang === "cowl") {
      const { text } = token as Tokens.Code;
      found.push({ title, game: /^use (\w+)/m.exec(text)?.[1] ?? "", text: `${text}\n` });
    }
  }
  return found;
}

export function openRecipe(recipe: Recipe): void {
  addFiles({ [`${slug(recipe.title)}.cowl`]: recipe.text });
  tab.value = "Write";
}
