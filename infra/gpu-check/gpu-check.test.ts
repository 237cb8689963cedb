import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

import { afterAll, beforeAll, expect, test } from 'vitest';

import { makePlan } from './plan.ts';
import { stage } from './stage.ts';
import { softwareDriver } from './vulkan.ts';

const folder = mkdtempSync(join(tmpdir(), 'credence-test-'));
let env;

beforeAll(async () => {
  env = { PATH: '/usr/bin:/bin', ...(await softwareDriver()) };
  await stage(folder, makePlan(['softmax/mlp', 'reconstruction-net/cnn', 'cupid/cnn']));
});
afterAll(() => rmSync(folder, { recursive: true }));

const check = (...args) => spawnSync(join(folder, 'gpu-check'), args, { env, encoding: 'utf8' });

test('away from the repository, WebGPU on a software driver trains as the CPU does', () => {
  const { status, stdout } = check('--software');
  expect(stdout).toMatch(/^webgpu on the CPU, by a software driver: llvmpipe/);
  expect(stdout.match(/\| ok \|/g)).toHaveLength(3);
  expect(stdout).not.toContain('Rows a second');
  expect(status).toBe(0);
});

test('a software driver does not pass for a GPU', () => {
  const { status, stderr } = check();
  expect(stderr).toContain('There is no GPU here');
  expect(status).toBe(1);
});

test('a mismatch fails, and is named', () => {
  const file = join(folder, 'plan.json');
  const original = readFileSync(file, 'utf8');
  using _restore = { [Symbol.dispose]: () => writeFileSync(file, original) };
  const plan = JSON.parse(original);
  const { losses, gradients, changes } = plan.cases['softmax/mlp'].reference;
  losses[1] *= 1.01;
  gradients['logits.bias'] = gradients['logits.bias'].map((value) => 1.1 * value);
  changes['dense1.kernel'].reverse();
  writeFileSync(file, JSON.stringify(plan));

  const { status, stderr } = check('--software', 'mlp');
  expect(stderr).toMatch(
    /losses differ.*\n.*changes .* dense1.kernel.*\n.*gradients .* logits.bias/,
  );
  expect(status).toBe(1);
});
