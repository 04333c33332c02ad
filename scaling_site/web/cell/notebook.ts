/**
 * A page's cells. They run in a worker of their own, which Stop ends, and a demo that a cell
 * defines runs in yet another, so that nothing a cell does can reach a demo.
 */

import { DemoGroup } from "../demo/group";
import type { LiveDemo } from "../demo/live";
import { Engine, LoadError, type Package, type Step, StoppedError } from "../engine/engine";
import { literal } from "../page/address";
import { type Action, Cell, sourceOf } from "./cell";
import type { Result } from "./markup";
import { realign } from "./storage";

/** The call that runs `source` as `cell`. A demo's own cell shares no names with the others. */
function step({ slot }: Cell, source: string): Step {
  const place = typeof slot === "number" ? { number: slot + 1, scope: "page" } : {};
  const extras = (["numpy", "charset_normalizer"] as const).filter((name) => source.includes(name));
  const packages: Package[] = ["scaling_py", ...extras];
  if (extras.length > 0) packages.push("stdlib");
  return ["scaling_py.runtime.cells:run", { source, ...place }, { packages }];
}

export class Notebook {
  /** The demos that the author's cells define. */
  readonly authored: DemoGroup;

  private readonly cells: Cell[];
  private readonly engine = new Engine();
  /** The code with which each cell last ran in the present interpreter, in order. */
  private readonly ran = new Map<Cell, string>();
  /** Code that had to be stopped. For the sake of a later cell, the author's runs instead. */
  private readonly stopped = new Set<string>();
  private readonly edited = new Map<Cell, Engine>();
  private readonly queued = new Set<Cell>();
  private queue = Promise.resolve();

  constructor(elements: HTMLElement[]) {
    realign(elements.map(sourceOf));
    this.cells = elements.map((element, slot) => new Cell(element, slot, this.act));
    const defining = this.cells.filter(({ element }) => element.querySelector("[data-demo]"));
    const dependent = defining.findLast(({ element }) => !element.hasAttribute("data-standalone"));
    const needed = this.cells.filter(
      (cell) => defining.includes(cell) || (dependent && cell.slot < dependent.slot),
    );
    this.authored = new DemoGroup(new Engine(needed.map((cell) => step(cell, cell.original))));
    for (const cell of this.cells) cell.output.mount(this.authored);
  }

  /** Keep a demo's "Show the Python" cell at the demo's values. */
  explain(demo: LiveDemo, details: HTMLDetailsElement, element: HTMLElement): void {
    const cell = new Cell(element, demo.spec.key, this.act);
    const follow = (): void => {
      if (!details.open) return;
      let code = cell.original;
      for (const [name, value] of Object.entries(demo.values)) {
        const text = typeof value === "string" ? JSON.stringify(value) : literal(value);
        const same = (old: string): boolean => old === text || Number(old) === value;
        code = code.replace(new RegExp(`^${name} = (.*)$`, "m"), (line, old: string) =>
          same(old) ? line : `${name} = ${text}`,
        );
      }
      if (cell.rewrite(code)) this.showOriginal(cell);
    };
    demo.onValues = follow;
    details.addEventListener("toggle", follow);
  }

  private showOriginal(cell: Cell): void {
    if (cell.asBuilt) cell.output.restore(this.authored);
    else cell.output.clear();
    cell.say(cell.asBuilt ? undefined : "cell.not_run");
  }

  private readonly act = (action: Action, cell: Cell): void => {
    if (action === "run") this.enqueue(cell);
    if (action === "stop" && this.queued.size > 0) this.stop();
    if (action === "reset") {
      // A fresh interpreter is the only way to undo all that the cell did.
      if (this.ran.has(cell) || this.queued.has(cell)) this.stop();
      this.edited.get(cell)?.stop();
      cell.revert();
      this.showOriginal(cell);
      if (this.authored.engine.alive) void this.authored.warmUp();
    }
  };

  private stop(): void {
    for (const cell of this.queued) {
      cell.running = false;
      cell.say("cell.stopped");
    }
    this.queued.clear();
    this.engine.stop();
  }

  private enqueue(cell: Cell): void {
    if (this.queued.has(cell)) return;
    this.queued.add(cell);
    cell.running = true;
    cell.say(this.engine.alive ? "cell.running" : "runtime.loading");
    this.queue = this.queue.then(async () => {
      if (!this.queued.has(cell)) return;
      try {
        await this.runWithEarlier(cell);
        cell.say("cell.done");
      } catch (error) {
        if (error instanceof StoppedError) return;
        this.engine.stop();
        cell.say(error instanceof LoadError ? "cell.load_failed" : "cell.crashed");
      }
      this.queued.delete(cell);
      cell.running = false;
    });
  }

  private async runWithEarlier(cell: Cell): Promise<void> {
    if (!this.engine.alive) this.ran.clear();
    await this.engine.start();
    cell.say("cell.running");
    for (const earlier of this.cells.slice(0, Math.max(0, this.cells.indexOf(cell)))) {
      const code = this.stopped.has(earlier.code) ? earlier.original : earlier.code;
      if (this.ran.get(earlier) === code) continue;
      const result = await this.execute(earlier, code);
      if (code === earlier.code && (!earlier.asBuilt || result.error)) this.show(earlier, result);
    }
    this.show(cell, await this.execute(cell, cell.code));
  }

  private async execute(cell: Cell, code: string): Promise<Result> {
    const [target, args, options] = step(cell, code);
    // Asking for the standard library half-way would run the reader's code twice.
    const packages = ["stdlib" as const, ...(options?.packages ?? [])];
    this.stopped.add(code);
    const result = (await this.engine.call(target, args, { packages }).catch((error) => {
      if (error instanceof LoadError) this.stopped.delete(code);
      throw error;
    })) as Result;
    this.stopped.delete(code);
    this.ran.delete(cell);
    this.ran.set(cell, code);
    return result;
  }

  private show(cell: Cell, result: Result): void {
    this.edited.get(cell)?.stop();
    const history = [...this.ran].filter(([one]) => one === cell || one.slot < cell.slot);
    const group = new DemoGroup(new Engine(history.map(([one, code]) => step(one, code))));
    this.edited.set(cell, group.engine);
    cell.output.show(result, group);
    void group.warmUp();
  }
}
