// The demo's simulated annotators answer the questions that `serve --demo --also` adds.
import { hashToLot } from '../core/hash.js';
import { labelNames, type Task } from '../core/task.js';
import { write, type Db } from '../store/database.js';
import { importAnswers } from '../study/item-state.js';
import { readLedger } from '../study/ledger.js';
import { askedWith } from '../study/questions/asked.js';

/** Each is the chance of the next label in place of the judge's: for both annotators at once, and for one alone. */
const JUDGE_ERRS = 0.04;
const ANNOTATOR_SLIPS = 0.04;

/** Their answers are made from the question's simulated judge, so a question that has none gets no answers. */
export function answerDemoQuestions(db: Db, task: Task): void {
  write(db, () => {
    const [first, ...further] = askedWith(db, task);
    const firstLabels = new Map(readLedger(db, first.task).map(({ id, labels }) => [id, labels]));
    for (const { task: question } of further) {
      for (const { id: item, verdicts, labels } of readLedger(db, question)) {
        const verdict = verdicts.find(({ judge }) => judge.startsWith('simulated-'))?.label;
        if (!verdict || labels.length > 0) continue;
        const truth = slip(question, verdict, JUDGE_ERRS, [item]);
        for (const { person } of firstLabels.get(item) ?? []) {
          if (person.role !== 'simulated') continue;
          const label = slip(question, truth, ANNOTATOR_SLIPS, [item, person.name]);
          importAnswers(db, question, [{ item, annotator: person, label }]);
        }
      }
    }
  });
}

function slip(question: Task, label: string, chance: number, key: string[]): string {
  if (hashToLot(question.name, key) / 2 ** 32 >= chance) return label;
  const labels = labelNames(question);
  const index = labels.indexOf(label);
  return labels[index + 1] ?? labels[index - 1] ?? label;
}
