import type Sqlite from 'better-sqlite3';
import { createRequire } from 'node:module';
import { InputError, errorMessage } from '../core/errors.js';
import type { Db } from './database.js';

const require = createRequire(import.meta.url);

/**
 * Version 13 comes compiled, but crashes without Node-API 10 (Node 22.14). Version 12 can abort on newer Nodes (nodejs/node#65446).
 * It is held at 12.9, the last that doesn't claim Node 26, so that npm leaves it out there and compiles nothing.
 */
const needsVersion12 = Number(process.versions.napi) < 10;

let Driver: typeof Sqlite | undefined;

/** Opens a SQLite file with the version of better-sqlite3 that suits this Node. */
export function connect(path: string, options?: Sqlite.Options): Db {
  Driver ??= loadDriver();
  return new Driver(path, options);
}

/** Both versions are optional dependencies, so npm says nothing when the one that is needed fails to install. */
function loadDriver(): typeof Sqlite {
  try {
    const Loaded: typeof Sqlite = needsVersion12 ? require('better-sqlite3') : require('better-sqlite3-13');
    // Its binary is loaded only for the first connection.
    new Loaded(':memory:').close();
    return Loaded;
  } catch (error) {
    throw new InputError({
      problem: `SQLite isn't installed for Node ${process.versions.node} (${errorMessage(error).split(/\n|\. /)[0]}).`,
      fix: needsVersion12
        ? 'Install judgecheck again, with Node 22.14 or later, or with a C++ compiler, make and Python at hand.'
        : 'Install judgecheck again with this Node. On a system that it has no binary for, use Node 20 and a C++ compiler.',
    });
  }
}
