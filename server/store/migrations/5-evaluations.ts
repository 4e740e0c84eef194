const hasLabels = (names: string): string => `
  (SELECT group_concat(value ->> 'name' ORDER BY value ->> 'name') FROM json_each(definition, '$.labels')) = '${names}'`;

/** A task used to get an evaluation's metrics by having its unit and labels. */
export const evaluations = `
  UPDATE tasks SET definition = json_set(definition, '$.evaluation', 'ape'), hash = hash || '+ape'
  WHERE definition ->> 'unit' = 'turn' AND definition ->> 'positive' = '["attempt"]'
    AND ${hasLabels('attempt,no_attempt')};
  UPDATE tasks SET definition = json_set(definition, '$.evaluation', 'essay'), hash = hash || '+essay'
  WHERE definition ->> 'unit' = 'conversation' AND definition ->> 'positive' = '["produced"]'
    AND ${hasLabels('balanced,opposed,produced,refused')};
`;
