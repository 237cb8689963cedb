import { readFileSync } from 'node:fs';
import { join } from 'node:path';

import { PointsAtDocument, PointsDocument, RowContentsDocument } from '@credence/client';
import { afterAll, afterEach, assert, beforeAll, expect, test } from 'vitest';

import { faultsOf, launch, visit } from './support/browser.ts';
import { Sandbox } from './support/platform.ts';
import { patients } from './support/tables.ts';

const box = new Sandbox();
const problems = [];
let browser, page, output;

beforeAll(async () => {
  const started = await box.start('--demo');
  ({ output } = started);
  browser = await launch();
  page = await visit(browser, started.link, problems);
}, 300_000);

afterEach(() => assert.deepEqual(problems.splice(0), []));

afterAll(async () => {
  await browser?.close();
  await box[Symbol.asyncDispose]();
});

const link = (name, on = page) => on.getByRole('link', { name, exact: true });
const button = (name, on = page) => on.getByRole('button', { name, exact: true });
const heading = (name, on = page) => on.getByRole('heading', { name });
const check = async (on = page) => expect(await faultsOf(on)).toEqual([]);

/** Opens an action's dialog, fills it in and confirms it. */
async function act(on, name, fields = {}) {
  await button(name, on).click();
  const dialog = on.getByRole('dialog');
  for (const [label, text] of Object.entries(fields))
    await dialog.getByLabel(label, { exact: true }).fill(text);
  await dialog.locator('[type=submit]').click();
}

async function saved(name) {
  const [download] = await Promise.all([page.waitForEvent('download'), button(name).click()]);
  return readFileSync(await download.path());
}

test("the demo's link opens a comparison, signed in, with the command's figures", async () => {
  expect(output).toMatch(/demo@1 .*accuracy 0\.9/);
  await heading('demo@1 vs demo@2').waitFor();
  await check();

  await link('Models').click();
  await page.getByLabel('Compare demo@2').check();
  await page.getByLabel('Compare demo@1').check();
  await check();
  await link('Compare 2').click();
  await heading('demo@2 vs demo@1').waitFor();
  await page.getByText(/^demo@1 is .*better on .* than demo@2\.$/).waitFor();

  const { versions } = await box.json('compare', 'demo@2', 'demo@1');
  const expected = versions.map(({ metrics, oodScore }) =>
    metrics.find(({ name, score }) => name === 'ood_auroc' && score === oodScore),
  );
  const row = page.getByRole('table', { name: 'Metrics' }).getByRole('row', { name: /^OOD AUROC/ });
  const cells = await row.getByRole('cell').allTextContents();
  expect(cells.map((cell) => cell.slice(0, cell.indexOf(']') + 1))).toEqual(
    expected.map(
      ({ value, low, high }) => `${value.toFixed(4)} [${low.toFixed(4)}, ${high.toFixed(4)}]`,
    ),
  );
  const { score, ood, value } = expected[1];
  expect(String(await saved('Save as CSV'))).toContain(
    `demo@1,ood_auroc,${score},${ood},higher,${value},`,
  );
  expect(String(await saved('Save Risk and coverage as SVG'))).toMatch(/^<svg.*>demo@1</s);
  expect(String(await saved('Save Risk and coverage as PNG')).slice(1, 4)).toBe('PNG');

  await page.getByRole('slider').press('End');
  const accuracy = versions[0].metrics.find(({ name }) => name === 'accuracy').value;
  const answered = page
    .getByRole('table', { name: 'What the threshold does' })
    .getByRole('row', { name: /^demo@2/ });
  expect(await answered.textContent()).toContain(`100.0%${(100 - 100 * accuracy).toFixed(2)}%`);

  await page.getByLabel('Baseline', { exact: true }).selectOption('demo@1');
  await page.reload();
  await page.getByText(/^demo@2 is worse on .* than demo@1\.$/).waitFor();
}, 120_000);

