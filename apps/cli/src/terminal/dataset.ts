import type { DatasetFactsFragment } from '@credence/client';
import { plural, quote, quoteAll, SPLITS } from '@credence/contracts';

import { table } from './output.ts';

const RULES = {
  random: 'at random',
  stratified: 'stratified',
  file: "from the data's own",
  group: 'by group',
  time: 'by time',
};
const MOST_FEATURES = 40;

export function datasetText({ reference, profile, heldOut }: DatasetFactsFragment): string {
  const { rows, columns, classes, splits, splitRule, images, task, warnings } = profile;
  const label = columns.find(({ role }) => role === 'label');
  const features = columns.filter(({ role }) => role === 'feature');
  const contents = images
    ? `${plural(rows, 'image')}, ${images.channels === 1 ? 'grey' : 'colour'}, stored at up to ${images.width} x ${images.height}`
    : `${plural(rows, 'row')}, ${plural(features.length, 'feature')}`;
  const listed = features
    .slice(0, MOST_FEATURES)
    .map(({ name, type, missing }) => [`  ${name}`, type, missing > 0 ? `${missing} missing` : '']);
  return [
    `${reference}: ${contents}`,
    label &&
      `Label ${quote(label.name)}: ${classes.length > 0 ? quoteAll(classes.map(({ name }) => name)) : task}`,
    task === 'super_resolution' &&
      `For super-resolution, ${images?.scale ? `with versions ${images.scale} times smaller` : 'with no small versions'}`,
    task === null && 'Unlabelled',
    `Splits, ${RULES[splitRule]}: ${SPLITS.map((split) => `${split} ${splits[split].toLocaleString('en-US')}`).join(', ')}`,
    heldOut &&
      `Held out as ${heldOut.reference}: ${plural(heldOut.profile.rows, images ? 'image' : 'row')}`,
    listed.length > 0 && table(listed),
    features.length > MOST_FEATURES && `  and ${features.length - MOST_FEATURES} more`,
    ...warnings.map((warning) => `warning: ${warning}`),
  ]
    .filter(Boolean)
    .join('\n');
}
