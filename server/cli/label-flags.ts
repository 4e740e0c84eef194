// What the commands that read tables of labels or verdicts share.
import { Option, type Command } from 'commander';
import { SCALE_NAMES } from '../core/scales/rules.js';
import { list, pairs, pattern, repeated } from './study-flags.js';

/** Column names match in any letter case. */
const columnPattern = (text: string): RegExp => new RegExp(pattern(text), 'i');

export function withItemFlags(command: Command): Command {
  const named = command
    .option('--id <columns>', 'the column that names the item, or several that do so together')
    .option(
      '--id-pattern <regex>',
      "join on this part of the id: the pattern's first group, or its whole match",
      pattern,
    );
  return withLocationFlags(named);
}

/** Where in its file a table lies. */
export function withLocationFlags(command: Command): Command {
  return command
    .option('--sheet <name>', 'read only this sheet of a workbook')
    .option('--rows <path>', 'the dotted path to the list of records in a JSON document');
}

export function withColumnFlags(command: Command): Command {
  return withItemFlags(command)
    .addOption(
      new Option(
        '--layout <layout>',
        'a row is an item (wide), a label (long), a person (people), or votes (counts)',
      ).choices(['wide', 'long', 'people', 'counts']),
    )
    .addOption(
      new Option('--raters <columns>', 'a wide table: a column for each person')
        .argParser<string[]>(list)
        .conflicts(['rater', 'label']),
    )
    .option('--rater <column>', 'the column that names the person')
    .option('--label <column>', 'a long table, or a file for each person: the column of labels')
    .option('--items <regex>', 'a row for each person: the columns that are items', columnPattern)
    .option(
      '--person-per-file',
      "each Label Studio export is another person's, though they are of one project",
    )
    .option('--field <question>', 'the question, in a Label Studio or Argilla export that has several')
    .option(
      '--map <from=to>',
      'read one answer as another, or with nothing after = as none; can be repeated',
      pairs,
    );
}

/** For a table that is read with no task, which leaves the labels themselves to be settled. */
export function withTableFlags(command: Command): Command {
  return withColumnFlags(command)
    .option('--judge <column>', "a column of a judge's labels; can be repeated", repeated)
    .option('--reference <column>', 'a column of adjudicated labels')
    .addOption(
      new Option(
        '--scale <scale>',
        'answers are labels (the default), ordered levels, numbers, or votes on pairs',
      ).choices(SCALE_NAMES),
    )
    .option(
      '--labels <labels>',
      "every label, the levels from the lowest, the names of A, B and tie, or the columns of votes; a judge's answer outside them counts as failed",
      list,
    )
    .option('--positive <labels>', 'the labels that precision, recall and F1 are about', list);
}