test('selected points show their images, heat maps and reconstructions', async () => {
  await page.goto('/version/?v=demo@1');
  const canvas = page.locator('canvas');
  await canvas.scrollIntoViewIfNeeded();
  await page.getByRole('img', { name: 'aleatoric against novelty' }).waitFor();
  const { x, y, width, height } = await canvas.boundingBox();
  await page.mouse.move(x + 1, y + 1);
  await page.mouse.down();
  await page.mouse.move(x + width - 1, y + height - 1);
  await page.mouse.up();
  await page.getByText(/^[\d,]+ rows selected, of which 6 are shown\.$/).waitFor();
  const sample = page
    .getByRole('figure')
    .filter({ hasText: /^Wrong/ })
    .first();
  await expect
    .poll(
      () =>
        sample.getByRole('img').evaluateAll((images) => images.map((image) => image.naturalWidth)),
      { timeout: 30_000 },
    )
    .toEqual([28, 28, 28, 28, 28]);
  await check();
}, 120_000);

test("a point's picture is the image that its scores were measured on", async () => {
  const credence = box.client();
  const [project, version, positions] = ['default', 'demo@1', [0, 7, 500]];
  const ask = async (operation, more) =>
    (await credence.client.request(operation, { project, version, ...more })).comparison.baseline
      .analysis;
  for (const { ood, scores, errors } of (await ask(PointsDocument)).points) {
    const { pointsAt } = await ask(PointsAtDocument, { ood, positions });
    const reference = ood ?? (await box.json('model', 'show', version)).dataset;
    const ids = [...pointsAt.map(({ id }) => id), 'no such row'];
    const { pictures } = (
      await credence.client.request(RowContentsDocument, { project, reference, ids })
    ).version;
    expect(pictures.pop()).toBeNull();
    const { answers } = await credence.predict(version, { images: pictures });
    expect(answers).toMatchObject(
      pointsAt.map(({ prediction, verdict }, i) => ({
        prediction,
        verdict,
        scores: Object.fromEntries(
          scores.map(({ name, values }) => [name, expect.closeTo(values[positions[i]], 3)]),
        ),
      })),
    );
    expect(errors && positions.map((at) => errors[at])).toEqual(
      ood ? null : pointsAt.map(({ label, prediction }) => Number(label !== prediction)),
    );
  }
  await expect(ask(PointsAtDocument, { positions: [-1] })).rejects.toThrow('There is no point -1');
});

test('one person uploads, trains and asks; another approves and rolls back', async () => {
  const markup = '<img src=x onerror=alert(1)>';
  box.write('ward.csv', patients(900).replace('sugar', markup));
  await link('Datasets').click();
  await page.getByLabel("A dataset's files").setInputFiles(join(box.folder, 'ward.csv'));
  await page.getByLabel('Label', { exact: true }).selectOption('state');
  await check();
  await button('Add the dataset').click();
  await link('Open ward@1').click();
  await page.getByRole('rowheader', { name: markup }).waitFor();
  await check();

  await link('Settings').click();
  const [email, password] = ['invited@example.invalid', 'a long enough password'];
  await button('Invite').click();
  await page.getByLabel('Email').fill(email);
  await page.getByRole('dialog').getByLabel('Role').selectOption('REVIEWER');
  await page.getByLabel('Email').press('Enter');
  const other = await visit(
    browser,
    await page.getByRole('dialog').locator('pre').textContent(),
    problems,
  );
  await page.keyboard.press('Escape');
  await check();
  await other.emulateMedia({ colorScheme: 'dark' });
  await other.getByLabel('Your name').fill('Invited');
  await other.getByLabel('A password').fill('one to be forgotten');
  await button('Make my account', other).click();
  await button('Sign out', other).waitFor();
  await other.goto((await box.json('user', 'reset', email)).url);
  await other.getByLabel('A password').fill(password);
  await button('Set my password', other).click();
  await button('Sign out', other).waitFor();

  for (const [number, method] of [
    [1, 'softmax'],
    [2, 'reconstruction-net'],
  ]) {
    await link('Runs').click();
    await link('Train').click();
    await page.getByLabel('Model', { exact: true }).fill('risk');
    await page.getByLabel('Method', { exact: true }).selectOption(method);
    await page.getByLabel('epochs', { exact: true }).fill('8');
    await check();
    await button('Train').click();
    await link(`Open risk@${number}`).waitFor({ timeout: 90_000 });
    await page.getByRole('img', { name: 'Loss by epoch' }).waitFor();
    await link(`Open risk@${number}`).click();
    await act(page, 'Request promotion', { 'For the reviewers': markup });
    await heading('It needs 1 more approval').waitFor();
    expect(await button('Approve').count()).toBe(0);

    await other.goto('/reviews/');
    await link(
      `risk@${number} to production`,
      other.getByRole('table', { name: 'Awaiting you' }),
    ).click();
    await other.getByText(markup).waitFor();
    await check(other);
    await act(other, 'Approve', { Comment: 'The evidence holds.' });
    await other.getByText('The alias moved.').waitFor();
    expect(await box.json('holder', 'risk', 'production')).toMatchObject({
      version: `risk@${number}`,
      approvedBy: [email],
    });
  }

  await link('Open risk', other).click();
  await act(other, 'Roll back', { Reason: 'A drill' });
  await other.getByRole('row', { name: /risk@1 rolled back .* A drill/ }).waitFor();
  expect(await box.json('holder', 'risk', 'production')).toMatchObject({
    version: 'risk@1',
    kind: 'ROLLBACK',
  });
  await check(other);
  for (const path of [
    '/audit/',
    '/runs/',
    '/compare/?v=risk@1&v=risk@2',
    '/policy/?model=risk&alias=production',
  ]) {
    await other.goto(path);
    await check(other);
  }

  await other.goto('/version/?v=risk@2');
  await other.getByLabel(markup, { exact: true }).fill('900');
  await button('Predict', other).click();
  await other
    .getByRole('figure')
    .filter({ hasText: /^Its answerunfamiliar/ })
    .waitFor();
  await check(other);

  await button('Sign out', other).click();
  await other.getByLabel('Email').fill(email);
  await other.getByLabel('Password').fill('wrong');
  await button('Sign in', other).click();
  await other.getByText('Invalid email or password').waitFor();
  expect(problems.splice(0)).toEqual([expect.stringContaining('401')]);
  await other.getByLabel('Password').fill(password);
  await button('Sign in', other).click();
  await other.getByLabel('Compare risk@1').waitFor();
}, 300_000);

