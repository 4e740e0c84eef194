import { errors, versions } from './commands/errors-command.js';
import { history } from './commands/history-command.js';
import { Command } from 'commander';
import { version } from '../core/package.js';
import { agree } from './commands/agree-command.js';
import { backup } from './commands/backup-command.js';
import { check } from './commands/check-command.js';
import { compare } from './commands/compare-command.js';
import { exportCommand } from './commands/export-command.js';
import { importLabels } from './commands/import-labels-command.js';
import { importVerdicts } from './commands/import-verdicts-command.js';
import { importCommand } from './commands/import-command.js';
import { improveCommand } from './commands/improve-command.js';
import { invite } from './commands/invite-command.js';
import { judge } from './commands/judge-command.js';
import { mine } from './commands/mine-command.js';
import { rates } from './commands/rates-command.js';
import { relabel } from './commands/relabel-command.js';
import { report } from './commands/report-command.js';
import { run } from './commands/run-command.js';
import { sample } from './commands/sample-command.js';
import { serve } from './commands/serve-command.js';
import { task } from './commands/task-command.js';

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
