import { InvalidArgumentError } from 'commander';

// How metrics, their limits and tags are written on a command line.

export interface Chosen {
  name: string;
  ood: string | undefined;
}

export interface Limits {
  atLeast?: number;
  atMost?: number;
}

const METRIC = String.raw`([a-z][\w.]*)(?::([\w.@:-]+))?`;
const NUMBER = String.raw`(-?(?:\d+\.?\d*|\.\d+)(?:e-?\d+)?)`;

function match(pattern: string, text: string, example: string): string[] {
  const found = new RegExp(`^${pattern}$`).exec(text.replaceAll(' ', ''));
  if (found) return found.slice(1);
  throw new InvalidArgumentError(`Write it as in ${example}.`);
}

/** `NAME`, or `NAME:OOD_SET`. */
export function parseMetric(text: string): Chosen {
  const [name, ood] = match(METRIC, text, 'accuracy, or ood_auroc:red');
  return { name: name!, ood };
}

export function parseBound(text: string): Chosen & Limits {
  const example = `'accuracy>=0.9' or 'ood_fpr95:red<=0.2', with the quotes`;
  const [name, ood, sign, limit] = match(`${METRIC}(>=|<=)${NUMBER}`, text, example);
  return { name: name!, ood, [sign === '>=' ? 'atLeast' : 'atMost']: Number(limit) };
}

export function parseMargin(text: string): Chosen & { margin: number } {
  const [name, ood, margin] = match(`${METRIC}=${NUMBER}`, text, 'accuracy=0.01');
  return { name: name!, ood, margin: Number(margin) };
}

/** `KEY`, or `KEY=VALUE`. */
export function parseTag(text: string): { key: string; value: string | undefined } {
  const [key, ...value] = text.split('=');
  return { key: key!, value: value.length > 0 ? value.join('=') : undefined };
}
