// Runs precompile.py in the Pyodide that is in this folder, on the zips beside it.

import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const GIVEN = ["python_stdlib.zip", "libraries.zip", "kit.zip"];
const MADE = ["python_stdlib.zip", "libraries.tar", "kit.tar"];

const { loadPyodide } = await import(pathToFileURL("pyodide.mjs"));
const pyodide = await loadPyodide({ env: { PYTHONHASHSEED: "0" } });
for (const name of GIVEN) pyodide.FS.writeFile(name, readFileSync(name));
const script = readFileSync(new URL("precompile.py", import.meta.url), "utf-8");
try {
  pyodide.runPython(script);
} catch ({ message }) {
  console.error(message); // Node would print all of Pyodide's source
  process.exit(1);
}
for (const name of GIVEN) rmSync(name);
for (const name of MADE) writeFileSync(name, pyodide.FS.readFile(name));
process.exit(); // the kernel that it imported may have left a timer
