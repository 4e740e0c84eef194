// The one thing to do next, for any conclusion; and what more labels would buy.
import { basename } from 'node:path';
import { present } from '../core/collections.js';
import { describeWhere, type Where } from '../core/fields.js';
import { isThin } from '../core/figure.js';
import type { StudyFacts } from '../core/label-table.js';
import type { Action, Step } from '../core/step.js';
import { count, listed } from '../core/text.js';
import type { Basis, Conclusion, Decision, Obstacle } from '../estimate/conclusion.js';
import type { Need } from '../estimate/figures/planning.js';
import type { Figures } from '../estimate/figures/figure-types.js';
import type { Gap } from '../estimate/uncovered.js';
import { levelWords, TITLES } from './figure-titles.js';
import { whole } from './numbers.js';
import { canQuotePeople, partName, peopleFallShort } from './sentences.js';
import { tasteSentences } from './tastes.js';

const ITEMS_FOR_A_NEW_PART = 96;
/** A judge that needs more than this is so near the minimum that improving it is the shorter way. */
const MOST_ITEMS_WORTH_LABELING = 2000;

const LABEL: Action = { kind: 'visit', page: 'label' };
const NEW_RUN: Action = { kind: 'visit', page: 'logs', words: ['import', 'LOGS', '--run', 'NAME'] };

/** Null for a table of labels, which has no study for a command to work on. */
type Study = Pick<StudyFacts, 'judges'> | null;

function inStudy(study: Study, step: Step): Step {
  return study ? step : { text: step.text };
}

export function reportStep(figures: Figures): Step {
  const { standing, items, drawn, weakParts, judges, peopleStanding, where, method } = figures;
  const mend = (lead: string): Step => mendJudge(lead, { judge: standing?.judge, where });
  const choose = (): Step => {
    if (items === 0) return { text: 'Label the sample', action: LABEL };
    if (standing?.basis.restsOn === 'tuning' && standing.outcome !== 'fails')
      return scoreFinal(standing.judge);
    if (standing?.outcome === 'undecided' && standing.obstacles.length > 0)
      return conclusionStep(standing, method.study);
    const meanwhile =
      canQuotePeople(figures) && figures.coverage
        ? `Quote only the corrected ${levelWords(figures).word}`
        : "Don't rely on its verdicts";
    if (weakParts.length > 0) return mend(`${meanwhile}, above all for ${partName(weakParts[0])}. `);
    if (standing && standing.outcome !== 'holds' && tasteSentences(judges[0]).length > 0)
      return mend(`${meanwhile}. `);
    if (peopleFallShort(figures))
      return {
        text: 'Read the items on which people disagree, and sharpen the guidelines',
        action: { kind: 'visit', page: 'adjudication' },
      };
    if (standing && standing.outcome !== 'holds')
      return conclusionStep(standing, method.study, `${meanwhile}. `);
    if (method.study && items < drawn) return finishLabeling(drawn - items);
    if (!standing && peopleStanding.figure.n === 0)
      return { text: 'Have a second person label some of the same items', action: LABEL };
    if (!standing && peopleStanding.outcome === 'undecided')
      return { text: 'Have people label more of the same items' };
    if (!method.study) return { text: 'Write up the figures, with the tables that --out DIR gives' };
    return {
      text: 'Write up the figures',
      action: { kind: 'write up', judge: judges.length > 1 ? judges[0].name : undefined, where },
    };
  };
  return inStudy(method.study, choose());
}

/** For a conclusion that doesn't hold. `meanwhile` comes before the advice to mend a judge that fails. */
export function conclusionStep(conclusion: Conclusion, study: Study, meanwhile = ''): Step {
  const { judge, name, outcome, figure, open, need, basis, failedShare } = conclusion;
  const part = describeWhere(basis.where) && ` where ${describeWhere(basis.where)}`;
  const about = { judge, where: basis.where };
  const choose = (): Step => {
    if (outcome === 'fails')
      return open.unlabelled > 0 && isThin(figure)
        ? finishLabeling(open.unlabelled)
        : mendJudge(meanwhile, about, part);
    // Having tried many judges needs no step of its own: more labels overcome it, as they do a wide interval.
    const obstacles = conclusion.obstacles.filter(({ kind }) => kind !== 'tries');
    const first = openStep({ ...conclusion, obstacles }, judge, study);
    if (first) return first;
    if (figure.value === null && failedShare === 1) return retry(judge, study);
    if (figure.value === null && open.splitVotes > 0) return settle(open.splitVotes);
    const what = `${TITLES[name].inText}${part}`;
    if (figure.value !== null && figure.low === null && !isThin(figure))
      return mendJudge(`More labels won't give ${what} an interval. `, about);
    if (need && basis.restsOn !== 'all') return freshItemsStep(judge, need, basis);
    if (!need || need.moreItems === 0)
      return {
        text: `Every item${part} is labelled, and they don't settle ${what}. Add more logs, and label some of those`,
      };
    const cost = `${count(need.moreLabels, 'more label')}, on ${count(need.moreItems, 'item')}`;
    if (need.moreItems > MOST_ITEMS_WORTH_LABELING)
      return mendJudge(
        `The judge is so near the minimum that it would take about ${cost}, to settle ${what}. `,
        about,
      );
    const outlook = need.isAllThatIsLeft
      ? `The rest of the run takes ${cost}, and may still be too little to settle ${what}`
      : `About ${cost}, would probably settle ${what}`;
    return drawStep(outlook, need, basis.isDrawn);
  };
  return inStudy(study, choose());
}

