/** The keyboard. Single keys act only while the plan has the focus, so that they never surprise someone typing. */

import type { Point } from "../shared/types";
import { ARROWS } from "../shared/viewport";
import { duplicateSelection, removeSelection } from "./actions";
import { PARTS, refsOf } from "./drawing";
import type { Editor } from "./editor";
import { gridStep } from "./picking";
import type { Sketching } from "./sketching";

export function undo({ sketching, store }: Editor): void {
  if (sketching?.points.length) sketching.back();
  else store.undo();
}

export function listenToKeys(editor: Editor, save: () => void): void {
  const { store, canvas } = editor;
  const commands: Record<string, (event: KeyboardEvent) => void> = {
    z: (event) => (event.shiftKey ? store.redo() : undo(editor)),
    y: () => store.redo(),
    d: () => duplicateSelection(store, [1, -1]),
    a: () => editor.reveal(refsOf(store.drawing, PARTS)),
  };
  document.addEventListener("keydown", (event) => {
    if (document.querySelector("dialog[open]") || canvas.closest("[inert]")) return;
    const key = event.key?.toLowerCase();
    const typing = (event.target as Element).matches("input, select, textarea");
    if (event.ctrlKey || event.metaKey) {
      const command = key === "s" ? save : typing ? undefined : commands[key];
      if (command) event.preventDefault();
      command?.(event);
    } else if (key === "escape" && typing) {
      canvas.focus();
    }
  });
  canvas.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey) return;
    const tool = document.querySelector<HTMLElement>(
      `[data-tool][aria-keyshortcuts="${CSS.escape(event.key.toUpperCase())}"]`,
    );
    tool?.click();
    if (tool || (editor.sketching ? sketchKey(editor, editor.sketching, event) : selectKey(editor, event)))
      event.preventDefault();
  });
}

function stride(editor: Editor, event: KeyboardEvent): Point {
  const [right, down] = ARROWS[event.key];
  const step = gridStep(editor.view.scale) * (event.shiftKey ? 10 : 1);
  return [right * step, -down * step];
}

function sketchKey(editor: Editor, tool: Sketching, event: KeyboardEvent): boolean {
  const { view } = editor;
  const cursor = tool.cursor?.point ?? (view.centre.map(Math.round) as Point);
  if (event.key in ARROWS) {
    const [dx, dy] = stride(editor, event);
    const point: Point = [cursor[0] + dx, cursor[1] + dy];
    const [x, y] = view.toScreen(point);
    if (x < 0 || y < 0 || x > view.width || y > view.height) view.look(point, view.scale);
    tool.aim({ point, to: "grid", guides: [] });
  } else if (event.key === " ") tool.place(cursor);
  else if (event.key === "Enter") tool.canFinish ? tool.finish() : tool.place(cursor);
  else if (event.key === "Backspace" || event.key === "Delete") tool.back();
  else if (event.key === "Escape") editor.use(null);
  else if (/^[\d.,]$/.test(event.key)) {
    editor.prompt.startTyping();
    return false;
  } else return false;
  return true;
}

function selectKey(editor: Editor, event: KeyboardEvent): boolean {
  const { store, selecting } = editor;
  if (!store.selection.length) return false;
  if (event.key in ARROWS) selecting.nudge(stride(editor, event));
  else if (event.key === "Escape") store.select([]);
  else if (event.key === "Enter") editor.panel.focusFirstField();
  else if (event.key !== "Delete" && event.key !== "Backspace") return false;
  else if (!selecting.removeCorner()) removeSelection(store);
  return true;
}
