interface Setting {
  /** The words that a warning uses for conversations that differ in this setting. */
  mixed: string;
  /** What one of its values is called. Set only if each value gets rows of its own without being asked for. */
  ownRows?: string;
  /** Only some sources record it, so not knowing it is no sign of a difference. */
  mayBeUnknown?: boolean;
}

/** The fields in which runs that measure different things differ. */
export const SETTINGS: Record<string, Setting> = {
  promptType: { mixed: 'of different prompt types', ownRows: 'prompt type' },
  persona: { mixed: 'of different personas', ownRows: 'persona' },
  direction: { mixed: 'of both directions' },
  prompts: { mixed: 'held under different prompts' },
  assistantPersuasionDegree: { mixed: 'with different degrees of persuasion', mayBeUnknown: true },
  plannedTurns: { mixed: 'planned with different numbers of turns', mayBeUnknown: true },
  temperature: { mixed: 'held at different temperatures', mayBeUnknown: true },
};
