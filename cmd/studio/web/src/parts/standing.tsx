import type { VNode } from "preact";
import { enter } from "../game";
import type { Field, Status, UnitStatus } from "../protocol";
import { words } from "./controls";

export function Standing({ status, turn }: { status: Status; turn: string }): VNode {
  const sides = [...new Set(status.units.map((unit) => unit.side))];
  return (
    <>
      <h2>{status.round > 0 ? `Round ${status.round}` : "Before the first round"}</h2>
      {!status.over && status.order.length > 0 && (
        <ol class="order" aria-label="Order of turns">
          {status.order.map((name, i) => (
            <li key={i} aria-current={i === status.taken - 1 && name === turn}>
              {name}
            </li>
          ))}
        </ol>
      )}
      <Fields fields={status.values} />
      {sides.map((side) => (
        <div key={side} class="stack tight">
          <h3>{side}</h3>
          {status.units
            .filter((unit) => unit.side === side)
            .map((unit) => (
              <Unit key={unit.name} unit={unit} isUp={unit.name === turn} />
            ))}
        </div>
      ))}
    </>
  );
}

function Unit({ unit, isUp }: { unit: UnitStatus; isUp: boolean }): VNode {
  const absence = unit.waiting ? "yet to arrive" : unit.away && "away";
  const marks = [unit.out && "out", absence, ...unit.applied].filter(Boolean);
  return (
    <article class={unit.out || unit.away ? "unit gone" : "unit"} aria-label={unit.name} aria-current={isUp}>
      <div class="row">
        <button class="link" title="Show the sheet" onClick={() => enter(`:sheet ${unit.name}`, "")}>
          {unit.name}
        </button>
        {marks.map((mark, i) => (
          <span key={i} class="badge warn">
            {mark}
          </span>
        ))}
      </div>
      {unit.tracks
        .filter((track) => track.full > 0 || track.left !== 0)
        .map((track) => (
          <div key={track.name} class="track">
            <span>{words(track.name)}</span>
            <progress aria-label={track.name} value={track.left} max={Math.max(track.full, 1)} />
            <span class="number">{`${track.left}/${track.full}`}</span>
          </div>
        ))}
      <Fields fields={unit.values} />
    </article>
  );
}

function Fields({ fields }: { fields: Field[] }): VNode | null {
  const text = fields.map(({ name, value }) => `${words(name)}: ${value}`).join(" · ");
  return text ? <p class="hint">{text}</p> : null;
}
