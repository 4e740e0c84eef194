import { join } from 'node:path';
import { expect, it } from 'vitest';
import { run } from '../support/cli.js';
import { describeShared, shared, sharedJson, tempFolder } from '../support/files.js';

describeShared('the reference cases', () => {
  const cases = ['faults', 'faults/files'].flatMap((folder) =>
    sharedJson(folder, 'cases.json').map((one) => [one.file, folder, one]),
  );

  it.concurrent.each(cases)('%s', async (file, folder, { args: [command, ...flags], ...wanted }) => {
    const study = command === 'import' ? ['--study', join(tempFolder(), 'study.db')] : [];
    const { stdout, stderr } = await run([command, file, ...flags, ...study, '--json'], {
      cwd: shared(folder),
    });
    const output = JSON.parse(stdout || '{}');
    const warnings = (output.warnings ?? []).join('\n');

    for (const [path, value] of Object.entries(wanted.expect ?? {}))
      expect(
        path.split('.').reduce((inner, key) => inner?.[key], output),
        `${path}\n${stderr}`,
      ).toBeCloseTo(value, 5);
    if (wanted.message) expect(stderr + warnings).toMatch(new RegExp(wanted.message));
    if (wanted.never) expect(stderr + warnings).not.toMatch(new RegExp(wanted.never));
    if (wanted.noMessage) expect(warnings).not.toMatch(new RegExp(wanted.noMessage));
  });
});
