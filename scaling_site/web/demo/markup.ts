/** A demo's HTML: written at build time, and in the browser for a demo that a reader defines. */

import { type Context, h, t } from "../render/dom";
import { renderView } from "../render/view";
import { fieldText, scaleOf } from "./scale";
import type { Choice, DemoData, Slider, Spec } from "./types";

export function button(context: Context, action: string, label: string): HTMLElement {
  // Styling Stop by its action would have every button styled again at each input.
  const name = action === "stop" ? "sc-button sc-stop" : "sc-button";
  return h(context, "button", { type: "button", class: name, "data-action": action }, label);
}

function slider(context: Context, control: Slider, id: string, value: number): HTMLElement[] {
  const { steps, positionOf } = scaleOf(control);
  const text = fieldText(context, control, value);
  return [
    h(context, "label", { for: id }, control.label),
    h(context, "input", {
      type: "text",
      id,
      value: text,
      autocomplete: "off",
      autocapitalize: "off",
      spellcheck: "false",
      enterkeyhint: "done",
      "aria-describedby": `${id}-error`,
    }),
    h(context, "input", {
      type: "range",
      min: 0,
      max: steps,
      value: positionOf(value),
      autocomplete: "off",
      "aria-label": control.label,
      "aria-valuetext": text,
    }),
    ...(control.kind === "seed" ? [button(context, "reseed", t(context, "demo.reseed"))] : []),
  ];
}

function choice(context: Context, control: Choice, id: string, chosen: string): HTMLElement[] {
  const options = control.options.map(({ value, label }) =>
    h(context, "option", { value, selected: value === chosen }, label),
  );
  const attributes = { id, autocomplete: "off", "aria-describedby": `${id}-error` };
  return [
    h(context, "label", { for: id }, control.label),
    h(context, "select", attributes, ...options),
  ];
}

function controls(context: Context, spec: Spec): HTMLElement {
  const boxes = spec.controls.map((control, index) => {
    const id = `demo-${spec.key}-control-${index}`;
    const value = spec.defaults[control.name];
    return h(
      context,
      "div",
      { class: "sc-control", "data-control": control.name, "data-kind": control.kind },
      ...(control.kind === "choice"
        ? choice(context, control, id, String(value))
        : slider(context, control, id, Number(value))),
      h(context, "p", { class: "sc-error", id: `${id}-error`, role: "alert" }),
    );
  });
  const presets = spec.presets.map(({ label }, index) =>
    h(context, "button", { type: "button", class: "sc-button", "data-preset": index }, label),
  );
  const group = { class: "sc-presets", role: "group", "aria-label": t(context, "demo.presets") };
  return h(
    context,
    "div",
    { class: "sc-controls" },
    ...boxes,
    presets.length > 0 && h(context, "div", group, ...presets),
  );
}

export function renderDemo(context: Context, { spec, view }: DemoData): HTMLElement {
  const action = (name: string): HTMLElement => button(context, name, t(context, `demo.${name}`));
  const toolbar = h(
    context,
    "div",
    { class: "sc-toolbar" },
    ...[...(spec.long ? ["run", "stop"] : []), "reset", "copy-link"].map(action),
    h(context, "progress", { max: 1, hidden: true, "aria-label": t(context, "demo.progress") }),
    h(context, "span", { class: "sc-status", role: "status" }),
    Object.assign(action("retry"), { hidden: true }),
  );
  return h(
    context,
    "div",
    {
      class: "sc-demo",
      id: `demo-${spec.key}`,
      lang: context.lang,
      role: "group",
      "aria-label": spec.title || spec.id,
      "aria-busy": "false",
      "data-demo": spec.id,
      "data-state": "static",
      "data-spec": JSON.stringify(spec),
    },
    spec.title && h(context, "p", { class: "sc-demo-title" }, spec.title),
    controls(context, spec),
    h(context, "div", { class: "sc-demo-view" }, renderView(context, view)),
    toolbar,
    h(context, "p", { class: "sc-needs-js" }, t(context, "demo.needs_js")),
  );
}