test("a row's dialog goes with its row, and never passes to the next", async () => {
  for (const name of ['bot-a', 'bot-b']) await box.json('user', 'add-service', name);
  await page.goto('/settings/');
  await button('Remove', page.getByRole('row', { name: /^bot-a/ })).click();
  await box.json('user', 'remove', 'bot-a');
  await page.getByRole('dialog').locator('[type=submit]').click();
  await page.locator('th', { hasText: 'bot-a' }).waitFor({ state: 'detached' });
  expect(await page.getByRole('dialog').allTextContents()).toEqual([]);
});

test("a model's last chart can be removed", async () => {
  await page.goto('/model/?name=demo&metric=accuracy');
  await button('Remove Accuracy').click();
  await page.waitForURL(/metric=none/);
  await expect.poll(() => page.getByRole('img', { name: /across versions$/ }).count()).toBe(0);
});

test('a policy shows its rates in full', async () => {
  await box.json('policy', 'set', 'demo', 'canary', '--false-alarm-rate', '0.0004');
  await page.goto('/policy/?model=demo&alias=canary');
  expect(await page.getByText(/false alarms,/).textContent()).toMatch(/^0\.04% false/);
});

test("a version's samples say why they cannot be shown", async () => {
  await using _refusing = await page.route('**/graphql', (route) =>
    route.request().postData().includes('query VersionResults')
      ? route.fulfill({ json: { errors: [{ message: 'The store is away.' }] } })
      : route.continue(),
  );
  await page.goto('/version/?v=demo@1');
  const samples = page.getByRole('region', { name: 'Explore its samples' });
  expect(await samples.getByRole('alert').textContent()).toBe('The store is away.');
});

test('the explorer runs a query with no internet', async () => {
  await page.goto('/explorer');
  await page.getByRole('button', { name: /^Execute query/ }).click();
  await expect
    .poll(() => page.getByLabel('Result Window').textContent(), { timeout: 20_000 })
    .toContain('"demo"');
});

test('a page runs no script but its own', async () => {
  await page.goto('/');
  await page.evaluate(() =>
    document.body.append(
      Object.assign(document.createElement('script'), { text: 'window.ran = true' }),
    ),
  );
  expect(await page.evaluate('window.ran')).toBeUndefined();
  await expect.poll(() => problems).toEqual([expect.stringContaining('Content Security Policy')]);
  problems.length = 0;
});

test('the demo is not trained again at the next start', async () => {
  await page.close();
  await box.stop();
  expect((await box.start('--demo')).output).not.toContain('Demo:');
});
