import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { ask } from "../engine";
import { resumeGame } from "../game";
import { useQuery } from "../hooks";
import type { Field, Position, Status, UnitStatus } from "../protocol";
import { Dialog, Fault, words } from "./controls";
import { Output } from "./output";
import { Why } from "./why";

export function Standing({ status, now }: { status: Status; now: Position }): VNode {
  const sides = [...new Set(status.units.map((unit) => unit.side))];
  const current = status.over || !(now.turn || now.question) ? -1 : status.taken - 1;
  const takesTurns = (name: string): boolean =>
    !status.units.some((unit) => unit.name === name && (unit.out || unit.away || unit.bystander));
  return (
    <>
      <h2>{status.round > 0 ? `Round ${status.round}` : "Before the first round"}</h2>
      {!status.over && status.order.length > 0 && (
        <ol class="order" aria-label="Order of turns">
          {status.order.map(
            (name, i) =>
              (i === current || takesTurns(name)) && (
                <li key={i} aria-current={i === current}>
                  {name}
                </li>
              ),
          )}
        </ol>
      )}
      <Fields fields={status.values} />
      {sides.map((side) => {
        const terms = now.terms.find((terms) => terms.side === side)?.text;
        return (
          <div key={side} class="side-units">
            <h3>{side}</h3>
            {terms && <p class="hint">{terms}</p>}
            {status.units
              .filter((unit) => unit.side === side)
              .map((unit) => (
                <Unit key={unit.name} unit={unit} isUp={unit.name === status.order[current]} />
              ))}
          </div>
        );
      })}
    </>
  );
}

function UnitDialog({ name, onClose }: { name: string; onClose: () => void }): VNode {
  const sheet = useQuery((options) => resumeGame().then(() => ask("unit", { name }, options)), [name]);
  return (
    <Dialog title={`${name}, as things stand`} isWide onClose={onClose}>
      <Fault text={sheet.error} />
      {sheet.value && (
        <div class="halves">
          <Output blocks={sheet.value.output} />
          <div class="stack">
            <h3>Where the figures come from</h3>
            <Why trace={sheet.value.why} />
          </div>
        </div>
      )}
    </Dialog>
  );
}

function Unit({ unit, isUp }: { unit: UnitStatus; isUp: boolean }): VNode {
  const isOpen = useSignal(false);
  const card = useRef<HTMLElement>(null);
  useEffect(() => {
    // On a phone the whole page would scroll, away from the moves.
    const panel = card.current?.closest("section");
    if (isUp && panel && panel.scrollHeight > panel.clientHeight) card.current?.scrollIntoView({ block: "nearest" });
  }, [isUp]);
  const absence = unit.waiting ? "yet to arrive" : unit.away && "away";
  const marks = [unit.out && "out", absence, ...unit.applied].filter(Boolean);
  return (
    <article ref={card} class={unit.out || unit.away ? "unit gone" : "unit"} aria-label={unit.name} aria-current={isUp}>
      <div class="row">
        <button class="link" title="Show the sheet" onClick={() => (isOpen.value = true)}>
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
      {isOpen.value && <UnitDialog name={unit.name} onClose={() => (isOpen.value = false)} />}
    </article>
  );
}

function Fields({ fields }: { fields: Field[] }): VNode | null {
  const text = fields.map(({ name, value }) => `${words(name)}: ${value}`).join(" · ");
  return text ? <p class="hint">{text}</p> : null;
}
