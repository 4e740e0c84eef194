import { existsSync } from 'node:fs';
import { InputError } from '../core/errors.js';
import type { Db } from '../store/database.js';
import { copyStudy } from '../store/open.js';

export function backUp(db: Db, file: string): void {
  if (existsSync(file))
    throw new InputError({
      where: file,
      problem: 'this file exists, and a backup never overwrites one.',
      fix: 'Choose another name.',
    });
  copyStudy(db, file);
}