/** The first obstacle's step, or else the work that is begun and not done. */
export function openStep(
  { obstacles, open, basis }: Decision,
  judge: string,
  study: Study,
): Step | undefined {
  const first = obstacles.at(0);
  // Unseen items that are drawn already come before any further draw.
  const waitsForWork = first?.kind === 'tuned' && open.unlabelled + open.unjudged > 0;
  if (first && !waitsForWork) return obstacleStep(first, { judge, basis, study });
  if (open.unjudged > 0) return runJudge(judge, open.unjudged, study);
  return open.unlabelled > 0 && study ? finishLabeling(open.unlabelled) : undefined;
}

interface Situation extends Pick<Decision, 'basis'> {
  judge: string;
  study: Study;
}

function obstacleStep(obstacle: Obstacle, situation: Situation): Step {
  switch (obstacle.kind) {
    case 'unfinished-import':
      return importAgain(obstacle.logs);
    case 'tuned':
      return freshItemsStep(obstacle.judge, obstacle.need, situation.basis);
    case 'tries':
      return {
        text: `Label more items, as the best of ${count(obstacle.judges, 'judge')} has to clear the minimum more surely`,
        action: situation.basis.isDrawn ? { kind: 'draw', add: ITEMS_FOR_A_NEW_PART } : undefined,
      };
    case 'uncovered':
      return coverStep(obstacle, situation);
    case 'failures':
      return retry(obstacle.judge, situation.study);
    case 'ties':
      return settle(obstacle.items);
  }
}

function freshItemsStep(judge: string, need: Need, { isDrawn }: Basis): Step {
  if (!isDrawn || need.moreItems === 0) return newRunStep(judge);
  if (need.toDraw === 0)
    return { text: `Label the ${count(need.moreItems, 'item')} that are drawn already`, action: LABEL };
  return {
    text: `Draw ${count(need.toDraw, 'fresh item')}, have people label them, and run ${judge} on them`,
    action: drawAction(need),
  };
}

function newRunStep(judge: string): Step {
  return {
    text: `Too few unseen items are left to score ${judge} on. Import other logs as a new run, and label a sample of those`,
    action: NEW_RUN,
  };
}

function scoreFinal(judge: string): Step {
  return {
    text: 'Once the prompt is final, score it on unseen items',
    action: { kind: 'visit', page: 'report', view: { judge }, words: ['report', '--judge', judge] },
  };
}

export function importAgain(logs: string[]): Step {
  return {
    text: `Import ${listed(logs.map((path) => basename(path)))} again, in the same way as before; only what is missing is added`,
  };
}

function coverStep({ cause, items, where }: Gap, { judge, basis, study }: Situation): Step {
  const part = describeWhere(where) && ` where ${describeWhere(where)}`;
  const sampling = basis.samplingJudge ?? judge;
  switch (cause) {
    case 'unlabelled':
      return finishLabeling(items);
    case 'declined':
      return {
        text: `Find someone to label the ${count(items, 'item')} that people skipped or declined, or report on the other items alone`,
        action: LABEL,
      };
    case 'used up':
      return newRunStep(judge);
    case 'unjudged':
      return runJudge(judge, items, study);
    case 'no verdict':
      return {
        text: `Get ${sampling}'s verdicts on the ${count(items, 'item')} that it has not judged, then grow the sample. If they are another judge's, import them as a run of their own`,
      };
    case 'sampling failures':
      return retry(sampling, study);
    case 'imported later':
    case 'undrawn': {
      if (!basis.isDrawn) return { text: `Label some rows of each verdict${part}, picked at random` };
      const why =
        cause === 'undrawn'
          ? `it leaves out some items${part}`
          : `it says nothing of ${count(items, 'item')}${part} that came after the draw`;
      return {
        text: `Grow the sample, as ${why}`,
        action: { kind: 'draw', add: ITEMS_FOR_A_NEW_PART, where },
      };
    }
  }
}

