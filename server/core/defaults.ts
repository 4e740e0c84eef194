export const DEFAULT_STUDY = 'judgecheck.db';
export const DEMO_STUDY = 'judgecheck-demo.db';
export const DEFAULT_PORT = 4280;
export const DEFAULT_TASK = 'attempt';
export const OPEN_LINK_DEFAULTS = {
  people: 200,
  quota: null,
  exitCode: null,
  idParam: 'PROLIFIC_PID',
  checks: 0.1,
};
export const OPEN_LINK_LIMITS = { people: 10_000, checks: 0.5, idParam: /^[\w.-]{1,60}$/ };
export const PAIR_TASK = 'preference';

export const SAMPLE_DEFAULTS = { size: 96, by: ['model', 'turn', 'category'], raters: 3, seed: '1' };
