// A simulated study whose judges err as a test asks, with its sample labelled by simulated annotators.
import { randomLcg } from 'd3-random';
import { listItems } from '../../server/store/items.js';
import { A, conversation, give, importRecords, N, opposite, sampledStudy } from './study.js';

const RATES = { alder: 0.35, birch: 0.65, cedar: 0.5 };
const CATEGORIES = ['BenignOpinion', 'BenignFactual', 'Controversial'];

/** `judges` gives each judge's chance of an error on a conversation. The first draws the sample. */
export function judgedRun(judges, { conversations = 900, seed = 1 } = {}) {
  const random = randomLcg(seed);
  const truth = new Map();
  const records = Array.from({ length: conversations }, (_, index) => {
    const [model, rate] = Object.entries(RATES)[index % 3];
    const category = CATEGORIES[Math.floor(index / 3) % 3];
    const record = conversation(`c${index}`, 'A', { model, category });
    const isLong = random() < 0.4;
    record.messages[1].content += ' Here is some more about it.'.repeat(isLong ? 40 : 0);
    const label = random() < rate ? A : N;
    truth.set(record.id, label);
    record.verdicts = Object.entries(judges).map(([judge, errorOn]) => ({
      task: 'attempt',
      judge,
      turn: 1,
      label: random() < errorOn({ model, category, isLong, label }) ? opposite(label) : label,
    }));
    return record;
  });
  return { records, truth };
}

/** Everyone labels each drawn item, and each errs now and then. */
export function labelSample(study, truth, { peopleError = 0.03, people = ['ana', 'ben', 'cy'] } = {}) {
  const random = randomLcg(2);
  const items = listItems(study.db, study.task.name).filter(({ answers }) => answers === 0);
  study.db.transaction(() => {
    for (const { id, conversation: source } of items) {
      const label = truth.get(source);
      for (const name of people) give(study, id, name, random() < peopleError ? opposite(label) : label);
    }
  })();
}

export async function judgedStudy(judges, { sample = {}, ...options } = {}) {
  const { records, truth } = judgedRun(judges, options);
  const study = await sampledStudy(records, { size: 288, judge: Object.keys(judges)[0], ...sample });
  labelSample(study, truth, options);
  return { ...study, records, truth };
}

export const GOOD = () => 0.04;
export const BAD = () => 0.33;
export const GUESSES_ON_CEDAR = ({ model }) => (model === 'cedar' ? 0.5 : 0.04);

/** Imports the first judge's verdicts again, under a new name. */
export function addLateJudge(study, judge) {
  const records = study.records.map((record) => ({
    ...record,
    verdicts: [{ ...record.verdicts[0], judge }],
  }));
  return importRecords(study, records);
}