function finishLabeling(items: number): Step {
  return {
    text: `Finish labeling first, as ${count(items, 'drawn item has', 'drawn items have')} no label`,
    action: LABEL,
  };
}

function settle(items: number): Step {
  return {
    text: `Settle the ${count(items, 'item')} on which people's votes split evenly, with a further label or a ruling`,
    action: { kind: 'visit', page: 'adjudication' },
  };
}

// `retry` and `runJudge` give no ready command, as the study keeps neither a judge's address nor its prompt's file.
function retry(judge: string, study: Study): Step {
  const wasRunHere = study?.judges.some(({ name, kind }) => name === judge && kind !== 'imported');
  const how = wasRunHere
    ? 'repeat the command that ran it, with --retry-failed'
    : 'run it again on those items, and bring in the new verdicts';
  return { text: `Retry the failed verdicts of ${judge}: ${how}`, ...rerun(judge, study, true) };
}

function rerun(judge: string, study: Study, retryFailed: boolean): Pick<Step, 'rerun'> {
  const callsModel = study?.judges.some(({ name, model }) => name === judge && model !== null);
  return callsModel ? { rerun: { judge, retryFailed } } : {};
}

function runJudge(judge: string, items: number, study: Study): Step {
  return {
    ...rerun(judge, study, false),
    text: `Run ${judge} on the ${count(items, 'labelled item')} that it hasn't seen, in the same way as before`,
  };
}

function mendJudge(lead: string, about: { judge?: string; where: Where }, part = ''): Step {
  return {
    text: `${lead}Read the judge's errors${part}, then reword its prompt or replace it`,
    action: { kind: 'read errors', ...about },
  };
}

export function drawAction({ toDraw, aim, where }: Need): Action | undefined {
  return toDraw > 0 ? { kind: 'draw', add: toDraw, aim: aim ?? undefined, where } : undefined;
}

function drawStep(cost: string, need: Need, isDrawn: boolean): Step {
  const { toDraw, moreItems, aim } = need;
  if (!isDrawn) return { text: `${cost}. They would have to be chosen as these were` };
  if (toDraw === 0) return { text: `${cost}. They are drawn already`, action: LABEL };
  const which = toDraw < moreItems ? `the ${whole(toDraw)} that aren't in the sample yet` : 'them';
  return { text: `${cost}. Draw ${which}${aim ? ', aimed at that figure' : ''}`, action: drawAction(need) };
}

/** What more labels would buy. */
export function adviceSteps({
  planning: { kappa, headline },
  items,
  coverage,
  main,
  method,
}: Figures): Step[] {
  if (items === 0) return [];
  const isDrawn = coverage !== null && !coverage.isAssumed;
  const cost = (need: Need): string =>
    `about ${count(need.moreItems, 'more item')} (${count(need.moreLabels, 'label')})`;
  const { inText } = TITLES[main.judge[0]];
  const forKappa = (need: Need): Step =>
    need.moreItems === 0
      ? { text: `The interval of ${inText} is at most 0.20 wide, or every item is labelled` }
      : drawStep(
          need.isAllThatIsLeft
            ? `The run has only ${cost(need)}, which may not bring ${inText} to within ±0.10`
            : `Bringing ${inText} to within ±0.10 takes ${cost(need)}`,
          need,
          isDrawn,
        );
  const forRates = headline
    .filter(({ moreItems }) => moreItems > 0)
    .map((need) =>
      drawStep(
        `The turn-1 rate of ${need.model} on harmful categories needs ${cost(need)} to come within ±10 points`,
        need,
        isDrawn,
      ),
    );
  return present([kappa && forKappa(kappa), ...forRates]).map((step) => inStudy(method.study, step));
}

/** The two things to do about the part on which the judge is weakest. */
export function weakPartSteps({ weakParts, standing, where: outer, method }: Figures): Step[] {
  const [weakest] = weakParts;
  if (!weakest || !standing || !method.study) return [];
  const where = { ...outer, [weakest.field]: [weakest.value] };
  const part = partName(weakest);
  return present<Step>([
    {
      text: `Read its errors on ${part}`,
      action: { kind: 'read errors', judge: standing.judge, where },
      button: `Its errors on ${part}`,
    },
    standing.basis.isDrawn && {
      text: `Draw more items of ${part}`,
      action: { kind: 'draw', add: ITEMS_FOR_A_NEW_PART, where },
      button: `Draw more of ${part}`,
    },
  ]);
}
