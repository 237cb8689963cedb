import { network, type Model, type Network } from '@credence/compute';
import { manifest, type Manifest } from '@credence/contracts';
import {
  decodeSafetensors,
  encodeSafetensors,
  preprocessing,
  vector,
  type Arrays,
  type Preprocessing,
  type Reading,
} from '@credence/data';
import type { Calibration, Operation } from '@credence/metrics';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';

/** Everything that a model version needs in order to predict. */
export interface Bundle {
  manifest: Manifest;
  model: Model;
  preprocessing: Preprocessing;
  calibration: Calibration;
}

export const CONDITIONAL =
  'The model was trained elsewhere, perhaps on the calibration or test rows. Its thresholds, coverage and metrics hold only if it was not.';

export const readingOf = ({
  manifest: { label, classes },
  preprocessing: fitted,
}: Omit<Bundle, 'calibration'>): Reading => ({ preprocessing: fitted, label, classes });

export const operationOf = (
  { calibration, manifest: { errorScore, oodScore } }: Bundle,
  operatingPoint: Operation['operatingPoint'],
): Operation => ({ calibration, operatingPoint, errorScore, oodScore });

const json = (value: unknown): Uint8Array => strToU8(JSON.stringify(value, null, 2));
const safetensors = (arrays: Arrays): Uint8Array => Buffer.concat(encodeSafetensors(arrays));

/** Equal bundles give equal bytes, and so one hash. */
export function packBundle(bundle: Bundle): Uint8Array {
  const { nonconformity, adaptive, scores } = bundle.calibration;
  const files = {
    'manifest.json': json(bundle.manifest),
    'network.json': json(bundle.model.network),
    'weights.safetensors': safetensors(bundle.model.weights),
    'preprocessing.json': json(bundle.preprocessing),
    'calibration.safetensors': safetensors({
      nonconformity: vector(nonconformity),
      adaptive: vector(adaptive),
      ...Object.fromEntries(
        Object.entries(scores).map(([name, values]) => [`score_${name}`, vector(values)]),
      ),
    }),
  };
  // A zip records local time, so this date is the same in every time zone.
  return zipSync(files, { level: 0, mtime: new Date(2000, 0, 1) });
}

export function unpackBundle(bytes: Uint8Array): Bundle {
  const files = unzipSync(bytes);
  const read = (name: string): unknown => JSON.parse(strFromU8(files[name]!));
  const described = manifest.parse(read('manifest.json'));
  const layers = network.parse(read('network.json'));
  const calibration = decodeSafetensors<Float64Array>(files['calibration.safetensors']!);
  return {
    manifest: described,
    model: {
      network: described.format === 1 ? withFeatures(layers, described) : layers,
      weights: decodeSafetensors<Float32Array>(files['weights.safetensors']!),
    },
    preprocessing: preprocessing.parse(read('preprocessing.json')),
    calibration: {
      nonconformity: calibration.nonconformity!.values,
      adaptive: calibration.adaptive?.values ?? new Float64Array(),
      scores: Object.fromEntries(
        described.scores.map((name) => [name, calibration[`score_${name}`]!.values]),
      ),
    },
  };
}

/** Format 1 had no layer named `features`. It is the bottleneck, or else the last hidden layer. */
function withFeatures({ input, layers }: Network, { method, options }: Manifest): Network {
  const depth = (options.hidden as number[]).length + Number(method === 'reconstruction-net');
  return {
    input,
    layers: [...layers, { kind: 'concat', name: 'features', sources: [`hidden${depth}`] }],
  };
}
