// Takes the installed packages that `page/editor/codemirror.js` names, and gives the folder `bundle`:
// `codemirror.js`, which starts with the licence of each package in it, and `recipe.txt`, by which `build/editor.rs` knows
// what it was made from. It is run in the folder that holds `package.json`.

import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { buildSync } from "esbuild";

const ENTRY = "src/web/page/editor/codemirror.js";
const RECIPE = ["package-lock.json", "src/web/bundle.js", ENTRY];

/** It fails for a package without a licence, which we could not pass on. @param {string} folder */
function licence(folder) {
  const { name, version } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
  return `${name} ${version}\n\n${readFileSync(`${folder}/LICENSE`, "utf8").trim()}`;
}

const { outputFiles, metafile } = buildSync({
  entryPoints: [ENTRY],
  bundle: true,
  format: "esm",
  minify: true,
  metafile: true,
  write: false,
  // The scratch folder of a build may lie below someone else's tsconfig.json.
  tsconfigRaw: {},
});
const folders = Object.keys(metafile.inputs).flatMap((file) => file.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []);
const licences = [...new Set(folders)].sort().map(licence).join("\n\n-----\n\n");

mkdirSync("bundle", { recursive: true });
writeFileSync("bundle/codemirror.js", `/*!\n${licences}\n*/\n${outputFiles[0]?.text}`);
writeFileSync("bundle/recipe.txt", Buffer.concat(RECIPE.map((file) => readFileSync(file))));
