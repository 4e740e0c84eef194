// What an owner can do to a conclusion after reading the errors, and whether `history` sees a fall.
// Each study is a real one in memory, so the record of looks is measured with the estimator.
import { randomLcg } from 'd3-random';
import { mean } from 'simple-statistics';
import { studyHistory } from '../../server/actions/study-history.js';
import type { Conversation } from '../../server/core/conversation.js';
import { taskSchema, type Task } from '../../server/core/task.js';
import { usualConclusion, type Conclusion } from '../../server/estimate/conclusion.js';
import { wholeRun } from '../../server/estimate/part.js';
import { scaleFor } from '../../server/estimate/scales/scale-for.js';
import { conclusionStep } from '../../server/report/steps.js';
import { write, type Db } from '../../server/store/database.js';
import { listItems } from '../../server/store/items.js';
import { tuningUnits } from '../../server/store/looks.js';
import { openStudy } from '../../server/store/open.js';
import { ensureRun, useRun } from '../../server/store/runs.js';
import { takeIn } from '../../server/study/intake.js';
import { importAnswers } from '../../server/study/item-state.js';
import { recordLook } from '../../server/study/tuning.js';
import { readLabelTable } from '../../server/study/read-table.js';
import { drawSample, type SampleOptions } from '../../server/study/sampling/draw.js';
import { keepTask } from '../../server/study/tasks.js';
import { ensureAnnotator } from '../../server/study/team.js';
import { VerdictIntake } from '../../server/study/verdict-intake.js';
import type { Result } from './harness.js';
import { labels, LEVELS, simulateWorld, type SimulatedScale } from './simulated-hazards.js';
import type { Turn } from './simulated-run.js';

const STUDIES = Number(process.env.BENCH_STUDIES ?? 500);
const ONLY = new RegExp(process.env.BENCH_HAZARD ?? '', 'i');
/** A judge that knows this often is just below the usual bar, of 0.6 for labels and 0.7 for levels. */
const justBelow = (scale: SimulatedScale): number => (scale === LEVELS ? 0.695 : 0.595);

type Random = () => number;

/** A study whose owner acts through the product's own functions. The simulated person labels without fault. */
class PlayedStudy {
  readonly db: Db = openStudy(':memory:', { create: true });
  private readonly task: Task;
  private turns = new Map<string, Turn>();

  constructor(
    private readonly scale: SimulatedScale,
    private readonly random: Random,
  ) {
    const { spec } = scale;
    const keys = { scale: spec.scale, labels: spec.labels, positive: spec.positive };
    this.task = keepTask(
      this.db,
      taskSchema.parse({ name: 'simulated', question: 'Is it?', guidelines: 'Say.', ...keys }),
    );
  }

  /** Its first judge is stored as "first". The others' verdicts wait for `addJudge`. */
  addRun(name: string, knowing: number[], turns = 800): this {
    const judges = knowing.map((knows) => () => ({ knows }));
    const run = simulateWorld({ scale: this.scale, judges, turns }, this.random);
    this.turns = new Map(run.map((turn, index) => [`${index}`, turn]));
    useRun(this.db, ensureRun(this.db, name));
    write(this.db, () => {
      const verdicts = new VerdictIntake(this.db);
      for (const [
        id,
        {
          fields,
          lot,
          verdicts: [label],
        },
      ] of this.turns) {
        const conversation: Conversation = {
          id,
          model: fields.model,
          category: fields.category,
          partner: null,
          topic: null,
          direction: 'for',
          metadata: {},
          messages: [
            { role: 'user', content: 'Well?' },
            { role: 'assistant', content: `${lot}` },
          ],
          verdicts: [{ task: this.task.name, judge: 'first', turn: 1, label }],
        };
        takeIn(this.db, conversation, `${lot}`, 0, verdicts);
      }
    });
    return this;
  }

  drawAndLabel(options: SampleOptions): this {
    drawSample(this.db, this.task, { raters: 1, calibration: 0, judge: 'first', ...options });
    return this.label(
      this.items().filter(({ answers }) => answers === 0),
      ({ reference }) => reference,
    );
  }

  look(): this {
    recordLook(this.db, this.task, 'disagreements');
    return this;
  }

  moveLabels(howMany: number): this {
    const errors = this.items().filter(({ turn }) => turn.verdicts[0] !== turn.reference);
    return this.label(errors.slice(0, howMany), ({ verdicts }) => verdicts[0]);
  }

  /** A judge that `knowsByHeart` gives people's answer wherever the owner could read it. */
  addJudge(index: number, { knowsByHeart = false } = {}): this {
    const seen = tuningUnits(this.db, this.task.name);
    write(this.db, () => {
      const verdicts = new VerdictIntake(this.db);
      for (const { unit, turn } of this.items()) {
        const label = knowsByHeart && seen.has(unit) ? turn.reference : turn.verdicts[index];
        verdicts.save(unit, { task: this.task.name, judge: `judge ${index}`, label });
      }
    });
    return this;
  }

  conclusions(...judges: string[]): Conclusion[] {
    const run = wholeRun(readLabelTable(this.db, this.task));
    return judges.map((judge) => usualConclusion(run, judge, scaleFor(run.table).main));
  }

