import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { anySeed, run, sweepFlags, type Finding } from "../commands";
import { Job, useQuery } from "../hooks";
import { ChartView } from "../parts/chart";
import { Choice, Fault, JobStatus, Running, TextField, words, type ViewProps } from "../parts/controls";
import { FindingView, Output } from "../parts/output";
import { download } from "../share";
import { has, project, remembered, tab } from "../workspace";

const code = remembered("odds", "3d6 vs 2d10 vs 4d6kh3");
const sweep = remembered("odds sweep", "");
const mode = remembered("odds mode", "Exactly");
const estimate = new Job<Finding>();
const roll = new Job<Finding>();

export function askTheOdds(question: string, forEach = ""): void {
  code.value = question;
  sweep.value = forEach;
  tab.value = "Odds";
}

const examples = [
  { about: "One roll", code: "3d6", sweep: "" },
  { about: "Rolls compared", code: "3d6 vs 2d10 vs 4d6kh3", sweep: "" },
  { about: "Exploding dice", code: "2d6!", sweep: "" },
  { about: "What a bonus is worth", code: "3d6 + bonus >= 13", sweep: "bonus = 0..8" },
  { about: "A grid", code: "3d6 + bonus >= target", sweep: "bonus = 0..5; target = 10..15" },
];
const attack = { about: "An attack's damage", code: "melee(NightOwl, Electron).damage", sweep: "" };

export function Odds({ overview }: ViewProps): VNode {
  const inputs = [code.value, sweep.value, project.value];
  const exact = useQuery(
    async (options) => (code.value.trim() ? run(`:odds ${sweepFlags(sweep.value)}${code.value}`, options) : undefined),
    inputs,
  );
  useLayoutEffect(() => {
    estimate.clear();
    roll.clear();
  }, inputs);
  const finding = estimate.result.value ?? exact.value;
  const estimateCommand = exact.isStale || estimate.result.value ? "" : exact.value?.estimate;
  const isOneRoll = !sweep.value.trim() && (finding?.chart?.series.length === 1 || Boolean(finding?.estimate));
  const hasNightOwl = has("night-owl.cowl") && overview?.units.some((unit) => unit.word === "NightOwl");
  const rollIt = (): void =>
    void roll.start("Rolling", (options) => run(code.value, options, project.value, anySeed()));
  return (
    <div class="page split">
      <section class="card stack">
        <h1>Ask the odds</h1>
        <label class="field code large">
          Roll or question
          <textarea
            rows={code.value.split("\n").length}
            value={code.value}
            placeholder="3d6 + 2"
            spellcheck={false}
            autocapitalize="off"
            onInput={(event) => (code.value = event.currentTarget.value)}
          />
        </label>
        <p class="hint">
          Put <code>vs</code> between rolls to compare them. Anything in the rules works too.
        </p>
        <TextField label="For each (optional)" text={sweep} hint="bonus = 0..5" class="code" />
        {isOneRoll && <button onClick={rollIt}>Roll it</button>}
        <JobStatus job={roll} floats />
        {roll.result.value && (
          <div role="status" aria-label="Roll">
            <FindingView finding={roll.result.value} />
          </div>
        )}
      </section>
      <section class="card stack result" aria-label="Odds" aria-busy={exact.isStale}>
        <Fault text={exact.error} />
        {estimateCommand && !estimate.progress.value && (
          <p class="row">
            This is too large to work out exactly.
            <button
              class="primary"
              onClick={() => void estimate.start("Estimating", (options) => run(estimateCommand, options))}
            >
              Estimate it
            </button>
          </p>
        )}
        <JobStatus job={estimate} />
        {exact.isStale && overview && (
          <Running progress={{ doing: "Working it out", done: 0, of: 0 }} floats onStop={exact.stop} />
        )}
        {finding ? (
          <Answer finding={finding} />
        ) : (
          <p class="empty">{exact.isStale ? "Working it out…" : "Type a roll, such as 3d6."}</p>
        )}
      </section>
      <section class="card stack tight">
        <h2>Examples</h2>
        <div class="list examples">
          {[...examples, ...(hasNightOwl ? [attack] : [])].map((example) => (
            <button key={example.about} onClick={() => askTheOdds(example.code, example.sweep)}>
              {example.about}
              <code>{example.code}</code>
            </button>
          ))}
        </div>
      </section>
    </div>
  );
}

function Answer({ finding }: { finding: Finding }): VNode {
  const { trials, tails } = finding;
  if (!finding.chart) {
    // The button stands for the fix, which is a command to type.
    const blocks = finding.output.map((block) =>
      block.fault && finding.estimate ? { ...block, fault: { ...block.fault, fix: "" } } : block,
    );
    return <Output blocks={blocks} rules={finding.rules} />;
  }
  const tail = tails.find(({ name }) => words(name) === mode.value);
  const chart = tail?.chart ?? finding.chart;
  const warnings = finding.output.filter((block) => block.fault);
  const figures = (tail ?? finding).output.filter((block) => !block.fault);
  return (
    <>
      <div class="row answer">
        <span class={trials > 0 ? "badge warn" : "badge"}>
          {trials > 0 ? `Estimate, from ${trials} trials` : "Exact"}
        </span>
        <h2 class="grow">{chart.title}</h2>
        {tails.length > 0 && (
          <Choice
            label="Chance of"
            options={["Exactly", ...tails.map(({ name }) => words(name))]}
            chosen={mode.value}
            onChoose={(option) => (mode.value = option)}
          />
        )}
      </div>
      {warnings.length > 0 && <Output blocks={warnings} />}
      <ChartView chart={chart} />
      <div class="figures">
        <Output blocks={figures} rules={finding.rules} />
      </div>
      <div class="row">
        <button onClick={() => download("odds.csv", finding.spreadsheet)}>Download CSV</button>
      </div>
    </>
  );
}
