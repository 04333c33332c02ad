/** `node precompile.cjs PYODIDE_FOLDER STDLIB.zip stdlib|package|snapshot SOURCE.zip TARGET` */

import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { memoryOf, pack } from "../engine/snapshot";
// @ts-expect-error esbuild loads this as text.
import script from "./precompile.py";
// @ts-expect-error esbuild loads this as text.
import preload from "./preload.py";
// @ts-expect-error esbuild loads this as text.
import importAll from "./snapshot.py";

const [folder = "", stdLibURL, kind, source = "", target = ""] = process.argv.slice(2);
const { loadPyodide }: typeof import("pyodide") = createRequire(__filename)(folder);

async function compile(): Promise<Uint8Array> {
  const pyodide = await loadPyodide({ indexURL: folder, stdLibURL });
  pyodide.FS.writeFile("/source.zip", readFileSync(source));
  pyodide.runPython(`${preload}\n${script}\nmain("${kind}")`);
  return pyodide.FS.readFile("/target.zip");
}

/** What Pyodide's types leave out. */
interface Private {
  makeMemorySnapshot(): Uint8Array;
  _module: {
    HEAPU8: Uint8Array;
    _malloc(size: number): number;
    _free(at: number): void;
    _emscripten_stack_get_end(): number;
    stackSave(): number;
  };
}

/** Zero the unused stack and the holes in the heap, whose leftovers would have to be downloaded. */
function wipe({ _module: wasm }: Private): void {
  wasm.HEAPU8.fill(0, wasm._emscripten_stack_get_end() + 16, wasm.stackSave());
  const LARGE = 1 << 20;
  const held: number[] = [];
  const take = (size: number): number => {
    const at = wasm._malloc(size);
    wasm.HEAPU8.fill(0, at, at + size);
    held.push(at);
    return at;
  };
  const top = take(2 * LARGE);
  for (let size = LARGE; size >= 8; size = size > 256 ? Math.floor(size * 0.8) : size - 8) {
    while (take(size) < top);
    wasm._free(held.pop() as number);
  }
  for (const at of held.sort((a, b) => a - b)) wasm._free(at);
}

async function snapshot(): Promise<Uint8Array> {
  let fresh = new ArrayBuffer(0);
  const { instantiate } = WebAssembly;
  WebAssembly.instantiate = (async (bytes: BufferSource, imports?: WebAssembly.Imports) => {
    const made = await instantiate(bytes, imports);
    if (made.instance.exports.memory) fresh = memoryOf(made.instance).buffer.slice(0);
    return made;
  }) as typeof instantiate;
  const options = { indexURL: folder, stdLibURL, _makeSnapshot: true };
  const pyodide = await loadPyodide(options);
  pyodide.FS.writeFile("/source.zip", readFileSync(source));
  pyodide.runPython(`${preload}\n${importAll}\nmain()`);
  const internals = pyodide as unknown as Private;
  wipe(internals);
  const parts = pack(internals.makeMemorySnapshot(), fresh);
  return Buffer.concat(parts.map((p) => new Uint8Array(p.buffer, p.byteOffset, p.byteLength)));
}

(kind === "snapshot" ? snapshot() : compile()).then(
  (bytes) => writeFileSync(target, bytes),
  (error: Error) => {
    console.error(error.message);
    process.exitCode = 1;
  },
);
