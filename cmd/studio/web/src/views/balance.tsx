import { signal, useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { anySeed, quoted, run, sweepFlags, type Finding } from "../commands";
import { ask } from "../engine";
import { Job } from "../hooks";
import { ChartView } from "../parts/chart";
import { Checkbox, Fault, JobStatus, onSubmit, Select, TextField, type ViewProps } from "../parts/controls";
import { FindingView } from "../parts/output";
import { fightOf, isFight, SidePicker } from "../parts/sides";
import { download } from "../share";
import { files, games, isRules, layer, project, remembered } from "../workspace";

/** The fight that is picked may need the user's own sheets, which a plain game lacks. */
const sceneOfEveryGame = "Showdown";

const count = remembered("fights", "1000");
const seed = remembered("seed", "1");
const sweep = signal("");
layer.subscribe(() => (sweep.value = ""));
const searches = signal(false);
const houseRule = signal("");
const study = new Job<Finding>();
/** What the study is, and any slower work that it has left out. */
const heading = signal<{ title: string; note?: string; rest?: { label: string; start: () => void } } | undefined>(
  undefined,
);

function start(title: string, work: Parameters<typeof study.start>[1], rules = layer.value): void {
  heading.value = { title: `${title}, under ${games[rules] ?? rules}` };
  void study.start(title, work);
}

/** Simulates a few fights and then more, so that there is soon something to see. A seed's first fights are always the same. */
function simulate(title: string, counts: number[], rest: string): void {
  const rules = project.value;
  const from = wantedSeed();
  start(title, async (options, show) => {
    let best: Finding | undefined;
    for (const n of counts) {
      const finding = await run(`:sim -n ${n} ${rest}`, options, rules, from);
      // A run of several matches that is stopped has left some out.
      const isWorse = /^--(for|round-robin)/.test(rest) || (best?.trials ?? 0) > finding.trials;
      if (options.stop?.aborted) return best && isWorse ? best : finding;
      if (finding.failed) return finding;
      best = finding;
      show(finding);
    }
    return best as Finding;
  });
}

/** Returns NaN unless it is a whole number from 1 up. */
function wantedCount(): number {
  const digits = count.value.replace(/[\s,]/g, "");
  return /^0*[1-9]\d{0,9}$/.test(digits) ? Number(digits) : NaN;
}

function wantedSeed(): string {
  return seed.value.trim() || anySeed();
}

function runFights(fight: string): void {
  const early = searches.value ? [] : [20, 100, 500, 2500, 12_500].filter((n) => n * 2 <= wantedCount());
  simulate(
    fight,
    [...early, wantedCount()],
    `${sweepFlags(sweep.value)}${searches.value ? "--search all " : ""}${fight}`,
  );
}

/** Shows what a file changes. A built-in game's own tests take far longer than the rest, so they wait to be asked for. */
function compare(file: string, base: string, scene: string, runsTests = !Object.hasOwn(games, base)): void {
  const from = wantedSeed();
  const rules = { files: files.value, layer: base };
  const earlier = runsTests && heading.value?.rest ? study.result.value : undefined;
  start(
    `What ${file} changes`,
    async (options, show) => {
      if (earlier) show(earlier);
      const isKnown = await ask("opening", { ...rules, scene }, options).then(Boolean, () => false);
      const fight = isKnown || !Object.hasOwn(games, base) ? scene : sceneOfEveryGame;
      if (scene && fight !== scene && heading.value) {
        const note = `The fights below are the game's own ${fight}, since ${scene} needs a sheet of yours, or "For each", which Compare does not use.`;
        heading.value = { ...heading.value, note };
      }
      const sim = fight && wantedCount() ? `-n ${wantedCount()} --sim ${quoted(fight)} ` : "";
      const finding = await run(`:diff ${runsTests ? "" : "--no-tests "}${sim}${quoted(file)}`, options, rules, from);
      return earlier && options.stop?.aborted ? earlier : finding;
    },
    base,
  );
  if (runsTests || !heading.value) return;
  const rest = { label: `Run the tests of ${games[base]} too (slow)`, start: () => compare(file, base, scene, true) };
  heading.value = { ...heading.value, rest };
}

export function Balance({ overview }: ViewProps): VNode {
  const fight = fightOf(overview);
  return (
    <div class="page split">
      <form class="card stack" onSubmit={onSubmit(() => runFights(fight))}>
        <h1>Balance a fight</h1>
        <SidePicker overview={overview} />
        <TextField label="For each (optional)" text={sweep} hint="n = 5..9, with Thugs(size = n)" class="code" />
        <div class="row even">
          <TextField label="Fights" text={count} />
          <TextField label="Seed" text={seed} hint="any" />
        </div>
        <Fault text={wantedCount() ? "" : "Fights takes a whole number, such as 1000."} />
        <Checkbox label="Search for better tactics first (slow)" isOn={searches} />
        <button class="primary" disabled={!isFight(fight, overview) || !wantedCount()}>
          Run the fights
        </button>
      </form>
      <Findings />
      <div class="stack">
        <HouseRules overview={overview} />
        <Strongest overview={overview} />
      </div>
    </div>
  );
}

function HouseRules({ overview }: ViewProps): VNode {
  const game = overview?.game ?? "";
  const isOfOtherGame = (name: string): boolean =>
    /^ruleset\s/m.test(files.value[name] ?? "") ||
    Object.keys(games).some(
      (other) => other !== game && new RegExp(`^use ${other}\\b`, "m").test(files.value[name] ?? ""),
    );
  const others = Object.keys(files.value).filter(
    (name) => isRules(name) && !`${name}/`.startsWith(`${layer.value}/`) && !isOfOtherGame(name),
  );
  const changed = others.includes(houseRule.value) ? houseRule.value : others[0];
  return (
    <section class="card stack">
      <h2>What does a house rule change?</h2>
      {changed ? (
        <div class="row">
          <Select
            class="grow"
            label="House rule"
            options={others.map((name) => [name, name])}
            chosen={changed}
            onChoose={(name) => (houseRule.value = name)}
          />
          <button disabled={!overview} onClick={() => compare(changed, layer.value, fightOf(overview))}>
            Compare
          </button>
        </div>
      ) : (
        <p class="hint">Put the rule in a file of its own, in Write, to see what it does to this fight.</p>
      )}
      {game && game !== layer.value && (
        <button onClick={() => compare(layer.value, game, fightOf(overview))}>
          Compare this file with plain {games[game]}
        </button>
      )}
    </section>
  );
}

function Strongest({ overview }: ViewProps): VNode {
  const budget = useSignal("");
  const from = useSignal("");
  const against = useSignal("");
  const effort = useSignal("1");
  const findBuilds = (): void => {
    const flags = Object.entries({ budget, from, against, effort })
      .filter(([, typed]) => typed.value.trim())
      .map(([flag, typed]) => ` --${flag} ${quoted(typed.value.trim())}`);
    start("The builds that win most", (options) =>
      run(`:minmax -n 200${flags.join("")}`, options, project.value, wantedSeed()),
    );
    if (heading.value)
      heading.value = { ...heading.value, note: "A large game takes minutes, and Stop gives the best so far." };
  };
  const roundRobin = (): void => simulate("Everyone against everyone", [10, 100], "--round-robin");
  return (
    <section class="card stack">
      <h2>Who is strongest?</h2>
      <div class="row">
        <button disabled={!overview} onClick={roundRobin}>
          Round robin
        </button>
        <button disabled={!overview} onClick={findBuilds}>
          Find the best builds
        </button>
      </div>
      <details>
        <summary>Which builds</summary>
        <div class="stack">
          <TextField label="Points to spend" text={budget} hint="what the rules allow" />
          <TextField label="Keep this sheet, and spend the rest" text={from} hint="start from nothing" />
          <TextField label="To beat" text={against} hint="each of the cast" />
          <TextField label="Effort: 1 is a quick look, and 10 is thorough" text={effort} hint="10" />
        </div>
      </details>
    </section>
  );
}

function Findings(): VNode {
  const finding = study.result.value;
  const { title, note, rest } = heading.value ?? {};
  const card = useRef<HTMLElement>(null);
  useEffect(() => {
    if (study.progress.peek()) card.current?.scrollIntoView({ block: "nearest", behavior: "smooth" });
  }, [heading.value]);
  return (
    <section ref={card} class="card stack result" aria-label="Findings">
      {title ? (
        <h2>{title}</h2>
      ) : (
        <p class="empty">Pick a scene or two sides, and run the fights to see who wins, and how often.</p>
      )}
      {finding && finding.rules.files !== files.value && <p class="hint">This is from before your last edit.</p>}
      <JobStatus job={study} />
      {note && <p class="hint">{note}</p>}
      {finding?.chart && <ChartView chart={finding.chart} height={240} />}
      {finding && <FindingView finding={finding} />}
      <div class="row">
        {finding?.chart && <button onClick={() => download("fights.csv", finding.spreadsheet)}>Download CSV</button>}
        {finding && !finding.failed && rest && <button onClick={rest.start}>{rest.label}</button>}
      </div>
    </section>
  );
}
