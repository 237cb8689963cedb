import type { Executor } from '@credence/compute';
import { mapUrl, pictureUrl, toEnlarge } from '@credence/data';
import { sum } from '@credence/metrics';

import type { Bundle } from '../bundle.ts';
import { createUpscaler } from '../upscaling/upscaler.ts';
import type { Speaker } from './responder.ts';

/** For super-resolution. An image's score is the mean of its map, and the error score's map explains it. */
export function imageSpeaker(executor: Executor, bundle: Bundle): Speaker {
  const { manifest, preprocessing } = bundle;
  const upscaler = createUpscaler(executor, bundle);
  return {
    explanation: manifest.errorScore,
    async say(inputs, _operation, explain) {
      const images = 'images' in inputs ? inputs.images : [];
      const scores = Object.fromEntries(
        manifest.scores.map((name) => [name, new Float64Array(images.length)]),
      );
      const [pictures, heatMaps]: [string[], string[]] = [[], []];
      for (const [row, pixels] of images.entries()) {
        const { image, scores: maps } = upscaler.run(toEnlarge(pixels, preprocessing));
        const shape = image.shape as [number, number, number];
        for (const [name, map] of Object.entries(maps)) scores[name]![row] = sum(map) / map.length;
        pictures.push(await pictureUrl(image.values, shape, { whole: true }));
        if (explain)
          heatMaps.push(await mapUrl(maps[manifest.errorScore]!, shape[0], shape[1], true));
      }
      return {
        rows: images.length,
        said: { task: 'super-resolution', pictures },
        scores,
        columns: [],
        blameOf: () => [],
        heatMaps: explain ? heatMaps : undefined,
        faults: new Map(),
      };
    },
    [Symbol.dispose]: () => upscaler[Symbol.dispose](),
  };
}
