// `npm run bench` runs them all; `npm run bench -- NAME…` runs some.
import { cpus } from 'node:os';
import { aligned } from '../../server/report/render/terminal.js';
import { aimedDifference, aimedKappa, aimedLevels, aimedPublic, aimedRate } from './aiming.js';
import { conclusions } from './conclusions.js';
import { changing, coverage, manyLabels } from './coverage.js';
import { agreeing, largeReport, twelveRuns } from './estimating.js';
import { furtherQuestions } from './further-questions.js';
import type { Result } from './harness.js';
import { drawing, importing } from './importing.js';
import { judging } from './judging.js';
import { labeling } from './labeling.js';
import { looks } from './looks.js';
import { page } from './page.js';
import { reporting } from './reporting.js';
import { resampling } from './resampling.js';
import { running } from './running.js';
import { scores } from './scores.js';
import { starting } from './starting.js';
import { crowds } from './crowds.js';
import { weakParts } from './weak-parts.js';

const benchmarks: Record<string, () => Promise<Result[]> | Result[]> = {
  conclusions,
  looks,
  coverage,
  changing,
  manyLabels,
  scores,
  furtherQuestions,
  aimedKappa,
  aimedDifference,
  aimedRate,
  aimedLevels,
  aimedPublic,
  weakParts,
  agreeing,
  largeReport,
  twelveRuns,
  resampling,
  labeling,
  crowds,
  judging,
  importing,
  drawing,
  running,
  starting,
  page,
  reporting,
};

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(benchmarks);
if (names.some((name) => !Object.hasOwn(benchmarks, name))) {
  console.error(`The benchmarks are ${Object.keys(benchmarks).join(', ')}.`);
  process.exit(2);
}
console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.version}`);
for (const name of names) {
  console.log(`\nRunning ${name}…`);
  const results = await benchmarks[name]();
  const rows = results.map(({ what, measured, target, met }) => [
    met ? 'met' : 'MISSED',
    what,
    measured,
    target,
  ]);
  console.log(aligned(rows));
  if (results.some(({ met }) => !met)) process.exitCode = 1;
}
