/** At build time: the first line of input gives the language, and each later one is a request. */

import { createInterface } from "node:readline";
import { parseHTML } from "linkedom";
import type { Context } from "../render/dom";

const { document } = parseHTML("<!doctype html><html><body></body></html>");
console.log = console.error; // Standard output is for answers.

/** linkedom writes an attribute's ampersands out as they are. */
function serialise(root: Element): string {
  for (const element of [root, ...root.querySelectorAll("*")]) {
    for (const { name, value } of [...element.attributes]) {
      if (value.includes("&")) element.setAttribute(name, value.replaceAll("&", "&amp;"));
    }
  }
  return root.outerHTML;
}

async function main(): Promise<void> {
  let context: Context | undefined;
  for await (const line of createInterface({ input: process.stdin })) {
    const request = JSON.parse(line);
    let answer: object = {};
    try {
      if (context) {
        const module = await import(`../prerender/${request.name}.ts`);
        const made = module.default(context, request.data);
        answer = { value: made?.nodeType ? serialise(made) : made };
      } else context = { document, ...request };
    } catch (error) {
      answer = { error: (error as Error).message };
    }
    process.stdout.write(`${JSON.stringify(answer)}\n`);
  }
}

void main();
