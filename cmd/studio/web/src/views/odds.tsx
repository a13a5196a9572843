import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { run, sweepFlags } from "../commands";
import { Job, useQuery } from "../hooks";
import { ChartView } from "../parts/chart";
import { Choice, Fault, JobStatus, Running, TextField, type ViewProps } from "../parts/controls";
import { Output } from "../parts/output";
import type { Chart, Outcome, Point } from "../protocol";
import { download } from "../share";
import { has, project, remembered } from "../workspace";

const code = remembered("odds", "3d6 vs 2d10 vs 4d6kh3");
const sweep = remembered("odds sweep", "");
const mode = remembered("odds mode", "Exactly");
const estimate = new Job<Outcome>();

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
  useLayoutEffect(() => estimate.clear(), inputs);
  const outcome = estimate.result.value ?? exact.value;
  const estimateCommand = exact.isStale || estimate.result.value ? "" : exact.value?.estimate;
  const hasNightOwl = has("night-owl.cowl") && overview?.units.some((unit) => unit.word === "NightOwl");
  return (
    <div class="page split">
      <section class="card stack">
        <h1>Ask the odds</h1>
        <TextField label="Roll or question" text={code} hint="3d6 + 2" class="code large" />
        <p class="hint">
          Put <code>vs</code> between rolls to compare them. Anything in the rules works too.
        </p>
        <TextField label="For each (optional)" text={sweep} hint="bonus = 0..5" class="code" />
        <h3>Examples</h3>
        <div class="list examples">
          {[...examples, ...(hasNightOwl ? [attack] : [])].map((example) => (
            <button
              key={example.about}
              onClick={() => {
                code.value = example.code;
                sweep.value = example.sweep;
              }}
            >
              {example.about}
              <code>{example.code}</code>
            </button>
          ))}
        </div>
      </section>
      <section class="card stack" aria-label="Odds" aria-busy={exact.isStale}>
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
        {outcome ? (
          <Answer outcome={outcome} />
        ) : (
          <p class="empty">{exact.isStale ? "Working it out…" : "Type a roll, such as 3d6."}</p>
        )}
      </section>
    </div>
  );
}

function Answer({ outcome }: { outcome: Outcome }): VNode {
  const { chart, trials } = outcome;
  if (!chart) return <Output blocks={outcome.output} />;
  const isOfNumbers = chart.xLabel === "value" && chart.title.startsWith("Odds of") && chart.names.length === 0;
  return (
    <>
      <div class="row answer">
        <span class={trials > 0 ? "badge warn" : "badge"}>
          {trials > 0 ? `Estimate, from ${trials} trials` : "Exact"}
        </span>
        <h2 class="grow">{chart.title}</h2>
        {isOfNumbers && (
          <Choice
            label="Chance of"
            options={["Exactly", "At least", "At most"]}
            chosen={mode.value}
            onChoose={(option) => (mode.value = option)}
          />
        )}
        <button onClick={() => download("odds.csv", outcome.spreadsheet)}>Download CSV</button>
      </div>
      <ChartView chart={isOfNumbers && mode.value !== "Exactly" ? cumulative(chart, mode.value) : chart} />
      {(chart.heatMaps.length === 0 || trials > 0) && <Output blocks={outcome.output} />}
    </>
  );
}

/** Turns the chance of each number into the chance of at least, or at most, that. */
function cumulative(chart: Chart, kind: string): Chart {
  const summed = (points: Point[]): Point[] => {
    let total = 0;
    return points.map(({ x, y }) => {
      total += y.value;
      return { x, y: { value: total, low: null, high: null } };
    });
  };
  const series = chart.series.map(({ name, points }) => ({
    name,
    points: kind === "At most" ? summed(points) : summed(points.toReversed()).reverse(),
  }));
  return { ...chart, series, yLabel: `chance of ${kind.toLowerCase()} that` };
}
