import { ModelTrainDocument } from '@credence/client';
import type { Page } from 'playwright-core';

import { launch, visit } from '../support/browser.ts';
import { Sandbox } from '../support/platform.ts';
import { load } from './load.ts';
import { DIABETES, findIn, heading, row, timed } from './report.ts';

const [VERSIONS, RUNS] = [20, 10_000];
const ms = (milliseconds: number): string => `${milliseconds.toFixed(0)} ms`;

/** The times between frames while something is done: their median, 95th percentile and longest. */
async function framesDuring(page: Page, work: () => Promise<unknown>): Promise<string[]> {
  const stamps = await page.evaluateHandle(() => {
    const all: number[] = [];
    const note = (time: number): unknown => all.push(time) && requestAnimationFrame(note);
    requestAnimationFrame(note);
    return all;
  });
  await work();
  const times = await stamps.jsonValue();
  const gaps = times
    .slice(1)
    .map((time, i) => time - times[i]!)
    .toSorted((a, b) => a - b);
  return [0.5, 0.95, 1].map((share) => ms(gaps[Math.round(share * (gaps.length - 1))]!));
}

/** From the start of a navigation, by the page's own clock, to the frame after some text is there. */
async function shownAt(page: Page, text: string): Promise<string> {
  const time = await page.waitForFunction(
    (wanted) => document.body.textContent.includes(wanted) && performance.now(),
    text,
    { timeout: 120_000 },
  );
  return ms((await time.jsonValue()) as number);
}

export async function benchDashboard(folder: string): Promise<void> {
  await using sandbox = new Sandbox();
  const { link } = await sandbox.start();
  await sandbox.json('dataset', 'add', 'data', findIn(folder, DIABETES)[0]!, '--label', 'diabetes');
  const training = ['data', '--model', 'm', '--set', 'epochs=1'];
  await sandbox.json('train', ...training, '--seeds', String(VERSIONS));

  await using browser = await launch();
  const problems: string[] = [];
  let page = await visit(browser, link, problems);
  const all = Array.from({ length: VERSIONS }, (_, i) => `v=m@${i + 1}`).join('&');
  heading(`${VERSIONS} versions`, 'Metrics with intervals', 'Threshold and curves', 'Verdicts');
  async function compare(title: string): Promise<void> {
    await page.goto('/');
    await shownAt(page, 'Tick versions');
    // As a reader would, and so that the browser's own start is not timed.
    await page.waitForTimeout(3000);
    await page.goto(`/compare/?${all}`, { waitUntil: 'commit' });
    row(
      title,
      ...(await Promise.all(
        ['Save as CSV', 'Error rate of those', '= cannot be'].map((text) => shownAt(page, text)),
      )),
    );
  }

  await compare('The first time');
  await compare('Again');
  await sandbox.json('evaluate', 'm@1', 'data', '--split', 'all');
  await page.close();
  await sandbox.stop();
  page = await visit(browser, (await sandbox.start('--workers', '0')).link, problems);
  await compare('Just after a restart');

  heading('Frames', 'Loaded in', 'Median', '95th percentile', 'Longest');
  await page.goto('/version/?v=m@1&dataset=data@1&split=all', { waitUntil: 'commit' });
  const loaded = await shownAt(page, 'Look at');
  const canvas = page.locator('canvas');
  await canvas.scrollIntoViewIfNeeded();
  await shownAt(page, 'Predicts');
  const { x, y, width, height } = (await canvas.boundingBox())!;
  async function brush(): Promise<void> {
    for (let share = 0.5; share < 1; share += 0.1) {
      await page.mouse.move(x + 1, y + height - 1);
      await page.mouse.down();
      await page.mouse.move(x + share * width, y + (1 - share) * height, { steps: 60 });
      await page.mouse.up();
      await shownAt(page, 'rows selected');
    }
  }
  row('Brushing 100,000 samples', loaded, ...(await framesDuring(page, brush)));

  await page.goto('about:blank');
  const { client } = sandbox.client();
  await load(4, RUNS, (seed) =>
    client.mutate(ModelTrainDocument, {
      input: { model: 'm', dataset: 'data', seed },
    }),
  );
  await page.goto('/runs/', { waitUntil: 'commit' });
  const listed = await shownAt(page, 'Started by');
  const frame = page.locator('.table-frame');
  const scroll = (): Promise<void> =>
    frame.evaluate(async (element, rows) => {
      while (element.scrollTop < 40 * rows - element.clientHeight) {
        element.scrollTop += 200;
        await new Promise(requestAnimationFrame);
      }
    }, RUNS);
  const [frames, took] = await timed(() => framesDuring(page, scroll));
  row(`Scrolling ${RUNS.toLocaleString('en-US')} runs, in ${took.toFixed(0)} s`, listed, ...frames);
  if (problems.length > 0) throw new Error(problems.join('\n'));
}
