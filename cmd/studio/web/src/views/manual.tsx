import { signal } from "@preact/signals";
import { marked } from "marked";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { embedded } from "../embedded";
import { openRecipe, recipes, slug } from "../recipes";
import { relativeTo } from "../share";
import { games, remembered } from "../workspace";

const contents: Record<string, string[]> = {
  Start: ["studio", "tutorial", "cookbook", "workbench"].map((name) => `docs/${name}.md`),
  Reference: ["language", "dice", "tables", "built-ins", "commands", "lua", "new-game", "limits"].map(
    (name) => `docs/${name}.md`,
  ),
  Games: Object.keys(games).map((name) => `rulesets/${name}/README.md`),
};

const page = remembered("page", "docs/studio.md");
const anchor = signal("");

function show(path: string, heading = ""): void {
  page.value = path;
  anchor.value = heading;
}

function titleOf(path: string): string {
  return /^# (.*)/m.exec(embedded.manual[path] ?? "")?.[1] ?? path;
}

/** The pages are the project's own, and never a user's, so their markup is trusted. */
function fill(article: HTMLElement, path: string): void {
  article.innerHTML = marked.parse((embedded.manual[path] ?? "").replace(/^!\[.*$/gm, ""), { async: false });
  for (const heading of article.querySelectorAll<HTMLElement>("h1, h2, h3"))
    heading.dataset.anchor = slug(heading.textContent);
  for (const link of article.querySelectorAll("a")) {
    const [target = "", heading] = (link.getAttribute("href") ?? "").split("#");
    const linked = target ? relativeTo(path, target) : path;
    if (/^https?:/.test(target)) {
      link.target = "_blank";
      link.rel = "noreferrer";
    } else if (linked in embedded.manual) {
      link.onclick = (event) => {
        event.preventDefault();
        show(linked, heading);
      };
    } else {
      link.replaceWith(...link.childNodes);
    }
  }
  if (path !== "docs/cookbook.md") return;
  const all = recipes();
  article.querySelectorAll("pre:has(.language-cowl)").forEach((block, i) => {
    const button = document.createElement("button");
    const recipe = all[i];
    button.textContent = "Open this recipe in Write";
    button.onclick = () => recipe && openRecipe(recipe);
    block.after(button);
  });
}

export function Manual(): VNode {
  const article = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    if (!article.current) return;
    fill(article.current, page.value);
    const heading = article.current.querySelector(`[data-anchor="${CSS.escape(anchor.value)}"]`);
    if (heading) heading.scrollIntoView();
    else article.current.closest("main")?.scrollTo(0, 0);
  }, [page.value, anchor.value]);
  return (
    <div class="page manual">
      <nav class="stack tight" aria-label="Pages">
        {Object.entries(contents).map(([part, paths]) => (
          <div key={part} class="list">
            <h3>{part}</h3>
            {paths.map((path) => (
              <button key={path} aria-current={path === page.value} onClick={() => show(path)}>
                {titleOf(path)}
              </button>
            ))}
          </div>
        ))}
      </nav>
      <article ref={article} class="card prose" />
    </div>
  );
}
