import {
  DatasetChoicesDocument,
  GlossaryDocument,
  VersionChoicesDocument,
  type DatasetChoicesQuery,
  type GlossaryQuery,
  type VersionChoicesQuery,
} from '@credence/client';

import { useAddress } from '../shell/address.ts';
import { FIXED, useQuery, type Query } from '../shell/api.ts';

// What forms and pickers offer. Each is empty until it has loaded.

export type DatasetChoice =
  DatasetChoicesQuery['datasets']['nodes'][number]['versions']['nodes'][number];
export type MetricDefinition = GlossaryQuery['glossary']['metrics'][number];

/** For a page that must tell having none from not knowing yet. */
export function useDatasetQuery(): Query<DatasetChoice[]> {
  const { data, error } = useQuery(DatasetChoicesDocument, { project: useAddress().project });
  return { data: data?.datasets.nodes.flatMap(({ versions }) => versions.nodes), error };
}

export const useDatasets = (): DatasetChoice[] => useDatasetQuery().data ?? [];

/** The newest 500. */
export const useVersions = (): VersionChoicesQuery['modelVersions']['nodes'] =>
  useQuery(VersionChoicesDocument, { project: useAddress().project }).data?.modelVersions.nodes ??
  [];

export const useGlossary = (): GlossaryQuery['glossary'] =>
  useQuery(GlossaryDocument, {}, FIXED).data?.glossary ?? {
    metrics: [],
    actions: [],
    importOptions: {},
  };
