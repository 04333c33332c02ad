/** One demo on the page: inputs go to Python one request at a time, and the newest wins. */

import { type Engine, PythonError, StoppedError } from "../engine/engine";
import { address, flushAddress, readAddress, setAddress } from "../page/address";
import { afterPaint, context } from "../page/site";
import { find, t } from "../render/dom";
import { mountView } from "../render/mount";
import type { View } from "../render/types";
import { connectField, type Field } from "./controls";
import { Status } from "./status";
import type { Spec, Update, Value, Values } from "./types";

export class LiveDemo {
  readonly spec: Spec;
  /** The last values that Python accepted. */
  values: Values;
  onValues?: () => void;

  private readonly fields = new Map<string, Field>();
  private readonly toolbar: HTMLElement;
  private readonly status: Status;
  private readonly view: ReturnType<typeof mountView>;
  private pending = new Map<string, Value>();
  private rerun = false;
  private dragging = false;
  private undrawn?: View;
  private job?: AbortController;
  private pumping?: Promise<void>;
  private notice = "";

  constructor(
    readonly element: HTMLElement,
    private readonly engine: Engine,
  ) {
    this.spec = JSON.parse(element.dataset.spec ?? "");
    this.values = this.spec.defaults;
    this.toolbar = find(element, ":scope > .sc-toolbar");
    this.status = new Status(this.toolbar);
    this.view = mountView(context, find(element, ".sc-demo-view > *"));
    const boxes = element.querySelectorAll<HTMLElement>(":scope > .sc-controls > [data-control]");
    this.spec.controls.forEach((control, index) => {
      const { name } = control;
      const box = boxes[index] as HTMLElement;
      const field = connectField(box, control, this.values[name] as Value, (...given) =>
        this.enter(name, ...given),
      );
      this.fields.set(name, field);
      box.addEventListener("change", () => {
        this.dragging = false;
        flushAddress();
      });
    });
    for (const name of ["focusin", "focusout"]) {
      // The controls would otherwise ride over the code that is being typed.
      element.addEventListener(name, ({ target }) => {
        const typing = name === "focusin" && (target as Element).closest(".cm-editor") !== null;
        element.classList.toggle("sc-editing", typing);
      });
    }
    this.connectButtons();
    engine.onProgress.add(this.showLoading);
    this.readAddress();
    this.showLoading();
  }

  private get busy(): boolean {
    return this.element.getAttribute("aria-busy") === "true";
  }

  private connectButtons(): void {
    const actions: Record<string, () => void> = {
      reset: () => this.set(this.spec.defaults),
      "copy-link": () => void this.copyLink(),
      retry: () => this.element.dispatchEvent(new Event("scaling:retry", { bubbles: true })),
      stop: () => {
        this.rerun = false;
        this.job?.abort();
      },
      run: () => {
        this.rerun = true;
        this.request();
      },
    };
    for (const button of this.toolbar.querySelectorAll<HTMLElement>("[data-action]")) {
      button.addEventListener("click", () => actions[button.dataset.action ?? ""]?.());
    }
    for (const button of this.element.querySelectorAll<HTMLElement>("[data-preset]")) {
      const preset = this.spec.presets[Number(button.dataset.preset)];
      button.addEventListener("click", () => this.set(preset?.values ?? {}));
    }
  }

  private readAddress(): void {
    for (const [name, raw] of readAddress(this.spec.key)) {
      if (this.fields.has(name)) this.pending.set(name, raw);
      else this.notice = t(context, "demo.unknown_control", { name: name.slice(0, 40) });
    }
    this.status.show(this.notice);
    if (this.pending.size > 0) {
      this.element.setAttribute("aria-busy", "true");
      afterPaint(() => void this.start());
    }
  }

  private remember(name: string, value?: Value): void {
    setAddress(this.spec.key, name, value === this.spec.defaults[name] ? undefined : value);
  }

