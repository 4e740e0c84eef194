import type { Command } from 'commander';
import { manualPage } from '../../core/package.js';
import { httpUrl, studyCommand, suggest, withStudy, type StudyFlags } from '../flags.js';
import { show } from '../output.js';

export function invite(program: Command): void {
  studyCommand(program, 'invite <names...>', 'make a private link for each annotator', 'invite ana ben')
    .option(
      '--public-url <url>',
      'the address in the links (default: where the study was last served)',
      httpUrl,
    )
    .action(async (names: string[], flags: StudyFlags & { publicUrl?: string }) => {
      const { inviteTeam } = await import('../../actions/invite.js');
      const links = await withStudy(flags, (db, task) => inviteTeam(db, task, names, flags.publicUrl));
      const words = (): string => links.map(({ name, url }) => `${name}: ${url}`).join('\n');
      show(
        flags,
        links,
        words,
        `send each person their link, and keep ${suggest(flags, 'serve')} running. ${manualPage('sharing')} says how other computers reach it.`,
      );
    });
}
