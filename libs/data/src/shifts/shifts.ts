import { SEVERITIES, seededRandom, shiftName, type FloatArray } from '@credence/contracts';

import { encode, type Preprocessing } from '../preprocessing.ts';
import type { Samples } from '../samples.ts';
import { IMAGE_SHIFTS, shiftImages } from './images.ts';
import { tableShifts } from './tables.ts';

/** Damaged copies of familiar rows, which stand in for OOD data. Every model gets the same damage. */
export function* shiftedCopies(
  preprocessing: Preprocessing,
  { inputs, cells }: Pick<Samples, 'inputs' | 'cells'>,
): Generator<{ name: string; inputs: FloatArray }> {
  if (preprocessing.image) {
    for (const [kind, shift] of Object.entries(IMAGE_SHIFTS))
      for (const severity of SEVERITIES)
        yield {
          name: shiftName(kind, severity),
          inputs: shiftImages(inputs, shift, severity, seededRandom(0)),
        };
    return;
  }
  for (const [kind, shift] of Object.entries(tableShifts(preprocessing.features, cells)))
    for (const severity of SEVERITIES)
      yield {
        name: shiftName(kind, severity),
        inputs: encode(preprocessing, shift(severity, seededRandom(0))),
      };
}
