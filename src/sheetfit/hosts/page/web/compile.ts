/** A step of `sheetfit page`: compiles folders of Python with the very Python that will run them. */

import { loadPyodide } from "pyodide";

// Node.js would print the whole of Pyodide's one line of source before the error.
process.on("uncaughtException", (error) => {
  console.error(error.message);
  process.exit(1);
});

const pyodide = await loadPyodide();
for (const [number, folder] of process.argv.slice(2).entries()) {
  pyodide.mountNodeFS(`/folders/${number}`, folder);
}
// SheetFit's docstrings are its help. Those of the libraries would only take room.
pyodide.runPython(`
import py_compile
from pathlib import Path

for folder in Path("/folders").iterdir():
    for path in sorted(folder.rglob("*.py")):
        name = path.relative_to(folder)
        py_compile.compile(
            path,
            path.with_suffix(".pyc"),
            name.as_posix(),
            doraise=True,
            optimize=0 if name.parts[0] == "sheetfit" else 2,
            invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH,
        )
`);
