import { asText } from '@credence/client';
import { csvFormatRows } from 'd3-dsv';

export function save(blob: Blob, name: string): void {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement('a'), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

export function saveCsv(rows: (string | number | null | undefined)[][], name: string): void {
  const cells = rows.map((row) =>
    row.map((cell) => (typeof cell === 'string' ? asText(cell) : String(cell ?? ''))),
  );
  save(new Blob([csvFormatRows(cells)], { type: 'text/csv' }), name);
}
