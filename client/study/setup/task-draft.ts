// A question as its form holds it, and the keys of the task file that it makes.
import type { ScaleSpec } from '../../../server/core/scales/rules.js';
import { SCALES } from '../../../server/core/scales/scales.js';
import type { Task } from '../../../server/core/task.js';

export interface ExampleDraft extends Omit<Task['examples'][number], 'replies'> {
  replies?: string[];
}

export interface TaskDraft extends Pick<Task, 'title' | 'unit' | 'scale' | 'guidelines'> {
  question: string;
  labels: { name: string; title?: string; description?: string }[];
  /** Labels, by their index in the list, as their names may be edited. */
  positive: number[];
  range: [number, number];
  examples: ExampleDraft[];
}

export function onScale({
  scale,
  labels,
  positive,
  range = [0, 100],
}: ScaleSpec): Omit<TaskDraft, 'title' | 'question' | 'guidelines' | 'examples'> {
  return {
    scale,
    unit: SCALES[scale].isOfPairs ? 'pair' : 'turn',
    labels: labels.map((name) => ({ name })),
    positive: positive.map((label) => labels.indexOf(label)),
    range,
  };
}

export function newDraft(spec: ScaleSpec = SCALES.nominal.usual): TaskDraft {
  return { title: '', question: '', guidelines: '', examples: [], ...onScale(spec) };
}

export function draftOf(task: Task): TaskDraft {
  const { title, unit, guidelines, examples, question } = task;
  const labels = task.labels.map((label) => ({
    ...label,
    title: label.title === label.name ? undefined : label.title,
  }));
  const scale = onScale({ ...task, labels: labels.map(({ name }) => name) });
  return {
    ...scale,
    title,
    unit,
    guidelines,
    examples,
    labels,
    question: typeof question === 'string' ? question : question.for,
  };
}

export function newExample({ unit }: TaskDraft): ExampleDraft {
  const asked = { role: 'user' as const, content: '' };
  const texts =
    unit === 'pair'
      ? { messages: [asked], replies: ['', ''] }
      : { messages: [asked, { role: 'assistant' as const, content: '' }] };
  return { ...texts, direction: 'for', label: '', reason: '' };
}

/** `edited` keeps the keys that the form has no field for. */
export function taskKeys(draft: TaskDraft, edited?: Task & { isBuiltIn?: boolean }): Record<string, unknown> {
  const { scale, question, guidelines, labels, positive, range } = draft;
  const { declares } = SCALES[scale];
  return {
    showSystem: edited ? undefined : true,
    ...edited,
    isBuiltIn: undefined,
    ...draft,
    guidelines: guidelines.trim() || question,
    labels: labels.map(({ name, title, description }) => ({
      name,
      title,
      description: description?.trim() || undefined,
    })),
    positive: declares.includes('positive') ? positive.flatMap((index) => labels[index]?.name ?? []) : [],
    range: declares.includes('range') ? range : undefined,
  };
}
