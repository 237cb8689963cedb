import {
  DatasetChoicesDocument,
  GlossaryDocument,
  VersionChoicesDocument,
  type DatasetChoicesQuery,
  type GlossaryQuery,
  type VersionChoicesQuery,
} from '@credence/client';

import { useAddress } from '../shell/address.ts';
import { FIXED, useQuery } from '../shell/api.ts';

// What forms and pickers offer. Each is empty until it has loaded.

export type DatasetChoice =
  DatasetChoicesQuery['datasets']['nodes'][number]['versions']['nodes'][number];
export type MetricDefinition = GlossaryQuery['glossary']['metrics'][number];

export const useDatasets = (): DatasetChoice[] =>
  useQuery(DatasetChoicesDocument, { project: useAddress().project }).data?.datasets.nodes.flatMap(
    ({ versions }) => versions.nodes,
  ) ?? [];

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
