import { RowContentsDocument } from '@credence/client';

import { useAddress } from '../shell/address.ts';
import { FIXED, useQuery } from '../shell/api.ts';

export type Cells = [name: string, value: string | null][];

export interface Content {
  picture: string | null;
  cells: Cells;
  /** The cells of the columns that models read. */
  features: Cells;
}

/** Some rows of a dataset, by id. Undefined while they load, and empty if they cannot be had. */
export function useContents(
  dataset: string | null,
  ids: string[],
): Map<string, Content> | undefined {
  const { project } = useAddress();
  const { data, error } = useQuery(
    RowContentsDocument,
    dataset && ids.length > 0 ? { project, reference: dataset, ids } : null,
    FIXED,
  );
  if (!data) return error || !dataset ? new Map() : undefined;
  const { profile, rows, pictures } = data.version;
  return new Map(
    rows.map(({ id, cells: values }) => {
      const cells = profile.columns.map(({ name }, i): Cells[number] => [name, values[i] ?? null]);
      const features = cells.filter((_, i) => profile.columns[i]!.role === 'feature');
      return [id, { picture: pictures[ids.indexOf(id)] ?? null, cells, features }];
    }),
  );
}
