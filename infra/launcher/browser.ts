import { findProgram, step } from './shell.ts';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];

/**
 * Finds or installs a Chromium for the browser test, and names it in CHROMIUM_PATH.
 * With that left empty, Playwright uses the copy that it downloaded.
 */
export async function ensureBrowser(): Promise<void> {
  if (!process.env.CHROMIUM_PATH && !findProgram(...NAMES)) {
    if (process.getuid?.() === 0 && findProgram('apt-get')) {
      await step('Updating package lists', 'apt-get', ['update', '-qq']);
      await step('Installing Chromium', 'apt-get', ['install', '-y', '-qq', 'chromium']);
    } else {
      await step('Downloading Chromium', 'playwright-core', ['install', 'chromium-headless-shell']);
    }
  }
  process.env.CHROMIUM_PATH ||= findProgram(...NAMES) ?? '';
}
