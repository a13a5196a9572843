import { signal } from "@preact/signals";
import type { VNode } from "preact";
import { quoted, run, seed, sweepFlags } from "../commands";
import type { CallOptions } from "../engine";
import { Job } from "../hooks";
import { ChartView } from "../parts/chart";
import { JobStatus, onSubmit, TextField, type ViewProps } from "../parts/controls";
import { Output } from "../parts/output";
import { fightOf, SidePicker } from "../parts/sides";
import type { Block, Outcome } from "../protocol";
import { download } from "../share";
import { files, freeName, games, isRules, layer, project, remembered } from "../workspace";

/** The fight that is picked may need the user's own sheets, which a plain game lacks. */
const sceneOfEveryGame = "Showdown";

const count = remembered("fights", "1000");
const sweep = signal("");
const searches = signal(false);
const houseRule = signal("");
const title = signal("");
const study = new Job<Outcome>();
const story = new Job<Outcome>();

/** Tells the fight of a seed, under the rules that the study was made with. */
let replay: ((seed: string, options: CallOptions) => Promise<Outcome>) | undefined;

/** The files as they were when the study started. */
let studiedFiles = files.value;

function start(heading: string, work: Parameters<typeof study.start>[1], rules = layer.value): void {
  title.value = `${heading}, under ${games[rules] ?? rules}`;
  studiedFiles = files.value;
  story.clear();
  void study.start(heading, work);
}

/** Simulates a few fights and then more, so that there is soon something to see. A seed's first fights are always the same. */
function simulate(fight: string): void {
  const rules = project.value;
  const from = seed.value;
  const search = searches.value ? "--search all " : "";
  const flags = search + sweepFlags(sweep.value);
  const wanted = count.value.trim();
  const early = search ? [] : [20, 100, 500, 2500, 12_500].filter((n) => n * 2 <= Number(wanted));
  replay = (sample, options) => run(`:fight ${search}${fight}`, options, rules, sample);
  start(fight, async (options, show) => {
    let best: Outcome | undefined;
    for (const n of [...early, wanted]) {
      const outcome = await run(`:sim -n ${n} ${flags}${fight}`, options, rules, from);
      if (options.stop?.aborted) return best && (flags || best.trials > outcome.trials) ? best : outcome;
      if (outcome.failed) return outcome;
      best = outcome;
      show(outcome);
    }
    return best as Outcome;
  });
}

/** Shows what a file changes. A built-in game's own tests take far longer than the rest, so they come second. */
function compare(file: string, base: string, scene: string): void {
  const sim = scene ? `-n ${count.value} --sim ${quoted(scene)} ` : "";
  const command = `:diff ${sim}${quoted(file)}`;
  const own = files.value;
  start(
    `What ${file} changes`,
    async (options, show) => {
      if (!Object.hasOwn(games, base)) return run(command, options, { files: own, layer: base });
      const untested = freeName("untested.cowl");
      const quick = await run(command, options, { files: { ...own, [untested]: `use ${base}` }, layer: untested });
      const soFar = {
        ...quick,
        output: replaceText(quick.output, /^ *The old rules have no passing tests/, "  Not run yet.\n"),
      };
      if (quick.failed || options.stop?.aborted) return soFar;
      show(soFar);
      const onProgress = (): void => options.onProgress?.({ doing: "Running the game's own tests", done: 0, of: 0 });
      onProgress();
      const whole = await run(command, { ...options, onProgress }, { files: own, layer: base });
      return options.stop?.aborted ? soFar : whole;
    },
    base,
  );
}

function replaceText(blocks: Block[], line: RegExp, text: string): Block[] {
  return blocks.map((block) => ({
    ...block,
    spans: block.spans.map((span) => (line.test(span.text) ? { ...span, text } : span)),
  }));
}

/** The commands that replay a fight are left out, since there are buttons for those. */
const replayLine = /^A (win|loss) for .*:seed/;

export function Balance({ overview }: ViewProps): VNode {
  const fight = fightOf(overview);
  const game = overview?.game ?? "";
  const others = Object.keys(files.value).filter(
    (name) => isRules(name) && name !== layer.value && !name.startsWith(`${layer.value}/`),
  );
  const changed = others.includes(houseRule.value) ? houseRule.value : others[0];
  return (
    <div class="page split">
      <div class="stack">
        <form class="card stack" onSubmit={onSubmit(() => simulate(fight))}>
          <h1>Balance a fight</h1>
          <SidePicker overview={overview} />
          <TextField label="For each (optional)" text={sweep} hint="n = 2..8, with Thugs(size = n)" class="code" />
          <div class="row even">
            <TextField label="Fights" text={count} />
            <TextField label="Seed" text={seed} />
          </div>
          <label class="check">
            <input
              type="checkbox"
              checked={searches.value}
              onChange={(event) => (searches.value = event.currentTarget.checked)}
            />
            Search for better tactics first (slow)
          </label>
          <button class="primary" disabled={!overview || !fight.trim()}>
            Run the fights
          </button>
        </form>
        <section class="card stack">
          <h2>What does a house rule change?</h2>
          {changed ? (
            <div class="row">
              <select
                class="grow"
                aria-label="House rule"
                value={changed}
                onChange={(event) => (houseRule.value = event.currentTarget.value)}
              >
                {others.map((name) => (
                  <option key={name}>{name}</option>
                ))}
              </select>
              <button disabled={!overview} onClick={() => compare(changed, layer.value, fight)}>
                Compare
              </button>
            </div>
          ) : (
            <p class="hint">Put the rule in a file of its own, in Write, to see what it does to this fight.</p>
          )}
          {game && game !== layer.value && (
            <button onClick={() => compare(layer.value, game, sceneOfEveryGame)}>
              Compare this file with plain {games[game]}
            </button>
          )}
          <h2>Who is strongest?</h2>
          <div class="row">
            <button
              disabled={!overview}
              onClick={() => start("Everyone against everyone", (options) => run(":sim --round-robin -n 100", options))}
            >
              Round robin
            </button>
            <button
              disabled={!overview}
              onClick={() => start("The builds that win most", (options) => run(":minmax --effort 1 -n 200", options))}
            >
              Find the best builds
            </button>
          </div>
        </section>
      </div>
      <Findings />
    </div>
  );
}

function Findings(): VNode {
  const outcome = study.result.value;
  const read = (sample: string): void => {
    const tell = replay;
    if (tell) void story.start("Playing", (options) => tell(sample, options));
  };
  return (
    <div class="stack">
      <section class="card stack" aria-label="Findings">
        {title.value ? (
          <h2>{title.value}</h2>
        ) : (
          <p class="empty">Pick a scene or two sides, and run the fights to see who wins, and how often.</p>
        )}
        {outcome && studiedFiles !== files.value && <p class="hint">This is from before your last edit.</p>}
        <JobStatus job={study} />
        {outcome?.chart && <ChartView chart={outcome.chart} height={240} />}
        {outcome && <Output blocks={replaceText(outcome.output, replayLine, "")} />}
        {outcome?.chart && (
          <div class="row">
            {outcome.samples.map((sample) => (
              <button key={sample.side} onClick={() => read(sample.seed)}>
                Read a win for {sample.side}
              </button>
            ))}
            <button onClick={() => download("fights.csv", outcome.spreadsheet)}>Download CSV</button>
          </div>
        )}
      </section>
      {(story.result.value || story.progress.value || story.error.value) && (
        <section class="card stack" aria-label="Sample fight">
          <JobStatus job={story} />
          <Output blocks={story.result.value?.output ?? []} />
        </section>
      )}
    </div>
  );
}
