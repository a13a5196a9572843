import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { download } from "../share";
import { Dialog, Fault } from "./controls";

interface Props {
  name: string;
  /** As HTML, once it is ready. */
  page?: string;
  error?: string;
  onClose: () => void;
}

export function PrintDialog({ name, page, error = "", onClose }: Props): VNode {
  const frame = useRef<HTMLIFrameElement>(null);
  return (
    <Dialog title={`${name}, to print`} isWide onClose={onClose}>
      <div class="row">
        <button class="primary" disabled={!page} onClick={() => frame.current?.contentWindow?.print()}>
          Print
        </button>
        <button disabled={!page} onClick={() => download(`${name}.html`, page ?? "")}>
          Download
        </button>
      </div>
      <Fault text={error} />
      {page && <iframe ref={frame} title="Printed page" sandbox="allow-same-origin allow-modals" srcdoc={page} />}
    </Dialog>
  );
}
