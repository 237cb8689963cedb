import { chromium } from 'playwright-core';
import { expect, test } from 'vitest';

import { Sandbox } from './support/platform.ts';

test("the demo's link opens the dashboard signed in, where versions can be picked and compared", async () => {
  await using box = new Sandbox();
  const { link, output } = await box.start('--demo');
  expect(output).toMatch(/demo@1 .*accuracy 0\.9/);
  const { origin } = new URL(link);

  await using browser = await chromium.launch({
    executablePath: process.env.CHROMIUM_PATH || undefined,
  });
  const page = await browser.newPage();
  const problems = [];
  page.on('pageerror', (error) => problems.push(error.message));
  page.on('console', (message) => message.type() === 'error' && problems.push(message.text()));
  page.on(
    'request',
    (request) => new URL(request.url()).origin === origin || problems.push(request.url()),
  );

  await page.goto(link);
  await page.getByRole('heading', { name: 'demo@1 vs demo@2' }).waitFor();
  const example = page.getByRole('figure').filter({ hasText: 'Most ambiguous' });
  // The input, its heat map, and three classes' reconstructions.
  await expect
    .poll(() =>
      example.getByRole('img').evaluateAll((images) => images.map((image) => image.naturalWidth)),
    )
    .toEqual([28, 28, 28, 28, 28]);
  await page.getByRole('link', { name: 'Models' }).click();
  await page.getByLabel('Compare demo@2').check();
  await page.getByLabel('Compare demo@1').check();
  await page.getByRole('link', { name: 'Compare 2' }).click();
  await page.getByRole('heading', { name: 'demo@2 vs demo@1' }).waitFor();

  const { versions } = await box.json('compare', 'demo@2', 'demo@1');
  const expected = versions.map(({ metrics, oodScore }) =>
    metrics.find(({ name, score }) => name === 'ood_auroc' && score === oodScore),
  );
  const cells = await page
    .getByRole('row', { name: /^OOD AUROC/ })
    .getByRole('cell')
    .allTextContents();
  expect(cells[1]).toMatch(/\]\+?-?0\.\d+ \[.*\]/);
  await page.getByRole('heading', { name: 'demo@1 against demo@2' }).waitFor();
  expect(cells.map((cell) => cell.slice(0, cell.indexOf(']') + 1))).toEqual(
    expected.map(
      ({ value, low, high }) => `${value.toFixed(4)}[${low.toFixed(4)}, ${high.toFixed(4)}]`,
    ),
  );

  await expect
    .poll(() => page.getByLabel('Risk-coverage curves').locator('[aria-label=line] path').count())
    .toBe(2);
  for (const label of ['demo@2: entropy on', 'demo@1: novelty on']) {
    await expect.poll(() => page.getByLabel(label).locator('rect').count()).toBe(80);
  }

  await page.goto(`${origin}/explorer`);
  await page.getByRole('button', { name: /^Execute query/ }).click();
  await page.getByLabel('Result Window').getByText('"demo"').waitFor();
  expect(problems).toEqual([]);

  await page.goto(origin);
  await page.getByRole('button', { name: 'Sign out' }).click();
  await page.getByRole('heading', { name: 'Sign in' }).waitFor();

  const [email, password] = ['invited@example.invalid', 'a long enough password'];
  await page.goto((await box.json('user', 'invite', email)).url);
  await page.getByLabel('Your name').fill('Invited');
  await page.getByLabel('A password').fill(password);
  await page.getByRole('button', { name: 'Make my account' }).click();
  await page.getByRole('button', { name: 'Sign out' }).click();
  await page.getByLabel('Email').fill(email);
  for (const [tried, outcome] of [
    ['wrong', page.getByText('Invalid email or password')],
    [password, page.getByLabel('Compare demo@1')],
  ]) {
    await page.getByLabel('Password').fill(tried);
    await page.getByRole('button', { name: 'Sign in' }).click();
    await outcome.waitFor();
  }

  await box.stop();
  expect((await box.start('--demo')).output).not.toContain('Demo:');
}, 300_000);
