import { Argument, type Command } from 'commander';
import { createWriteStream, existsSync, realpathSync } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import type { EXPORTS } from '../../actions/export.js';
import { UsageError } from '../../core/errors.js';
import { studyCommand, withStudy, type StudyFlags } from '../flags.js';
import { show, warn } from '../output.js';

const KINDS: (keyof typeof EXPORTS)[] = [
  'labels',
  'conversations',
  'disagreements',
  'label-studio',
  'label-studio-config',
];

export function exportCommand(program: Command): void {
  studyCommand(program, 'export', 'write out what the study holds', 'export labels --out labels.csv')
    .addArgument(new Argument('<what>').choices(KINDS))
    .option('--out <file>', 'where to write (default: standard output)')
    .action(async (kind: (typeof KINDS)[number], flags: StudyFlags & { out?: string }) => {
      const { out } = flags;
      if (flags.json && !out)
        throw new UsageError({ problem: 'An export has a format of its own, so --json needs --out.' });
      const { EXPORTS } = await import('../../actions/export.js');
      await withStudy(flags, async (db, task) => {
        if (out && existsSync(out) && realpathSync(out) === realpathSync(db.name))
          throw new UsageError({ problem: '--out names the study itself.' });
        const content = EXPORTS[kind](db, task);
        await (out
          ? pipeline(content, createWriteStream(out))
          : pipeline(content, process.stdout, { end: false }));
        if (kind !== 'label-studio') return;
        if (out)
          await pipeline(EXPORTS['label-studio-config'](db, task), createWriteStream(`${out}.config.xml`));
        warn(
          out
            ? `The labeling config is in ${out}.config.xml.`
            : '`judgecheck export label-studio-config` gives the labeling config.',
        );
      });
      if (out) show(flags, { file: out }, () => `Wrote ${out}.`, 'docs/formats.md describes the file.');
    });
}
