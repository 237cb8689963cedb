import { DatasetRowsDocument, type Client } from '@credence/client';

export type Cells = Record<string, string | null>;

/** What a model read in some rows of a dataset, by their ids. Of an image, that is its path. */
export async function cellsOf(
  client: Client,
  project: string,
  dataset: { reference: string } | null,
  ids: string[],
): Promise<Map<string, Cells>> {
  if (!dataset || ids.length === 0) return new Map();
  const { version } = await client.request(DatasetRowsDocument, {
    project,
    reference: dataset.reference,
    ids: [...new Set(ids)],
  });
  const { columns } = version.profile;
  const features = [...columns.keys()].filter((i) => columns[i]!.role === 'feature');
  const shown = features.length > 0 ? features : [0];
  return new Map(
    version.rows.map(({ id, cells }) => [
      id,
      Object.fromEntries(shown.map((i) => [columns[i]!.name, cells[i] ?? null])),
    ]),
  );
}
