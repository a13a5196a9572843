import { signal } from "@preact/signals";
import { marked } from "marked";
import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { manualPage } from "../embedded";
import { lessonsOf, openLessons, search, sectionsOf, titleOf } from "../manual";
import { TextField } from "../parts/controls";
import { openRecipe, recipes, slug } from "../recipes";
import { relativeTo } from "../share";
import { games, remembered, tab } from "../workspace";
import { askTheOdds } from "./odds";

const contents: Record<string, string[]> = {
  Start: ["studio", "tutorial", "cookbook", "workbench"].map((name) => `docs/${name}.md`),
  Reference: ["language", "dice", "tables", "built-ins", "commands", "lua", "new-game", "limits"].map(
    (name) => `docs/${name}.md`,
  ),
  Games: Object.keys(games).map((name) => `rulesets/${name}/README.md`),
};

/** The tab that does the work of each command that the tutorial runs. */
const tabOfCommand: Record<string, string> = {
  roll: "Odds",
  odds: "Odds",
  sheet: "Build",
  test: "Write",
  check: "Write",
  "": "Play",
};

const page = remembered("page", "docs/studio.md");
/** Where to scroll to: a heading, or how far down the reader was on leaving. */
const place = signal<{ anchor?: string; top?: number }>({});
const wanted = signal("");

function show(path: string, anchor?: string): void {
  page.value = path;
  place.value = { anchor };
}

/** The pages are the project's own, and never a user's, so their markup is trusted. */
function fill(article: HTMLElement, path: string): void {
  article.innerHTML = marked.parse(manualPage(path).replace(/^!\[.*$/gm, ""), { async: false });
  for (const heading of article.querySelectorAll<HTMLElement>("h1, h2, h3")) {
    heading.dataset.anchor = slug(heading.textContent);
  }
  for (const block of article.querySelectorAll<HTMLElement>("pre, table")) block.tabIndex = 0; // it may scroll
  for (const link of article.querySelectorAll("a")) {
    const [target = "", heading] = (link.getAttribute("href") ?? "").split("#");
    const linked = target ? relativeTo(path, target) : path;
    if (/^https?:/.test(target)) {
      link.target = "_blank";
      link.rel = "noreferrer";
    } else if (manualPage(linked)) {
      link.onclick = (event) => {
        event.preventDefault();
        show(linked, heading);
      };
    } else {
      link.replaceWith(...link.childNodes);
    }
  }
  if (path === "docs/cookbook.md") addRecipeButtons(article);
  if (path === "docs/tutorial.md") addLessonButtons(article, path);
}

function addButtons(block: Element, buttons: { label: string; act: () => void }[]): void {
  const row = document.createElement("div");
  row.className = "row";
  for (const { label, act } of buttons) {
    const button = row.appendChild(document.createElement("button"));
    button.textContent = label;
    button.onclick = act;
  }
  block.after(row);
}

function addRecipeButtons(article: HTMLElement): void {
  const all = recipes();
  article.querySelectorAll("pre:has(.language-cowl)").forEach((block, i) => {
    const recipe = all[i];
    if (recipe) addButtons(block, [{ label: "Open this recipe in Write", act: () => openRecipe(recipe) }]);
  });
}

function addLessonButtons(article: HTMLElement, path: string): void {
  const lessons = lessonsOf(path);
  article.querySelectorAll("pre").forEach((block, i) => {
    const soFar = lessons.slice(0, i + 1).filter((lesson) => lesson !== undefined);
    const buttonTo = (name: string, label: string, code = ""): { label: string; act: () => void } => ({
      label,
      act: () => {
        openLessons(soFar);
        tab.value = name;
        if (code) askTheOdds(code);
      },
    });
    if (lessons[i]) {
      addButtons(block, [buttonTo("Write", `Put this in ${lessons[i].file}`)]);
      return;
    }
    const commands = [...block.textContent.matchAll(/^\$ cowl ?([a-z]*)(.*)/gm)];
    const buttons = commands.map(([, command = "", rest = ""]) => {
      const name = tabOfCommand[command] ?? "Write";
      const code = name === "Odds" ? rest.replace(/ (-r|--dice) \S+| --why|"/g, "").trim() : "";
      return buttonTo(name, code ? `Try ${code} in Odds` : `Do this in ${name}`, code);
    });
    addButtons(block, buttons);
  });
}

export function Manual(): VNode {
  const article = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const main = article.current?.closest("main");
    if (!article.current || !main) return;
    fill(article.current, page.value);
    const { anchor, top = 0 } = place.value;
    const heading = anchor && article.current.querySelector(`[data-anchor="${CSS.escape(anchor)}"]`);
    if (heading) heading.scrollIntoView();
    else main.scrollTo(0, top);
  }, [page.value, place.value]);
  useLayoutEffect(() => {
    const main = article.current?.closest("main");
    let top = main?.scrollTop;
    const note = (): void => {
      top = main?.scrollTop;
    };
    main?.addEventListener("scroll", note);
    return () => {
      main?.removeEventListener("scroll", note);
      place.value = { top };
    };
  }, []);
  return (
    <div class="page manual">
      <nav class="stack tight" aria-label="Pages">
        <TextField label="Search the manual" text={wanted} />
        {wanted.value.trim() ? <Results /> : <Contents />}
      </nav>
      <article ref={article} class="card prose" />
    </div>
  );
}

function Contents(): VNode {
  return (
    <>
      {Object.entries(contents).map(([part, paths]) => (
        <div key={part} class="list pages">
          <h3>{part}</h3>
          {paths.map((path) => (
            <button key={path} aria-current={path === page.value} onClick={() => show(path)}>
              {titleOf(path)}
            </button>
          ))}
        </div>
      ))}
    </>
  );
}

function Results(): VNode {
  const mostShown = 12;
  const sections = useMemo(() => Object.values(contents).flat().flatMap(sectionsOf), []);
  const found = search(sections, wanted.value).slice(0, mostShown);
  return (
    <div class="list">
      {found.map(({ path, heading, anchor }, i) => (
        <button key={i} onClick={() => show(path, anchor)}>
          {heading}
          <span class="hint">{titleOf(path)}</span>
        </button>
      ))}
      {found.length === 0 && <p class="hint">No part of the manual has that.</p>}
    </div>
  );
}
