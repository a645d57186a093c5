// Real Tint as a compiler, from the npm package `webgpu`. It needs no GPU.
//
//   node tint.mjs FILE...   prints `FILE: message` for each shader that Tint refuses, and then exits with 1
//   node tint.mjs -         the same for the files named on standard input, one to a line
//
// DEFGEN_TINT names the folder in which the package is installed; it is target/tint by default.

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

// To `defgen judge`, 127 means that the compiler could not start, and 101 that it crashed.
let failure = 127;
process.on("uncaughtException", (error) => {
  console.error(error);
  process.exit(failure);
});

const folder = process.env.DEFGEN_TINT ?? fileURLToPath(new URL("../../../target/tint", import.meta.url));
const { create } = await import(pathToFileURL(createRequire(resolve(folder, "index.js")).resolve("webgpu")));
const gpu = create(["backend=null"]);
const adapter = await gpu.requestAdapter();
const device = await adapter.requestDevice({ requiredFeatures: [...adapter.features] });
failure = 101;

async function complaint(file) {
  device.pushErrorScope("validation");
  device.createShaderModule({ code: readFileSync(file, "utf8") });
  const error = await device.popErrorScope();
  return error ? `${file}: ${error.message.split("\n")[0]}\n` : "";
}

const names = process.argv.slice(2);
const files = names[0] === "-" ? readFileSync(0, "utf8").split("\n").filter(Boolean) : names;
const complaints = (await Promise.all(files.map(complaint))).join("");
// The package keeps Node running, and frees the device when `gpu` is collected.
process.stdout.write(complaints, () => process.exit(gpu && complaints ? 1 : 0));
