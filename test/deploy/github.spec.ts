import { read, run } from './tools.fixture.js';

const WORKFLOW = '.github/workflows/ci.yaml';

it('the GitHub Actions workflow passes actionlint', async () => {
  expect(await run('actionlint', ['-shellcheck=', '-pyflakes=', WORKFLOW])).toBe('');
  const misspelt = read(WORKFLOW).replace('runs-on', 'run-on');
  await expect(run('actionlint', ['-'], { input: misspelt })).rejects.toThrow('run-on');
});
