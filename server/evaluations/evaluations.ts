import type { Task } from '../core/task.js';
import { APE } from './ape.js';
import { essayEvaluation } from './essay.js';
import type { Evaluation } from './evaluation.js';
import { plainEvaluation } from './plain-evaluation.js';

export function evaluationFor(task: Task): Evaluation {
  if (task.evaluation === 'ape') return APE;
  return task.evaluation === 'essay' ? essayEvaluation(task) : plainEvaluation(task);
}
