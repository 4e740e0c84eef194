import type { Page } from '../../server/core/step.js';

export interface Area {
  title: string;
  pages: { page: Page; title: string }[];
}

/** The owner's areas, in the order of the work. */
export const AREAS: Area[] = [
  {
    title: 'Set up',
    pages: [
      { page: 'logs', title: 'Logs' },
      { page: 'guidelines', title: 'Question' },
      { page: 'sample', title: 'Sample' },
    ],
  },
  {
    title: 'People',
    pages: [
      { page: 'team', title: 'Team' },
      { page: 'calibration', title: 'Calibration' },
      { page: 'crowd', title: 'Crowd' },
    ],
  },
  { title: 'Review', pages: [{ page: 'adjudication', title: 'Review' }] },
  {
    title: 'Results',
    pages: [
      { page: 'report', title: 'Report' },
      { page: 'rates', title: 'Rates' },
    ],
  },
  {
    title: 'Judges',
    pages: [
      { page: 'errors', title: 'Errors' },
      { page: 'versions', title: 'Versions' },
      { page: 'compare', title: 'Compare' },
    ],
  },
];

export function areaOf(page: string): Area | undefined {
  return AREAS.find(({ pages }) => pages.some((one) => one.page === page));
}

export function pageTitle(page: string): string {
  if (page === 'label') return 'Label';
  return areaOf(page)?.pages.find((one) => one.page === page)?.title ?? 'Your study';
}
