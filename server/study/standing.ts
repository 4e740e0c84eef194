// Where a study stands, and the one thing to do next. It shows no verdict, so an owner who labels can read it.
import { sumBy } from '../core/collections.js';
import type { Step, Page } from '../core/step.js';
import { count } from '../core/text.js';
import type { StudyProgress, AnnotatorProgress } from './progress.js';

export interface Standing {
  stage: 'logs' | 'sample' | 'labels' | 'ties' | 'results';
  text: string;
  next: Step;
}

const visit = (page: Page, text: string, button: string): Step => ({
  text,
  button,
  action: { kind: 'visit', page },
});

export function whereItStands({
  conversations,
  sample,
  team,
  closedShort,
}: Omit<StudyProgress, 'standing'>): Standing {
  if (conversations === 0)
    return {
      stage: 'logs',
      text: 'This study is empty.',
      next: visit('logs', 'Add the logs or the sheet that your judge has scored', 'Add logs'),
    };
  if (!sample)
    return {
      stage: 'sample',
      text: 'Your logs are in.',
      next: visit('sample', 'Choose the items that people will label', 'Draw a sample'),
    };
  const open = sample.items - sample.complete - sumBy(closedShort, ({ items }) => items);
  if (open > 0) {
    const text = `${count(open, 'item is', 'items are')} waiting for labels.`;
    return { stage: 'labels', text, next: labelingStep(sample.raters, team) };
  }
  if (sample.ties > 0)
    return {
      stage: 'ties',
      text: 'Labeling is finished.',
      next: visit(
        'adjudication',
        `Settle the ${count(sample.ties, 'item')} on which people are tied`,
        'Settle ties',
      ),
    };
  return {
    stage: 'results',
    text: 'Labeling is finished, and no tie is open.',
    next: visit('report', 'See whether the judge can be trusted', 'See the results'),
  };
}

function labelingStep(raters: number, team: AnnotatorProgress[]): Step {
  const owner = team.find(({ role }) => role === 'owner');
  const colleagues = team.filter((one) => one !== owner && one.hasLink && one.remaining > 0);
  if (owner?.remaining) {
    const text =
      raters > 1 ? `Each needs ${raters} people, and you can be one of them` : 'Each needs one label';
    return visit('label', text, owner.hasStarted ? 'Go on labeling' : 'Start labeling');
  }
  if (colleagues.length > 0)
    return visit('team', 'You have done your part, and your colleagues have the rest', 'See the team');
  return visit('team', 'You have done your part, and the rest needs someone new', 'Invite people');
}
