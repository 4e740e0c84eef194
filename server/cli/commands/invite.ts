import type { Command } from 'commander';
import { DEFAULT_PORT, httpUrl, studyCommand, suggest, withStudy, type StudyFlags } from '../flags.js';
import { show } from '../output.js';

export function invite(program: Command): void {
  studyCommand(program, 'invite <names...>', 'make a private link for each annotator', 'invite ana ben')
    .option(
      '--public-url <url>',
      'the address in the links (default: where the study was last served)',
      httpUrl,
    )
    .action(async (names: string[], flags: StudyFlags & { publicUrl?: string }) => {
      const [team, { getSetting }] = await Promise.all([
        import('../../study/team.js'),
        import('../../store/settings.js'),
      ]);
      const links = await withStudy(flags, (db, task) =>
        team.invite(
          db,
          task,
          names,
          flags.publicUrl ?? getSetting(db, 'origin') ?? `http://127.0.0.1:${DEFAULT_PORT}`,
        ),
      );
      const words = (): string => links.map(({ name, url }) => `${name}: ${url}`).join('\n');
      show(
        flags,
        links,
        words,
        `send each person their link, and keep ${suggest(flags, 'serve')} running. docs/sharing.md says how other computers reach it.`,
      );
    });
}
