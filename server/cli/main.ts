#!/usr/bin/env node
import { CommanderError } from 'commander';
import { codeOf, explainSystemError, InputError, UsageError } from '../core/errors.js';
import { warn } from './output.js';
import { createProgram } from './program.js';

// A reader such as `head` may close the pipe early.
process.stdout.on('error', (error) => process.exit(codeOf(error) === 'EPIPE' ? 0 : 1));

try {
  await createProgram().parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
  else {
    const message = error instanceof InputError ? error.message : explainSystemError(error);
    if (message === undefined) throw error;
    warn(message);
    process.exitCode = error instanceof UsageError ? 2 : 1;
  }
}
