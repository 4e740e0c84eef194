import { Argument, type Command } from 'commander';
import { createWriteStream, existsSync, realpathSync } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import type { EXPORTS } from '../../actions/export.js';
import { UsageError } from '../../core/errors.js';
import { studyCommand, withStudy, type StudyFlags } from '../flags.js';
import { show } from '../output.js';

const KINDS: (keyof typeof EXPORTS)[] = ['labels', 'conversations', 'disagreements'];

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
      });
      if (out) show(flags, { file: out }, () => `Wrote ${out}.`, 'docs/formats.md describes the file.');
    });
}
