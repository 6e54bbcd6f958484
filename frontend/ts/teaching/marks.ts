/** A clip's marks: they never overlap, each change can be undone, and each is saved at once. */

import { ApiError, api, errorText } from "../shared/api";
import { clamp } from "../shared/geometry";

export interface Mark {
  start: number;
  end: number;
  action: string;
}

const SHORTEST_S = 0.1;
const RETRY_MS = 3000;

const rounded = (seconds: number): number => Math.round(100 * seconds) / 100;
const isLongEnough = ({ start, end }: Mark): boolean => rounded(end - start) >= SHORTEST_S;

/** The mark laid over the others, which give way to it. */
function laidOver(marks: Mark[], mark: Mark): Mark[] {
  const rests = marks.flatMap((other) =>
    other.end <= mark.start || other.start >= mark.end
      ? [other]
      : [
          { ...other, end: mark.start },
          { ...other, start: mark.end },
        ],
  );
  return [...rests.filter(isLongEnough), mark].sort((a, b) => a.start - b.start);
}

export class Marks {
  chosen: Mark | null = null;
  /** Why the newest marks are not saved. */
  problem = "";
  private readonly before: Mark[][] = [];
  private saved: Mark[];
  private saving: Promise<void> | null = null;

  constructor(
    private readonly url: string,
    readonly seconds: number,
    public all: Mark[],
    private revision: number,
    private readonly changed: () => void,
  ) {
    this.saved = all;
  }

  get unsaved(): boolean {
    return this.saved !== this.all;
  }

  get canUndo(): boolean {
    return this.before.length > 0;
  }

  choose(mark: Mark | null): void {
    this.chosen = mark;
    this.changed();
  }

  /** Adds a mark, in place of another if one is given. One that is too short changes nothing. */
  put({ action, start, end }: Mark, instead?: Mark | null): void {
    const [from, to] = [start, end].map((time) => rounded(clamp(time, 0, this.seconds)));
    const mark = { action, start: from, end: to };
    if (!isLongEnough(mark)) return void this.changed();
    this.before.push(this.all);
    this.set(laidOver(this.without(instead), mark), mark);
  }

  remove(): void {
    if (!this.chosen) return;
    this.before.push(this.all);
    this.set(this.without(this.chosen), null);
  }

  undo(): void {
    const earlier = this.before.pop();
    if (earlier) this.set(earlier, null);
  }

  /** Resolves when all is saved, or cannot be. */
  save(): Promise<void> {
    this.saving ??= this.send().finally(() => {
      this.saving = null;
      this.changed();
    });
    return this.saving;
  }

  private without(mark?: Mark | null): Mark[] {
    return this.all.filter((each) => each !== mark);
  }

  private set(marks: Mark[], chosen: Mark | null): void {
    this.all = marks;
    this.choose(chosen);
    void this.save();
  }

  private async send(): Promise<void> {
    try {
      while (this.unsaved) {
        const body = { marks: this.all, revision: this.revision };
        this.revision = (await api<{ revision: number }>(this.url, { method: "PATCH", body })).revision;
        this.saved = body.marks;
      }
      this.problem = "";
    } catch (error) {
      this.problem = errorText(error);
      if (error instanceof ApiError && (error.status === 0 || error.status >= 500))
        setTimeout(() => this.save(), RETRY_MS);
    }
  }
}
