// A folder that runs a judge with no judgecheck, as it was checked here.
import { readFileSync } from 'node:fs';
import { InputError } from '../core/errors.js';
import { packagePath } from '../core/package.js';
import { type Harness, callsModel, recipeKind } from '../core/recipe.js';
import { type Task, answerRules } from '../core/task.js';
import { verdictIn } from '../models/asker.js';
import { portableRecipe, readAsExported } from '../models/portable.js';
import { resultOfReply } from '../models/server-reply.js';
import type { Bundle } from '../report/bundle.js';
import { judgeCard } from '../report/judge-card.js';
import { latestCalls } from '../store/calls.js';
import type { Db } from '../store/database.js';
import { findRecipe } from '../store/judges.js';
import { getRun } from '../store/runs.js';
import { findSample } from '../store/samples.js';
import { taskAsFile } from '../study/choosing.js';
import { requireJudge, chooseJudge } from '../study/judge-choice.js';
import { studyFindings } from './report.js';

const REPLIES_TRIED = 1000;
/** If over this share of replies is unreadable to the exported code, it is no longer the judge that was checked. */
const MOST_UNREADABLE = 0.05;
const CODE: Record<Harness, string[]> = { inspect: ['judge.py'], promptfoo: ['judge.cjs'], json: [] };

const WHY_NOT: Record<string, string> = {
  imported: "its verdicts were imported, so the study doesn't know its prompt",
  command: 'it is your own command, which you can run as it is',
  panel: 'it is a vote, and only its members can be exported',
};

export function judgeFolder(db: Db, task: Task, typed: string | undefined, harness: Harness): Bundle {
  const judge = requireJudge(db, task, judgeToExport(db, task, typed));
  const refusal = (why: string, fix?: string): InputError =>
    new InputError({ problem: `"${judge.name}" can't be exported for ${harness}: ${why}.`, fix });
  const own = findRecipe(db, judge.id);
  if (!callsModel(own)) throw refusal(WHY_NOT[own ? recipeKind(own) : 'imported']);
  if (task.unit === 'pair' && harness !== 'json')
    throw refusal('it compares two replies, and a scorer there is given one', 'Use --for json.');

  const answered = latestCalls(db, judge.id, REPLIES_TRIED).flatMap(({ settings, reply }) => {
    const result = resultOfReply(JSON.parse(reply));
    const label = result.kind === 'text' ? verdictIn(task, own, result).label : null;
    return result.kind === 'text' && label !== null ? { settings, text: result.text, label } : [];
  });
  if (answered.length === 0) throw refusal('no call of it has given a verdict, so its settings are untried');
  const recipe = portableRecipe(task, judge.name, own, answered[0].settings);
  if (harness === 'inspect' && recipe.answer.pattern && !recipe.answer.pythonPattern)
    throw refusal(
      "its answer pattern uses syntax that Python's `re` lacks",
      'Make a version with a plainer --answer.',
    );

  const { read } = answerRules(task);
  const reread = answered.map(({ text, label }) => ({ label, there: readAsExported(recipe, text) }));
  const unreadable = reread.filter(({ there }) => there === null).length;
  const isMisread = reread.some(({ label, there }) => there !== null && read(there) !== label);
  if (isMisread || unreadable > MOST_UNREADABLE * answered.length)
    throw refusal(
      isMisread
        ? 'the exported code would give some of its replies another label'
        : `${unreadable} of its last ${answered.length} replies stray from the answer format, and would count as failed there`,
      'prompt' in own
        ? 'Run it on a server that enforces a JSON schema.'
        : 'Make a version whose --answer finds the answer alone.',
    );

  const figures = findSample(db, task.name) && studyFindings(db, task, { judge: judge.name }).figures;
  const replies = { all: answered.length, unreadable };
  return {
    'README.md': judgeCard({
      recipe,
      harness,
      figures: figures?.items ? figures : undefined,
      run: getRun(db),
      replies,
    }),
    'recipe.json': `${JSON.stringify(recipe, null, 2)}\n`,
    'task.yaml': taskAsFile(db, task),
    ...Object.fromEntries(
      CODE[harness].map((file) => [file, readFileSync(packagePath('data/export', file), 'utf8')]),
    ),
  };
}

/** Which judge ships is never guessed. */
function judgeToExport(db: Db, task: Task, typed: string | undefined): string {
  const judge = chooseJudge(db, task, typed);
  if (judge) return judge.name;
  throw new InputError({ problem: `The task "${task.name}" has no judge yet.` });
}
