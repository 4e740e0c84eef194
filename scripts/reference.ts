// Writes docs/commands.md from the program's own declarations. test/cli/manual.test.ts fails when the page is stale.
import { writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { Command, Help, type Option } from 'commander';
import { command, studyCommand } from '../server/cli/study-flags.js';
import { withImportFlags } from '../server/cli/importing.js';
import { withColumnFlags, withItemFlags, withTableFlags } from '../server/cli/label-flags.js';
import { withModelFlags, withServerFlags } from '../server/cli/model-run.js';
import { createProgram } from '../server/cli/program.js';
import { withSampleFlags } from '../server/cli/sampling.js';
import { packagePath } from '../server/core/package.js';

const OPENING = `# Commands and flags

\`npm run docs\` generates this page from the program, so don't edit it. \`judgecheck COMMAND --help\` adds an example, and [exit codes](monitoring.md#exit-codes) are the same throughout.`;

/** Where each command is explained. */
const GUIDES: Record<string, string> = {
  serve: 'first-study.md#in-the-browser',
  import: 'logs.md',
  sample: 'sampling.md',
  invite: 'people.md',
  'import-labels': 'people.md#labels-made-elsewhere',
  relabel: 'improving.md#correct-labels',
  report: 'results.md',
  check: 'monitoring.md#check-a-minimum',
  history: 'monitoring.md#add-a-run',
  agree: 'results.md#report-on-a-table',
  judge: 'judges.md',
  'import-verdicts': 'judges.md#check-an-existing-judge',
  errors: 'improving.md#sort-the-errors',
  versions: 'improving.md#the-loop',
  improve: 'improving.md#let-a-model-reword-it',
  compare: 'judges.md#compare-judges',
  mine: 'sampling.md#mine-disagreements',
  rates: 'results.md#your-evaluations-rates',
  run: 'logs.md#make-logs-with-run',
  task: 'questions.md',
  export: 'results.md#exports',
  backup: 'monitoring.md#keep-the-study',
};

const help = new Help();

function describeOption(option: Option): string {
  const required = option.mandatory ? ' (required)' : '';
  return `- \`${option.flags}\`${required}: ${help.optionDescription(option)}`;
}

const flagsOf = ({ options }: Command): string[] => options.map(describeOption);
const declaredBy = (declare: (blank: Command) => Command): string[] => flagsOf(declare(new Command()));
const COMMON = declaredBy((blank) => command(blank, 'any', '', ''));
const lessCommon = (flags: string[]): string[] => flags.filter((flag) => !COMMON.includes(flag));

/** Flags that several commands share. A group may take in earlier ones. */
const GROUPS = Object.entries({
  'a study': (blank: Command) => studyCommand(blank, 'any', '', ''),
  logs: withImportFlags,
  'a draw': withSampleFlags,
  items: withItemFlags,
  labels: withColumnFlags,
  tables: withTableFlags,
  'a server': withServerFlags,
  'model calls': withModelFlags,
}).map(([name, declare]) => ({ name, flags: lessCommon(declaredBy(declare)) }));

const holdsAll = (flags: string[], others: string[]): boolean => others.every((flag) => flags.includes(flag));

/** Links to the largest groups among these flags, and lists the rest. */
function listFlags(flags: string[], groups: typeof GROUPS): string[] {
  const taken = groups.filter((group) => holdsAll(flags, group.flags));
  const links = taken
    .filter((group) => !taken.some((other) => other !== group && holdsAll(other.flags, group.flags)))
    .map(({ name }) => `[${name}](#flags-for-${name.replaceAll(' ', '-')})`);
  const own = flags.filter((flag) => !taken.some((group) => group.flags.includes(flag)));
  return [links.length > 0 ? `It takes the flags for ${links.join(', ')}.` : '', own.join('\n')];
}

function commandSection(one: Command): string[] {
  const name = one.name();
  const words = one.registeredArguments.map((argument) => {
    const word = argument.argChoices?.join('|') ?? argument.name() + (argument.variadic ? '...' : '');
    return argument.required ? `<${word}>` : `[${word}]`;
  });
  const usage = `\`${[name, ...words].join(' ')}\`: ${one.description()} ([guide](${GUIDES[name]})).`;
  return [`## \`${name}\``, usage, ...listFlags(lessCommon(flagsOf(one)), GROUPS)];
}

export function commandReference(): string {
  const blocks = [
    OPENING,
    'Every command takes these:',
    COMMON.join('\n'),
    ...createProgram().commands.flatMap(commandSection),
    ...GROUPS.flatMap(({ name, flags }, index) => [
      `## Flags for ${name}`,
      ...listFlags(flags, GROUPS.slice(0, index)),
    ]),
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}

if (process.argv[1] === fileURLToPath(import.meta.url))
  writeFileSync(packagePath('docs/commands.md'), commandReference());
