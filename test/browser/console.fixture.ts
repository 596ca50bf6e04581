import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { delimiter, join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect } from '@jest/globals';
import { type Browser, type BrowserContextOptions, chromium, type Page } from 'playwright-core';
import { makeCertificate, startStack } from '../stack/index.js';

const AXE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');

function chromiumPath(): string {
  const onPath = (process.env.PATH ?? '')
    .split(delimiter)
    .flatMap((folder) => ['chromium', 'chromium-browser', 'google-chrome'].map((name) => join(folder, name)));
  const path = process.env.MORROW_TEST_CHROMIUM ?? onPath.find(existsSync);
  if (!path) throw new Error('Chromium is not on PATH. Install it, or set MORROW_TEST_CHROMIUM to its path.');
  return path;
}

/**
 * A server and a browser for one test file. A test fails if one of its pages throws,
 * breaks the content policy, or asks anything of another host. A `cluster` is five processes behind a proxy with TLS.
 */
export function useConsole(env?: Record<string, string>, mode: 'embedded' | 'cluster' = 'embedded') {
  let browser: Browser;
  const faults: string[] = [];
  const site = {
    /** With `url`, `key` and `api`. */
    stack: undefined as Awaited<ReturnType<typeof startStack>>,
    /** Where the browser finds it. */
    url: '',

    /** Opens a path such as `/runs` in a fresh profile, signed in with `key`: by default the root key; null for none. */
    async open(
      path: string,
      { key = site.stack.key, ...options }: BrowserContextOptions & { key?: string | null } = {},
    ) {
      const { url } = site;
      const context = await browser.newContext({
        viewport: { width: 1360, height: 860 },
        locale: 'en-US',
        timezoneId: 'America/New_York',
        reducedMotion: 'reduce',
        ignoreHTTPSErrors: mode === 'cluster',
        storageState: {
          cookies: [],
          origins: key ? [{ origin: url, localStorage: [{ name: 'morrow-key', value: key }] }] : [],
        },
        ...options,
      });
      context.setDefaultTimeout(60_000);
      context.on('request', (request) => {
        if (!request.url().startsWith(`${url}/`) && /^(http|ws)/.test(request.url())) faults.push(request.url());
      });
      context.on('weberror', (thrown) => faults.push(String(thrown.error())));
      context.on('console', (line) => /Content.Security.Policy/i.test(line.text()) && faults.push(line.text()));
      const page = await context.newPage();
      await page.goto(`${url}/#${path}`);
      return page;
    },
  };

  beforeAll(async () => {
    const args = ['--disable-gpu', '--disable-quic', '--disable-background-networking', '--disable-component-update'];
    browser = await chromium.launch({ executablePath: chromiumPath(), args });
    const stack = (site.stack = await startStack({ mode, env }));
    site.url =
      mode === 'cluster' ? await stack.addProxy({ certificate: makeCertificate(stack.folder, 'proxy') }) : stack.url;
  });
  afterEach(async () => {
    await Promise.all(browser.contexts().map((context) => context.close()));
    expect(faults.splice(0)).toEqual([]);
  });
  afterAll(() => Promise.all([browser?.close(), site.stack?.stop()]));
  return site;
}

/** Resolves once nothing on the page is loading or moving. */
export async function settled(page: Page): Promise<void> {
  await page.getByRole('heading', { level: 1 }).waitFor();
  await page.getByRole('status', { name: 'Loading' }).first().waitFor({ state: 'detached' });
  await page.evaluate(
    'Promise.allSettled(document.getAnimations().filter((one) => one.effect.getTiming().iterations === 1).map((one) => one.finished))',
  );
}

/** What axe finds serious or critical, one line each. */
export async function violations(page: Page): Promise<string[]> {
  await settled(page);
  if (!(await page.evaluate('"axe" in window'))) await page.evaluate(AXE);
  return page.evaluate(`axe.run({ resultTypes: ['violations'] }).then(({ violations }) => violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => [id, html.slice(0, 200), failureSummary].join(' '))))`);
}

/** Saves a picture when MORROW_TEST_SCREENSHOTS names a folder. */
export async function screenshot(page: Page, name: string): Promise<void> {
  const folder = process.env.MORROW_TEST_SCREENSHOTS;
  if (folder) await page.screenshot({ path: join(folder, `${name}.png`) });
}

/** Demands that the page as it stands passes axe in both themes and fits a phone, and saves a picture of each. */
export async function look(page: Page, name: string): Promise<void> {
  const wide = page.viewportSize()!;
  for (const [colorScheme, viewport] of [
    ['dark', { width: 390, height: 800 }],
    ['light', wide],
  ] as const) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize(viewport);
    await page.locator(`html[data-mantine-color-scheme=${colorScheme}]`).waitFor();
    const found = [await violations(page), await page.evaluate('document.documentElement.scrollWidth')];
    await screenshot(page, `${name}-${colorScheme}`);
    expect([name, colorScheme, ...found]).toEqual([name, colorScheme, [], viewport.width]);
  }
}

/** Presses a button of the open dialog, and waits for the dialog to go. */
export async function confirm(page: Page, label: string | RegExp): Promise<void> {
  await page.getByRole('dialog').getByRole('button', { name: label }).click();
  await page.getByRole('dialog').waitFor({ state: 'detached' });
}
