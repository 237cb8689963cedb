import type { VersionPageQuery, VersionResultsQuery } from '@credence/client';

export type Version = VersionPageQuery['version'];
export type Measured = VersionResultsQuery['comparison']['baseline'];
export type Example = Measured['evaluation']['examples'][number];
export type Thresholds = Measured['evaluation']['thresholds'];

/** Any table can be explained, but an image only by a method that has a way. */
export const canExplain = ({ manifest, trainedOn }: Version): boolean =>
  !trainedOn?.profile.images ||
  manifest.explanations.length > 0 ||
  manifest.task === 'super_resolution';
