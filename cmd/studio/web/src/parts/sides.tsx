// Picks who fights, for Balance and Play. The choice is the text that the command line would take.
import type { VNode } from "preact";
import type { Overview } from "../protocol";
import { layer, remembered } from "../workspace";

/** The rules that a fight was last picked under, and on the next line that fight. */
const picked = remembered("fight", "");

export function fightOf(overview?: Overview): string {
  const [rules, fight = ""] = picked.value.split("\n");
  return rules === layer.value ? fight : (overview?.scenes[0]?.name ?? "");
}

function pick(fight: string): void {
  picked.value = `${layer.value}\n${fight}`;
}

/** Reports whether a text is a scene's name, or has something on each side of a vs. */
export function isFight(fight: string, overview?: Overview): boolean {
  const typed = fight.trim().toLowerCase();
  const isScene = overview?.scenes.some(({ name, word }) => [name.toLowerCase(), word.toLowerCase()].includes(typed));
  return overview !== undefined && (isScene === true || /\S\s+(vs\.?|versus)\s+\S/.test(typed));
}

export function SidePicker({ overview }: { overview?: Overview }): VNode {
  const fight = fightOf(overview);
  const scene = overview?.scenes.find(({ name }) => name === fight);
  const add = (side: number, select: HTMLSelectElement): void => {
    const written = scene ? [] : fight.split(/(?:^|\s)vs(?:\s|$)/);
    const sides = [0, 1, ...written.keys()]
      .slice(0, Math.max(2, written.length))
      .map((_, i) => written[i]?.trim() ?? "");
    sides[side] = [sides[side], select.value].filter(Boolean).join(", ");
    select.value = "";
    pick(sides.join(" vs "));
  };
  const nouns = [...new Set(overview?.units.map((unit) => unit.noun))];
  return (
    <div class="stack">
      <label class="field code">
        Who fights
        <input
          value={fight}
          placeholder="A, B vs C"
          spellcheck={false}
          onInput={(event) => pick(event.currentTarget.value)}
        />
      </label>
      <p class="hint">
        {scene ? (
          scene.about
        ) : (
          <>
            Pick a scene, or write two sides like <code>Ace, Brick vs Thugs(size = 5)</code>.
          </>
        )}
      </p>
      <div class="row">
        {overview?.scenes.map(({ name }) => (
          <button key={name} type="button" class="chip" aria-pressed={name === fight} onClick={() => pick(name)}>
            {name}
          </button>
        ))}
      </div>
      <div class="row even">
        {["Add to one side", "Add to the other"].map((label, side) => (
          <select key={label} aria-label={label} onChange={(event) => add(side, event.currentTarget)}>
            <option value="">{label}…</option>
            {nouns.map((noun) => (
              <optgroup key={noun} label={noun}>
                {overview?.units
                  .filter((unit) => unit.noun === noun)
                  .map((unit) => (
                    <option key={unit.name} value={unit.word}>
                      {unit.name}
                    </option>
                  ))}
              </optgroup>
            ))}
          </select>
        ))}
      </div>
    </div>
  );
}
