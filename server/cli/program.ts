import { errors, versions } from './commands/errors.js';
import { history } from './commands/history.js';
import { Command } from 'commander';
import { version } from '../core/package.js';
import { agree } from './commands/agree.js';
import { backup } from './commands/backup.js';
import { check } from './commands/check.js';
import { compare } from './commands/compare.js';
import { exportCommand } from './commands/export.js';
import { importLabels } from './commands/import-labels.js';
import { importVerdicts } from './commands/import-verdicts.js';
import { importCommand } from './commands/import.js';
import { improveCommand } from './commands/improve.js';
import { invite } from './commands/invite.js';
import { judge } from './commands/judge.js';
import { mine } from './commands/mine.js';
import { rates } from './commands/rates.js';
import { relabel } from './commands/relabel.js';
import { report } from './commands/report.js';
import { run } from './commands/run.js';
import { sample } from './commands/sample.js';
import { serve } from './commands/serve.js';
import { task } from './commands/task.js';

/** A command's file only declares it. What it needs is imported when it runs, which keeps start-up short. */
export function createProgram(): Command {
  const program = new Command('judgecheck')
    .description(
      'Check an LLM judge against people: draw a balanced sample, label it blind, report agreement.',
    )
    .version(version)
    .exitOverride()
    .showHelpAfterError('Add --help to see how it is used.')
    .addHelpText('after', '\nStart with:\n  judgecheck serve runs/model-a runs/model-b');
  for (const declare of [
    serve,
    importCommand,
    sample,
    invite,
    importLabels,
    relabel,
    report,
    check,
    history,
    agree,
    judge,
    importVerdicts,
    errors,
    versions,
    improveCommand,
    compare,
    mine,
    rates,
    run,
    task,
    exportCommand,
    backup,
  ])
    declare(program);
  return program;
}