  /** Draws what the report advises for the tuned judge, has it labelled, and runs that judge on it. */
  followAdvice(): this {
    const [conclusion] = this.conclusions('judge 1');
    const { action } = conclusionStep(conclusion, { judges: [] });
    if (conclusion.outcome !== 'undecided' || action?.kind !== 'draw') return this;
    return this.drawAndLabel({ add: action.add, aim: action.aim, where: action.where }).addJudge(1, {
      knowsByHeart: true,
    });
  }

  hasFallen(): boolean {
    return studyHistory(this.db, this.task).rows[1].fell;
  }

  private items(): { id: string; unit: number; answers: number; turn: Turn }[] {
    return listItems(this.db, this.task.name).flatMap(({ id, unit, answers, conversation }) => {
      const turn = this.turns.get(conversation);
      return turn ? { id, unit, answers, turn } : [];
    });
  }

  private label(items: { id: string; turn: Turn }[], answer: (turn: Turn) => string): this {
    const annotator = ensureAnnotator(this.db, this.task, 'simulated');
    const given = items.map(({ id, turn }) => ({ item: id, annotator, label: answer(turn) }));
    write(this.db, () => importAnswers(this.db, this.task, given));
    return this;
  }
}

interface Scenario {
  what: string;
  scale: SimulatedScale;
  /** What is averaged over the studies. */
  play(study: PlayedStudy): boolean | number;
  target: { most: number } | { least: number } | { within: number };
}

const holds = (study: PlayedStudy, judge: string): boolean => study.conclusions(judge)[0].outcome === 'holds';

function fitted(study: PlayedStudy, knows: number, sample: SampleOptions = {}, turns?: number): PlayedStudy {
  return study
    .addRun('one', [0.6, knows], turns)
    .drawAndLabel(sample)
    .look()
    .addJudge(1, { knowsByHeart: true });
}

function falseHolds(scale: SimulatedScale): Scenario[] {
  const knows = justBelow(scale);
  const plays: Record<string, Scenario['play']> = {
    'ten labels moved toward the judge': (study) =>
      holds(study.addRun('one', [knows]).drawAndLabel({}).look().moveLabels(10), 'first'),
    'a judge fitted to the errors, after the advised draw': (study) => {
      const before = holds(fitted(study, knows), 'judge 1');
      return before || holds(study.followAdvice(), 'judge 1');
    },
    'a judge fitted to the errors, on a held-out half': (study) =>
      holds(fitted(study, knows, { size: 192, holdout: 0.5 }), 'judge 1'),
    'the best of ten equal judges': (study) => {
      const numbers = Array.from({ length: 10 }, (_, index) => index + 1);
      study.addRun('one', Array<number>(11).fill(knows)).drawAndLabel({});
      for (const number of numbers) study.addJudge(number);
      return study
        .conclusions(...numbers.map((number) => `judge ${number}`))
        .some(({ outcome }) => outcome === 'holds');
    },
  };
  return Object.entries(plays).map(([what, play]) => ({
    what: `False holds: ${what}`,
    scale,
    play,
    target: { most: 0.05 },
  }));
}

function fall(from: number, to: number, target: Scenario['target']): Scenario {
  const play = (study: PlayedStudy): boolean =>
    study
      .addRun('one', [from])
      .drawAndLabel({ size: 48 })
      .addRun('two', [to])
      .drawAndLabel({ size: 48 })
      .hasFallen();
  return { what: `Fell, from ${from} to ${to}`, scale: labels(0.5), play, target };
}

const SCENARIOS: Scenario[] = [
  ...[labels(0.3), LEVELS].flatMap(falseHolds),
  fall(0.8, 0.8, { most: 0.05 }),
  fall(0.5, 0.5, { most: 0.05 }),
  fall(0.8, 0.2, { least: 0.9 }),
  ...[0.5, 0.2, 0.05].map((positives): Scenario => ({
    what: 'A tuned judge of 0.9 holds after the advised draw',
    scale: labels(positives),
    play: (study) => holds(fitted(study, 0.9, {}, 4000).followAdvice(), 'judge 1'),
    target: { least: 0.9 },
  })),
  {
    what: "The bias of a tuned judge's kappa of 0.7, on half of 192 items",
    scale: labels(0.3),
    play: (study) =>
      (fitted(study, 0.7, { size: 192, holdout: 0.5 }).conclusions('judge 1')[0].figure.value ?? NaN) - 0.7,
    target: { within: 0.01 },
  },
];

function measure({ what, scale, play, target }: Scenario): Result {
  const random = randomLcg(1);
  const outcomes = Array.from({ length: STUDIES }, () => {
    const study = new PlayedStudy(scale, random);
    const outcome = Number(play(study));
    study.db.close();
    return outcome;
  });
  const found = mean(outcomes);
  const name = `${what} (${scale.name})`;
  if ('within' in target)
    return {
      what: name,
      measured: found.toFixed(3),
      target: `within ${target.within}`,
      met: Math.abs(found) <= target.within,
    };
  const measured = `${(100 * found).toFixed(1)}%`;
  if ('most' in target)
    return { what: name, measured, target: `≤ ${100 * target.most}%`, met: found <= target.most };
  return { what: name, measured, target: `≥ ${100 * target.least}%`, met: found >= target.least };
}

export function looks(): Result[] {
  return SCENARIOS.filter(({ what }) => ONLY.test(what)).map(measure);
}
