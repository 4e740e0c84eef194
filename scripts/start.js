import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { bin, build, install, root } from './steps.js';

await install();
await build();

// npm runs scripts in the package's folder; paths are meant from where the user typed them.
process.chdir(process.env.INIT_CWD ?? process.cwd());

const [first] = process.argv.slice(2);
/** @type {typeof import('../server/cli/program.js')} */
const { createProgram } = await import(pathToFileURL(join(root, 'dist/server/cli/program.js')).href);
const namesCommand = createProgram().commands.some((command) => command.name() === first);
if (!namesCommand && first !== '--help') process.argv.splice(2, 0, 'serve');
await import(pathToFileURL(bin).href);
