import { InvalidArgumentError, type Command } from 'commander';
import { OPEN_LINK_DEFAULTS, OPEN_LINK_LIMITS } from '../../core/defaults.js';
import { UsageError } from '../../core/errors.js';
import type { OpenLink } from '../../core/open-link.js';
import { manualPage } from '../../core/package.js';
import { count } from '../../core/text.js';
import {
  decimalNumber,
  httpUrl,
  name,
  studyCommand,
  suggest,
  wholeNumber,
  withStudy,
  type StudyFlags,
} from '../study-flags.js';
import { show, warn } from '../output.js';

interface InviteFlags extends StudyFlags, Partial<OpenLink> {
  publicUrl?: string;
  open?: boolean;
  close?: boolean;
}

function parameterName(text: string): string {
  if (OPEN_LINK_LIMITS.idParam.test(text)) return text;
  throw new InvalidArgumentError('Use 1 to 60 letters, digits, dots, _ and -.');
}

export function invite(program: Command): void {
  const { people, idParam, checks } = OPEN_LINK_DEFAULTS;
  studyCommand(
    program,
    'invite [names...]',
    'make a private link for each annotator, or one for many',
    'invite ana ben',
  )
    .option(
      '--public-url <url>',
      'the address in the links (default: where the study was last served)',
      httpUrl,
    )
    .option('--open', 'make one link by which anyone can join')
    .option('--people <n>', `how many may join (default: ${people})`, wholeNumber(1, OPEN_LINK_LIMITS.people))
    .option('--quota <n>', 'how many items each labels (default: no limit)', wholeNumber(1))
    .option(
      '--id-param <name>',
      `the parameter that holds a person's id (default: ${idParam})`,
      parameterName,
    )
    .option('--code <text>', 'the completion code (default: a random one)', name)
    .option(
      '--exit-code <text>',
      'the code for someone who is stopped, or ends without earning the other',
      name,
    )
    .option(
      '--checks <share>',
      `the share of items that are hidden checks; at 0 nobody is stopped (default: ${checks})`,
      decimalNumber(0, OPEN_LINK_LIMITS.checks),
    )
    .option('--close', 'let nobody else join by the open link')
    .action(async (names: string[], flags: InviteFlags) => {
      const { study, task, run, json, publicUrl, open, close, ...settings } = flags;
      const common = { study, task, run, json };
      if ([names.length > 0, open, close].filter(Boolean).length !== 1)
        throw new UsageError({ problem: 'Give names, or --open, or --close: one of the three.' });
      if (open) return inviteAnyone(common, settings, publicUrl);
      if (Object.keys(settings).length > 0)
        throw new UsageError({
          problem: '--people, --quota, --id-param, --code, --exit-code and --checks need --open.',
        });
      return close ? closeLink(common) : inviteByName(common, names, publicUrl);
    });
}

async function inviteByName(flags: StudyFlags, names: string[], publicUrl?: string): Promise<void> {
  const { inviteTeam } = await import('../../actions/invite.js');
  const links = await withStudy(flags, (db, task) => inviteTeam(db, task, names, publicUrl));
  const words = (): string => links.map(({ name, url }) => `${name}: ${url}`).join('\n');
  show(
    flags,
    links,
    words,
    `send each person their link, and keep ${suggest(flags, 'serve')} running. ${manualPage('people')} says how other computers reach it.`,
  );
}

function describeLink({ people, quota, idParam, code, exitCode, checks }: OpenLink): string {
  const work = quota === null ? 'until no item is left' : count(quota, 'item');
  return [
    `Up to ${count(people, 'person', 'people')} can join, under the id in ?${idParam}= or one that they type.`,
    `Each labels ${work}, and then gets the code ${code}.`,
    exitCode === null
      ? 'Anyone who ends otherwise is told to ask you for their pay. --exit-code gives them a code instead.'
      : `Anyone who ends otherwise gets the code ${exitCode}.`,
    checks === 0
      ? 'There are no hidden checks, and nobody is stopped.'
      : `The share of hidden checks is ${checks}.`,
  ].join('\n');
}

async function inviteAnyone(
  flags: StudyFlags,
  settings: Partial<OpenLink>,
  publicUrl?: string,
): Promise<void> {
  const { inviteCrowd } = await import('../../actions/invite.js');
  const { invitation, link, warnings } = await withStudy(flags, (db, task) =>
    inviteCrowd(db, task, settings, publicUrl),
  );
  for (const warning of warnings) warn(`${warning} Add them on the owner's Crowd page.`);
  show(
    flags,
    invitation,
    () => `${invitation.url}\n\n${describeLink(link)}`,
    `post the link, and keep ${suggest(flags, 'serve')} running. ${manualPage('people')} is the guide.`,
  );
}

async function closeLink(flags: StudyFlags): Promise<void> {
  const { closeOpenLink } = await import('../../actions/invite.js');
  await withStudy(flags, closeOpenLink);
  show(
    flags,
    { closed: true },
    () => 'The open link is closed. Those who have joined can finish.',
    `get what is needed to pay them with ${suggest(flags, 'export people')}.`,
  );
}
