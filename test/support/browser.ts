import { AxeBuilder } from '@axe-core/playwright';
import { chromium, type Browser, type Page } from 'playwright-core';

export const launch = (): Promise<Browser> =>
  chromium.launch({ executablePath: process.env.CHROMIUM_PATH || undefined });

/** A page with no cookies, at the link. Its errors, and any request to another origin, go into `problems`. */
export async function visit(browser: Browser, link: string, problems: string[]): Promise<Page> {
  const { origin } = new URL(link);
  const page = await (await browser.newContext({ baseURL: origin })).newPage();
  page.on('pageerror', ({ message }) => problems.push(message));
  page.on('console', (message) => message.type() === 'error' && problems.push(message.text()));
  page.on('request', (request) => {
    if (new URL(request.url()).origin !== origin) problems.push(request.url());
  });
  await page.goto(link);
  return page;
}

/** Once nothing on the page is loading: axe's serious findings, and whether it is wider than a phone. */
export async function faultsOf(page: Page): Promise<string[]> {
  await page.getByRole('heading', { level: 1 }).waitFor();
  await page.locator('[aria-busy=true]').first().waitFor({ state: 'detached' });
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
  const faults = violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
  const size = page.viewportSize()!;
  await page.setViewportSize({ ...size, width: 390 });
  await page
    .waitForFunction(() => document.documentElement.scrollWidth <= innerWidth, null, {
      timeout: 3000,
    })
    .catch(() => faults.push('It scrolls sideways at 390 px'));
  await page.setViewportSize(size);
  return faults.map((fault) => `${page.url()} ${fault}`);
}