  private enter(name: string, raw: Value, sure: boolean, dragging = false): void {
    this.pending.set(name, raw);
    this.dragging = dragging;
    this.notice = "";
    this.request();
    if (sure) {
      this.remember(name, raw);
      setTimeout(flushAddress, 0, dragging); // Once Python has been set to work.
    }
  }

  private set(values: Values): void {
    for (const [name, value] of Object.entries(values)) {
      this.fields.get(name)?.show(value, true);
      this.enter(name, value, true);
    }
  }

  private request(): void {
    this.element.setAttribute("aria-busy", "true");
    this.job?.abort();
    void this.start();
    this.showLoading();
  }

  private readonly showLoading = (): void => {
    const { progress } = this.engine;
    if (progress === undefined) return;
    this.element.dataset.state = "loading";
    if (this.busy) this.status.show(t(context, "runtime.loading"), { progress });
    else this.status.show(this.notice);
  };

  /** Go live, and work off every input. It never throws: a failure is shown in the demo. */
  start(): Promise<void> {
    this.pumping ??= this.pump();
    return this.pumping;
  }

  private async pump(): Promise<void> {
    let inputs = new Map<string, Value>();
    try {
      await this.engine.start();
      do {
        const args = { demo_id: this.spec.id, handle: this.spec.handle, values: this.values };
        const { rerun } = this;
        [inputs, this.pending, this.rerun] = [this.pending, new Map(), false];
        this.job = new AbortController();
        await this.engine.call<Update>(
          "scaling_py.runtime.host:update",
          { ...args, rerun, inputs: Object.fromEntries(inputs) },
          { signal: this.job.signal, onValue: (update) => this.receive(update, inputs) },
        );
        // A long demo that was interrupted before its first view has yet to see these.
        if (this.pending.size > 0 || this.rerun)
          this.pending = new Map([...inputs, ...this.pending]);
      } while (this.pending.size > 0 || this.rerun);
      const stopped = this.spec.long && this.job.signal.aborted;
      this.element.dataset.state = "live";
      this.status.show(stopped ? t(context, "demo.stopped") : this.notice);
    } catch (error) {
      this.fail(error, inputs);
    }
    this.pumping = undefined;
    this.element.setAttribute("aria-busy", "false");
  }

  private receive({ values, errors, view }: Update, inputs: Map<string, Value>): void {
    this.values = values;
    for (const name of inputs.keys()) {
      if (this.pending.has(name)) continue;
      this.fields.get(name)?.complain(errors[name] ?? "");
      if (!errors[name]) this.fields.get(name)?.show(values[name] as Value);
      this.remember(name, values[name]);
    }
    if (inputs.size > 0) flushAddress(this.dragging);
    inputs.clear();
    this.undrawn = view ?? this.undrawn;
    if (this.pending.size > 0 || !this.undrawn) return;
    const { progress } = this.undrawn;
    this.view.update(this.undrawn);
    this.undrawn = undefined;
    this.element.dataset.state = "live";
    if (progress != null) this.status.show(t(context, "demo.running"), { progress });
    this.onValues?.();
  }

  /** Show why there is no result. The figures stay, and so do the inputs, for a retry. */
  fail(error: unknown, inputs = new Map<string, Value>()): void {
    if (error instanceof StoppedError) return;
    const ours = error instanceof PythonError;
    this.pending = new Map([...inputs, ...this.pending]);
    this.element.dataset.state = "error";
    const message = ours
      ? t(context, "demo.failed", { message: error.message })
      : t(context, "runtime.failed");
    this.status.show(message, { retry: !ours });
  }

  private async copyLink(): Promise<void> {
    const link = Object.assign(address(), { hash: this.element.id }).href;
    let message = t(context, "demo.copied");
    try {
      await navigator.clipboard.writeText(link);
    } catch {
      message = t(context, "demo.copy_by_hand", { link });
    }
    this.status.show(message, { retry: this.element.dataset.state === "error" });
  }

  dispose(): void {
    this.engine.onProgress.delete(this.showLoading);
    this.view.dispose();
  }
}
