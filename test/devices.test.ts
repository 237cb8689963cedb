import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

import { hasNvidiaDriver } from '@credence/contracts/drivers';
import { zipSync } from 'fflate';
import { afterAll, expect, test } from 'vitest';

import { softwareDriver } from '../infra/gpu-check/vulkan.ts';
import { bars } from './support/images.ts';
import { Sandbox } from './support/platform.ts';

const box = new Sandbox();
afterAll(() => box[Symbol.asyncDispose]());
Object.assign(box.env, await softwareDriver(), { CUDA_VISIBLE_DEVICES: '' });
await box.start('--workers', '0');
writeFileSync(join(box.folder, 'bars.zip'), zipSync(await bars(120, { side: 8 })));

async function worker(...args) {
  const child = box.spawn('worker', ...args);
  await once(child.stdout, 'data');
  const { workers } = await box.json('status');
  return { ...workers[0], [Symbol.asyncDispose]: () => (child.kill(), once(child, 'exit')) };
}

async function train(model, ...args) {
  const options = ['epochs=2', 'learningRate=0.0003'].flatMap((each) => ['--set', each]);
  const { version, metrics } = await box.json(
    'train',
    'bars',
    '--model',
    model,
    ...options,
    ...args,
  );
  const { data } = await box.json(
    'query',
    `{ runs(filter: { target: "${model}" }) { nodes { device history { loss validationLoss } } } }`,
  );
  const [{ device, history }] = data.runs.nodes;
  const brier = metrics.find(({ name }) => name === 'brier').value;
  return { version, device, numbers: [brier, ...history.flatMap((epoch) => Object.values(epoch))] };
}
const cupid = ['--method', 'cupid', '--base', 'cpu@1'];

// A software driver takes minutes on a busy machine.
test('ReconstructionNet and CUPID train on WebGPU to the numbers of the CPU', async () => {
  const expected = [];
  {
    await using automatic = await worker();
    expect(automatic).toMatchObject({ device: expect.stringMatching(/^cpu/), hasGpu: false });
    await box.json('dataset', 'add', 'bars', 'bars.zip');
    expected.push(await train('cpu'), await train('cpu-cupid', ...cupid));
  }
  await using software = await worker('--device', 'webgpu', '--software-driver');
  expect(software).toMatchObject({
    device: expect.stringContaining('software driver'),
    hasGpu: false,
  });
  const found = [await train('webgpu'), await train('webgpu-cupid', ...cupid)];
  for (const [i, { device, numbers }] of found.entries()) {
    expect(device).toMatch(/^webgpu/);
    expect(numbers.map((value, j) => value / expected[i].numbers[j])).toEqual(
      numbers.map(() => expect.closeTo(1, 2)),
    );
  }

  const { run } = await box.json('train', 'bars', '--model', 'needy', '--gpu', '--detach');
  await box.json('evaluate', 'webgpu', 'bars', '--split', 'all');
  expect((await box.json('query', `{ run(id: "${run}") { waitingFor } }`)).data.run).toEqual({
    waitingFor: 'a worker with a GPU, and none is running',
  });
}, 300_000);

test.each([
  ['cuda', hasNvidiaDriver() ? 'CUDA' : 'CUDA needs an NVIDIA driver'],
  ['webgpu', 'There is no GPU, only webgpu on the CPU'],
])(
  'a worker that is asked for %s, which it cannot use, ends and names the cause',
  async (device, cause) => {
    expect(await box.run('worker', '--device', device)).toMatchObject({
      status: 1,
      stdout: expect.stringContaining(cause),
    });
  },
);

test('doctor holds each device to the CPU, and never calls a software driver ready', async () => {
  const { devices, software } = await box.json('doctor');
  expect(software).toMatchObject({ node: process.versions.node, tensorflow: expect.any(String) });
  expect(devices).toMatchObject([
    { device: 'cpu', state: 'ready' },
    { device: 'cuda', state: 'unavailable' },
    { device: 'webgpu', state: 'software', detail: expect.stringContaining("of the CPU's") },
  ]);
});
