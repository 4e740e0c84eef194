import type { Briefing } from '../../server/study/briefing.js';

export type TaskView = Briefing['task'];

export function count(n: number, noun: string, plural = `${noun}s`): string {
  return `${n.toLocaleString('en')} ${n === 1 ? noun : plural}`;
}

export function titleOf(task: TaskView, label: string | null): string {
  return task.labels.find(({ name }) => name === label)?.title ?? label ?? 'Skipped';
}

export function duration(seconds: number): string {
  const minutes = Math.max(1, Math.round(seconds / 60));
  return minutes < 90 ? `${minutes} min` : `${(minutes / 60).toFixed(1)} h`;
}
