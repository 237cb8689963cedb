import type { Example } from '@credence/contracts';

export const MOST_OOD_SETS = 3;

/** Each task fills in what it has to show. */
export const BLANK_EXAMPLE: Omit<Example, 'title' | 'id' | 'ood' | 'verdict'> = {
  label: null,
  prediction: null,
  probability: null,
  interval: null,
  conformalSet: null,
  explanation: null,
  columns: [],
  picture: null,
  heatMap: null,
  reconstructions: [],
  maps: [],
};
