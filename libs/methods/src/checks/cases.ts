/** A method on synthetic rows. Whatever `options` leaves out is the method's default. */
export interface Case {
  method: 'reconstruction-net' | 'softmax';
  /** A method to train on top of that one. Its steps are then the ones that count. */
  onTop?: 'cupid';
  shape: number[];
  classes: number;
  options: { architecture: 'mlp' | 'cnn' | 'resnet18'; [name: string]: unknown };
}

const TABLE = { shape: [16], classes: 2 };
const DIGITS = { shape: [28, 28, 1], classes: 10 };
const PHOTOS = { shape: [64, 64, 3], classes: 2 };

// The bottlenecks are spelled out for the peer, and beta so that the gaps do not move with its default.
export const CASES: Record<string, Case> = {
  'reconstruction-net/mlp': {
    method: 'reconstruction-net',
    ...TABLE,
    options: { architecture: 'mlp', latent: 6, beta: 1 },
  },
  'softmax/mlp': { method: 'softmax', ...TABLE, options: { architecture: 'mlp' } },
  'reconstruction-net/cnn': {
    method: 'reconstruction-net',
    ...DIGITS,
    options: { architecture: 'cnn', latent: 64, beta: 1 },
  },
  'softmax/cnn': { method: 'softmax', ...DIGITS, options: { architecture: 'cnn' } },
  'cupid/cnn': { method: 'softmax', onTop: 'cupid', ...DIGITS, options: { architecture: 'cnn' } },
  'reconstruction-net/resnet18': {
    method: 'reconstruction-net',
    ...PHOTOS,
    options: { architecture: 'resnet18', beta: 1 },
  },
  'softmax/resnet18': { method: 'softmax', ...PHOTOS, options: { architecture: 'resnet18' } },
};

/** The names of the cases that contain any of these words, or of all if there are none. */
export function chooseCases(words: string[], names = Object.keys(CASES)): string[] {
  const unknown = words.find((word) => !names.some((name) => name.includes(word)));
  if (unknown) throw new Error(`No case is like ${unknown}. There are: ${names.join(', ')}.`);
  return names.filter((name) => words.length === 0 || words.some((word) => name.includes(word)));
}
