import { describe, expect, test } from 'vitest';

import {
  checkName,
  findMethod,
  indexOfName,
  parseReference,
  readSettings,
  resolveOptions,
  storageSettings,
} from './index.ts';

describe('names', () => {
  test.each([
    'm%6fdel',
    'a/b',
    'x@1',
    '模型',
    '"quoted"',
    '',
    '-flag',
    '..',
    'a\n',
    'a'.repeat(65),
  ])('%j is refused with the rule', (name) => {
    expect(() => checkName(name)).toThrow('Use 1 to 64 ASCII letters');
  });

  test('a reference is a name with an optional number', () => {
    expect(parseReference('Risk_v1.2')).toEqual({ name: 'Risk_v1.2' });
    expect(parseReference('risk@12')).toEqual({ name: 'risk', number: 12 });
    for (const text of ['risk@', 'risk@1@2', 'risk@99999999999'])
      expect(() => parseReference(text)).toThrow('is not a version');
  });

  test('a column is found despite case and spacing, unless that is ambiguous', () => {
    expect(indexOfName(['age', 'Blood Sugar'], 'blood_sugar')).toBe(1);
    expect(indexOfName(['ab', 'AB'], 'AB')).toBe(1);
    expect(indexOfName(['ab', 'AB'], 'Ab')).toBe(-1);
  });
});

describe('options', () => {
  const method = findMethod('reconstruction-net', { task: 'classification', base: false });

  test('text is read by type, and defaults are filled in', () => {
    const options = resolveOptions(method, { hidden: '32, 16', learningRate: '1e-3', latent: 3 });
    expect(options).toMatchObject({
      hidden: [32, 16],
      learningRate: 0.001,
      latent: 3,
      patience: 10,
    });
    const words = {
      oversample: 'True',
      scaling: 'min-max',
      explainers: 'kernel_shap, integrated_gradients',
    };
    expect(resolveOptions(method, words)).toMatchObject({
      oversample: true,
      scaling: 'min-max',
      explainers: ['kernel_shap', 'integrated_gradients'],
    });
    expect(resolveOptions(method, { explainers: '' }).explainers).toEqual([]);
  });

  test.each([
    [{ epoch: '3' }, 'has no option "epoch". Its options are: epochs,'],
    [{ constructor: '3' }, 'has no option "constructor"'],
    [{ epochs: 'ten' }, 'Option epochs cannot be "ten"'],
    [{ epochs: '1.5' }, 'Option epochs cannot be "1.5"'],
    [{ patience: '' }, 'Option patience cannot be ""'],
    [{ learningRate: '-1' }, 'Option learningRate cannot be "-1"'],
    [{ oversample: 'maybe' }, 'Option oversample cannot be "maybe"'],
    [{ architecture: 'vit' }, 'Option architecture cannot be "vit"'],
    [{ hidden: '' }, 'Option hidden cannot be ""'],
    [{ hidden: '8,,8' }, 'Option hidden cannot be "8,,8"'],
  ])('%j is refused', (given, message) => {
    expect(() => resolveOptions(method, given)).toThrow(message);
  });
});

test("another program's DATABASE_URL is not adopted", () => {
  expect(() =>
    readSettings(storageSettings, { DATABASE_URL: 'postgresql://127.0.0.1/other' }),
  ).toThrow('CREDENCE_DATABASE_URL');
});
