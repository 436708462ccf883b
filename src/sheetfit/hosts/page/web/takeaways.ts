/** Handing files and cells to the user. */

export function download(file: File): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(file);
  link.download = file.name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** A spreadsheet takes either form, and a slide or an email takes the table. */
export function copyTable(rows: string[][]): Promise<void> {
  const table = document.createElement("table");
  for (const cells of rows) {
    const row = table.insertRow();
    for (const cell of cells) row.insertCell().textContent = cell;
  }
  const forms = {
    "text/plain": rows.map((cells) => cells.join("\t")).join("\n"),
    "text/html": table.outerHTML,
  };
  return navigator.clipboard.write([new ClipboardItem(forms)]);
}
