// Starts a game to play by hand.
import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { anySeed } from "../commands";
import { ask } from "../engine";
import { replacing, startGame, step } from "../game";
import { useQuery } from "../hooks";
import { project } from "../workspace";
import { Checkbox, JobStatus, onSubmit, TextField, type ViewProps } from "./controls";
import { PrintDialog } from "./print";
import { fightOf, isFight, SidePicker } from "./sides";

/** A name such as Cloak and Dagger must not be taken for two. */
function asOneWord(name: string): string {
  return / (and|as) /.test(name) ? name.replaceAll(" ", "") : name;
}

export function Setup({ overview, onStarted }: ViewProps & { onStarted: () => void }): VNode {
  const leftToRules = useSignal<string[]>([]);
  const seed = useSignal("");
  const hasRealDice = useSignal(false);
  const isPrinting = useSignal(false);
  const scene = fightOf(overview).trim();
  const opening = useQuery((options) => ask("opening", { ...project.value, scene }, options), [project.value, scene]);
  const units = opening.value?.units.filter((unit) => !unit.bystander).map((unit) => unit.name) ?? [];
  const played = units.filter((name) => !leftToRules.value.includes(name));
  const toggle = (name: string): void => {
    const others = leftToRules.value.filter((other) => other !== name);
    leftToRules.value = played.includes(name) ? [...others, name] : others;
  };
  const start = async (inputs: string[]): Promise<void> => {
    const dice = hasRealDice.value ? [":dice ask"] : [];
    await replacing(() => startGame([...dice, ...inputs], seed.value.trim() || anySeed()));
    if (!step.error.value) onStarted();
  };
  const startFight = (): Promise<void> => {
    if (played.length === units.length) return start([`:play ${scene} as all`]);
    return start([played.length > 0 ? `:play ${scene} as ${played.map(asOneWord).join(" and ")}` : `:fight ${scene}`]);
  };
  return (
    <>
      <form class="stack" onSubmit={onSubmit(startFight)}>
        <SidePicker overview={overview} />
        {units.length > 0 && (
          <div class="field" role="group" aria-label="Whom you play">
            Whom you play. The rules play the rest.
            <div class="row">
              {units.map((name) => (
                <label key={name} class="check">
                  <input type="checkbox" checked={played.includes(name)} onChange={() => toggle(name)} />
                  {name}
                </label>
              ))}
            </div>
          </div>
        )}
        <div class="row even end">
          <TextField label="Seed" text={seed} hint="any" />
          <Checkbox label="We roll real dice" isOn={hasRealDice} />
        </div>
        <button class="primary" disabled={!isFight(scene, overview) || opening.isStale}>
          Start the fight
        </button>
        <JobStatus job={step} />
      </form>
      <div class="row">
        <button disabled={units.length === 0} onClick={() => (isPrinting.value = true)}>
          Print a handout
        </button>
        <button disabled={!overview} onClick={() => void start([])}>
          Start with no fight
        </button>
      </div>
      {isPrinting.value && <Handout scene={scene} onClose={() => (isPrinting.value = false)} />}
    </>
  );
}

function Handout({ scene, onClose }: { scene: string; onClose: () => void }): VNode {
  const page = useQuery((options) => ask("handout", { ...project.value, scene }, options), [scene]);
  return <PrintDialog name={scene} page={page.value} error={page.error} onClose={onClose} />;
}
