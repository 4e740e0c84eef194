import { InputError } from '../core/errors.js';
import { noFigure } from '../core/figure.js';
import type { Task } from '../core/task.js';
import { usualConclusion } from '../estimate/conclusion.js';
import { hasFallen } from '../estimate/fall.js';
import { wholeRun, type Part } from '../estimate/part.js';
import { scaleFor } from '../estimate/scales/scale-for.js';
import { referenceAndVerdicts } from '../estimate/usable.js';
import type { JudgeHistory } from '../report/history-document.js';
import { snapshot, type Db } from '../store/database.js';
import { inRun, listRuns } from '../store/runs.js';
import { findSample } from '../store/samples.js';
import { findJudge, requireJudge } from '../study/judge-choice.js';
import { readLabelTable } from '../study/read-table.js';

/** A row for each run, oldest first. By default each is about its own run's sampling judge. */
export function studyHistory(db: Db, task: Task, typedJudge?: string): JudgeHistory {
  return snapshot(db, () => {
    const runs = listRuns(db);
    if (runs.length === 0)
      throw new InputError({ problem: 'The study has no run yet.', fix: 'Import some logs.' });
    const named =
      typedJudge === undefined
        ? undefined
        : (findJudge(db, task, typedJudge) ?? requireJudge(db, task, typedJudge)).name;
    const earlier: Part[] = [];
    const history: JudgeHistory = { rows: [], conclusions: [] };
    for (const { id, name, startedAt } of runs) {
      const part = inRun(db, id, () => findSample(db, task.name) && wholeRun(readLabelTable(db, task)));
      const judge = named ?? part?.table.judges.at(0) ?? null;
      const isScored = part && judge !== null && part.table.judges.includes(judge);
      const conclusion = isScored ? usualConclusion(part, judge, scaleFor(part.table).main) : undefined;
      const before = earlier.findLast(({ items }) => items.some(referenceAndVerdicts(judge ?? '').usable));
      history.conclusions.push(conclusion);
      history.rows.push({
        run: name,
        date: new Date(startedAt).toISOString(),
        judge,
        figure:
          conclusion?.figure ??
          noFigure(
            part
              ? `${judge ?? 'no judge'} has ${judge ? 'no' : 'a'} verdict on its sample`
              : 'it has no sample',
          ),
        outcome: conclusion?.outcome ?? 'undecided',
        fell: isScored && before ? hasFallen(before, part, judge) : false,
      });
      if (part) earlier.push(part);
    }
    return history;
  });
}
