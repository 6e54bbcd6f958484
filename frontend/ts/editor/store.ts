/** The drawing being edited, what is selected in it, and the way back and forth through its changes. */

import type { PlanDocument } from "../shared/types";
import { type Drawing, drawingOf, itemAt, PARTS, type Ref } from "./drawing";

const MOST_STEPS = 200;

interface Step {
  drawing: Drawing;
  selection: Ref[];
}

export class Store {
  drawing: Drawing;
  selection: Ref[] = [];
  /** The stored drawing that this one is a change of. */
  saved: Drawing;
  version: number;
  /** The drawing without the drag that is under way. */
  settled: Drawing;
  readonly past: Step[] = [];
  readonly future: Step[] = [];
  private readonly listeners: (() => void)[] = [];

  constructor(readonly opened: PlanDocument) {
    this.drawing = this.settled = this.saved = drawingOf(opened.plan);
    this.version = opened.version;
  }

  get changes(): Partial<Drawing> {
    const changed = PARTS.filter((part) => this.settled[part] !== this.saved[part]);
    return Object.fromEntries(changed.map((part) => [part, this.settled[part]]));
  }

  get unsaved(): boolean {
    return Object.keys(this.changes).length > 0;
  }

  get hasCalibration(): boolean {
    return this.opened.plan.cameras.some((camera) => camera.calibration);
  }

  onChange(listener: () => void): void {
    this.listeners.push(listener);
    listener();
  }

  select(selection: Ref[]): void {
    this.show({ drawing: this.settled, selection });
  }

  /** Shows a drag under way, which is no step to undo until it is committed. */
  preview(drawing: Drawing): void {
    this.drawing = drawing;
    this.tell();
  }

  commit(drawing: Drawing, selection = this.selection): void {
    if (drawing !== this.settled) {
      this.past.push({ drawing: this.settled, selection: this.selection });
      this.past.splice(0, this.past.length - MOST_STEPS);
      this.future.length = 0;
    }
    this.show({ drawing, selection });
  }

  undo(): void {
    this.travel(this.past, this.future);
  }

  redo(): void {
    this.travel(this.future, this.past);
  }

  /** The server has stored the drawing as it stands. */
  markSaved(version: number): void {
    this.saved = this.settled;
    this.version = version;
    this.tell();
  }

  /** Starts afresh from a stored drawing. Undoing past this point would silently take back other people's changes. */
  restart(saved: Drawing, version: number): void {
    this.saved = saved;
    this.version = version;
    this.past.length = this.future.length = 0;
    this.show({ drawing: saved, selection: [] });
  }

  private travel(from: Step[], to: Step[]): void {
    const step = from.pop();
    if (!step) return;
    to.push({ drawing: this.settled, selection: this.selection });
    this.show(step);
  }

  private show({ drawing, selection }: Step): void {
    this.drawing = this.settled = drawing;
    this.selection = selection.filter((ref) => itemAt(drawing, ref));
    this.tell();
  }

  private tell(): void {
    for (const listener of this.listeners) listener();
  }
}
