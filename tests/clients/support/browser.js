// Headless Chromium, from PATH or the CHROMIUM variable.
import { existsSync } from 'node:fs';
import { chromium } from 'playwright-core';

function executable() {
  const names = ['chromium', 'chromium-browser', 'google-chrome'];
  const onPath = process.env.PATH.split(':').flatMap((dir) => names.map((n) => `${dir}/${n}`));
  const path = process.env.CHROMIUM ?? onPath.find(existsSync);
  if (!path) throw new Error('No Chromium on PATH; set CHROMIUM');
  return path;
}

export function launchBrowser(...flags) {
  const software = ['--use-angle=swiftshader', '--enable-unsafe-swiftshader'];
  return chromium.launch({
    executablePath: executable(),
    args: [...software, '--disable-quic', ...flags],
  });
}

/** A page that keeps its console's errors in `errors`. */
export async function newPage(browser, options = {}) {
  const page = await browser.newPage({ viewport: { width: 640, height: 480 }, ...options });
  page.setDefaultTimeout(120_000);
  page.errors = [];
  page.on('pageerror', (error) => page.errors.push(error.message));
  page.on('console', (message) => message.type() === 'error' && page.errors.push(message.text()));
  return page;
}
