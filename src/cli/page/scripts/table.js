// Sorts each table by any column. Rows that have no value there go last, either way.

for (const table of document.querySelectorAll("table")) {
  const headers = [...table.rows[0].cells];
  const body = table.tBodies[0];
  for (const [column, header] of headers.entries()) {
    header.querySelector("button")?.addEventListener("click", () => {
      const direction = header.ariaSort === "ascending" ? -1 : 1;
      for (const other of headers) other.ariaSort = null;
      header.ariaSort = direction > 0 ? "ascending" : "descending";

      const isText = header.classList.contains("words");
      /** @param {HTMLTableRowElement} row */
      const key = ({ cells }) => (isText ? cells[column].textContent : cells[column].dataset.key);
      const rows = [...body.rows].sort((one, other) => {
        const [a, b] = [key(one), key(other)];
        if (!a || !b) return Number(!a) - Number(!b);
        return direction * (isText ? a.localeCompare(b, "en", { numeric: true }) : +a - +b);
      });
      body.append(...rows);
    });
  }
}
