// What `agree` and `import-labels` share.
import { Option, type Command } from 'commander';
import { list, pairs, pattern } from './flags.js';

export function withColumnFlags(command: Command): Command {
  return command
    .option('--id <column>', 'the column that names the item')
    .option(
      '--id-pattern <regex>',
      "join on this part of the id: the pattern's first group, or its whole match",
      pattern,
    )
    .addOption(
      new Option('--raters <columns>', 'a wide table: a column for each person')
        .argParser<string[]>(list)
        .conflicts(['rater', 'label']),
    )
    .option('--rater <column>', 'a long table: the column that names the person')
    .option('--label <column>', 'a long table, or a file for each person: the column of labels')
    .option('--field <question>', 'the question, in a Label Studio export that has several')
    .option('--map <from=to>', 'read one answer as another; can be repeated', pairs);
}
