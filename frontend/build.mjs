// Bundles each ts/pages/NAME.ts to static/dist/NAME.js, and all of styles/ to static/dist/app.css.
// Page names given as arguments limit the build to those pages.
import { mkdir, readdir, rename, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { build } from "esbuild";

const root = import.meta.dirname;
const outdir = join(root, "static", "dist");
const common = { bundle: true, minify: true, write: false, outdir, logLevel: "warning", target: "es2022" };

/** Writes by renaming, so that a running server never serves half a file. */
async function save(path, contents) {
  await mkdir(dirname(path), { recursive: true });
  const draft = `${path}.${crypto.randomUUID()}`;
  await writeFile(draft, contents);
  await rename(draft, path);
}

/** Returns the files made. A failure fails the command but leaves the other bundles to finish. */
async function bundle(options) {
  try {
    return (await build({ ...common, ...options })).outputFiles;
  } catch (error) {
    if (!error.errors) throw error;
    process.exitCode = 1;
    return [];
  }
}

async function sources(folder, extension) {
  const names = (await readdir(join(root, folder))).filter((name) => name.endsWith(extension));
  return names.sort().map((name) => join(root, folder, name));
}

async function buildPage(entry) {
  const files = await bundle({ entryPoints: [entry], format: "esm", splitting: true, chunkNames: "[name]-[hash]" });
  for (const file of files) await save(file.path, file.contents);
}

async function buildStyles() {
  const entries = await sources("styles", ".css");
  const bundles = await Promise.all(
    entries.map((entry) => bundle({ entryPoints: [entry], loader: { ".woff2": "file", ".svg": "dataurl" } })),
  );
  const sheets = [];
  for (const file of bundles.flat()) {
    if (file.path.endsWith(".css")) sheets.push(file.text);
    else await save(file.path, file.contents);
  }
  await save(join(outdir, "app.css"), sheets.join(""));
}

const wanted = process.argv.slice(2);
const pages = (await sources("ts/pages", ".ts")).filter(
  (page) => !wanted.length || wanted.includes(basename(page, ".ts")),
);
await Promise.all([buildStyles(), ...pages.map(buildPage)]);
