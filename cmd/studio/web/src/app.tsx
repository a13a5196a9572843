import { effect } from "@preact/signals";
import type { VNode } from "preact";
import { ask, engineFailure } from "./engine";
import { useQuery } from "./hooks";
import { Banners } from "./parts/banners";
import { Balance } from "./views/balance";
import { Build } from "./views/build";
import { Manual } from "./views/manual";
import { Odds } from "./views/odds";
import { Play } from "./views/play";
import { Write } from "./views/write";
import { choose, files, games, isRules, layer, notice, openFile, project, remembered, tab } from "./workspace";

const views = { Odds, Build, Write, Balance, Play, Manual };

const theme = remembered("theme", "");
const prefersDark = matchMedia("(prefers-color-scheme: dark)");

function isDark(): boolean {
  return theme.value ? theme.value === "dark" : prefersDark.matches;
}

function applyTheme(): void {
  document.documentElement.dataset.theme = isDark() ? "dark" : "light";
}
effect(applyTheme);
prefersDark.addEventListener("change", applyTheme);

function goTo(name: string): void {
  if (!notice.value?.undo) notice.value = undefined;
  tab.value = name;
}

export function App(): VNode {
  const [current, View] = Object.entries(views).find(([name]) => name === tab.value) ?? ["Odds", Odds];
  const typingPauseMs = current === "Write" ? 400 : 0;
  const overview = useQuery(
    async (options) => ({ layer: layer.value, found: await ask("overview", project.value, options) }),
    [project.value],
    typingPauseMs,
  );
  const inUse = overview.value?.layer === layer.value ? overview.value.found : undefined;
  const isStarting = !inUse && !overview.error && !engineFailure.value;
  return (
    <>
      <header class="top">
        <span class="brand">
          <svg viewBox="0 0 24 24" aria-hidden="true">
            <path d="M12 2 3 7v10l9 5 9-5V7zM12 7l-5 9h10zM12 2v5M3 17l4-1M21 17l-4-1" />
          </svg>
          Cowl Studio
        </span>
        <nav aria-label="Views">
          {Object.keys(views).map((name) => (
            <button key={name} aria-current={name === current && "page"} onClick={() => goTo(name)}>
              {name}
            </button>
          ))}
        </nav>
        <RulesPicker />
        <button
          class="quiet"
          aria-label="Switch light and dark"
          onClick={() => (theme.value = isDark() ? "light" : "dark")}
        >
          ◐
        </button>
      </header>
      <Banners />
      {overview.error && !overview.isStale && !["Write", "Manual"].includes(current) && (
        <p class="banner error" role="alert">
          <span>The rules in use have an error: {overview.error.split("\n")[0]}</span>
          <button onClick={() => (tab.value = "Write")}>Mend it in Write</button>
        </p>
      )}
      <main key={current} aria-busy={isStarting}>
        <View overview={inUse} />
      </main>
      {isStarting && (
        <p class="toast" role="status">
          Reading the rules…
        </p>
      )}
    </>
  );
}

function RulesPicker(): VNode {
  const own = Object.keys(files.value).filter((name) => isRules(name) || name === openFile.value);
  return (
    <label class="rules">
      Rules
      <select value={openFile.value || layer.value} onChange={(event) => choose(event.currentTarget.value)}>
        <optgroup label="Your files">
          {own.sort().map((name) => (
            <option key={name} value={name}>
              {name}
            </option>
          ))}
        </optgroup>
        <optgroup label="Games as they come">
          {Object.entries(games).map(([name, title]) => (
            <option key={name} value={name}>
              {title}
            </option>
          ))}
        </optgroup>
      </select>
    </label>
  );
}
