// A table's figures as a document, and as the Report that `--json` prints.
import { hash } from 'node:crypto';
import type { LabelTable } from '../core/label-table.js';
import { version } from '../core/package.js';
import { commandFor, stepSentence } from '../core/step.js';
import { fieldValues, MOST_ROWS } from '../estimate/figures/breakdowns.js';
import type { Need, Planning } from '../estimate/figures/planning.js';
import type { QuestionRow } from '../estimate/figures/question-row.js';
import type { Figures } from '../estimate/figures/figure-types.js';
import { mainSections, openingSection, questionsSection } from './first-screen.js';
import { asDetail, shown, tablesIn, type Document, type TitledTable } from './document.js';
import type { Findings } from './findings.js';
import { type JudgeHistory, historySection } from './history-document.js';
import { judgeDetails } from './judge-details.js';
import { methodsParagraph } from './methods.js';
import { peopleDetails } from './people-details.js';
import { judgePictures } from './pictures.js';
import { pseudonymousLabels } from './pseudonyms.js';
import { resultSentences } from './sentences.js';
import { adviceSteps, drawAction, reportStep } from './steps.js';
import { writeWarnings } from './warnings.js';

export interface Report extends Omit<Figures, 'planning' | 'method'> {
  questions?: QuestionRow[];
  /** `command` is null where the items are drawn already and only wait for labels. */
  planning: Planning<Need & { command: string | null }>;
  /** The first screen. The next step's text ends in its command, in backticks, if it has one. */
  answer: {
    questions: TitledTable | null;
    opening: string[];
    blocks: { table: TitledTable; sentences: string[] }[];
    next: { text: string; command: string | null };
  };
  summary: string[];
  warnings: string[];
  /** What more labels would buy, in words. */
  advice: string[];
  method: Figures['method'] & {
    version: string;
    hashes: { sources: LabelTable['sources']; labels: string; minedLabels?: string };
    paragraph: string;
  };
}

interface DocumentOptions {
  /** The conclusion alone, the terminal's first screen, or everything. */
  depth?: 'conclusion' | 'screen' | 'full';
  history?: JudgeHistory;
  /** Notes for each table that names annotators. */
  onNames?: string[];
}

/** It reads only the figures that it shows, so the first screen alone is quick. */
export function reportDocument(
  findings: Findings,
  { depth = 'screen', history, onNames = [] }: DocumentOptions = {},
): Document {
  const { figures, questions, target } = findings;
  const about = { title: 'Agreement report', target, next: reportStep(figures) };
  if (depth === 'conclusion') return { ...about, sections: [openingSection(figures)] };
  const full = depth === 'full';
  const first = shown([
    questionsSection(questions, target.task),
    openingSection(figures),
    ...(full ? judgePictures(findings) : []),
    ...mainSections(figures),
    history && historySection(history),
  ]);
  const details = () => [
    ...judgeDetails(figures, onNames),
    ...peopleDetails(figures, onNames),
    { id: 'advice', title: 'More labels', steps: adviceSteps(figures) },
    { id: 'methods', title: 'Methods', sentences: [methodsParagraph(figures)] },
  ];
  const further = [
    { id: 'warnings', title: 'Warnings', list: allWarnings(findings) },
    ...(full && figures.items > 0 ? details() : []),
  ];
  return { ...about, sections: [...first, ...shown(further).map(asDetail)] };
}

function allWarnings({ run, figures }: Findings): string[] {
  const tooWide = run.table.fields.filter((field) => fieldValues(run, field).length > MOST_ROWS);
  return [
    ...run.table.warnings,
    ...writeWarnings(figures),
    ...tooWide.map((field) => `There is no breakdown by ${field}: it has more than ${MOST_ROWS} values.`),
  ];
}

/** Computes every figure. */
export function writeReport(findings: Findings): Report {
  const { run, figures, questions, target } = findings;
  const { sampled, mined } = pseudonymousLabels(run);
  const withCommand = <Some extends Need>(need: Some): Some & { command: string | null } => {
    const action = drawAction(need);
    return { ...need, command: action ? commandFor(action, target) : null };
  };
  const { kappa, headline } = figures.planning;
  const next = reportStep(figures);
  const report: Report = {
    ...(questions && { questions }),
    ...figures,
    planning: { kappa: kappa && withCommand(kappa), headline: headline.map(withCommand) },
    answer: {
      questions: tablesIn(shown([questionsSection(questions, target.task)])).at(0) ?? null,
      opening: openingSection(figures).sentences ?? [],
      blocks: mainSections(figures).map((section) => ({
        table: tablesIn([section])[0],
        sentences: section.sentences ?? [],
      })),
      next: {
        text: stepSentence(next, target),
        command: next.action ? commandFor(next.action, target) : null,
      },
    },
    summary: resultSentences(figures),
    warnings: allWarnings(findings),
    advice: adviceSteps(figures).map((step) => stepSentence(step, target)),
    method: {
      version,
      ...figures.method,
      hashes: {
        sources: run.table.sources,
        labels: hash('sha256', sampled),
        ...(mined !== undefined && { minedLabels: hash('sha256', mined) }),
      },
      paragraph: methodsParagraph(figures),
    },
  };
  // A copy has no getters, and so needs no study to be open when it is read.
  return structuredClone(report);
}
