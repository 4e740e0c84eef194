import { createContext } from 'svelte';
import type { StudyProgress } from '../../../server/study/progress.js';

/** The study as the pages of results know it. */
interface StudyInView {
  progress: StudyProgress;
  reload(): Promise<void>;
}

const [read, provide] = createContext<StudyInView>();
export const studyInView = read;
export const provideStudy = provide;
