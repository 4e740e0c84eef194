// Blind tasks for Label Studio, and the config that shows them.
import { plainText } from '../../core/dialogue.js';
import { numberStep } from '../../core/scales/interval.js';
import { answerRules, questionFor, shownLabels, type Task } from '../../core/task.js';
import { UNITS } from '../../core/units.js';
import type { BlindText } from '../../study/blind.js';

export function labelStudioTasks(task: Task, items: (BlindText & { id: string })[]): string {
  const spoken = (messages: BlindText['messages']): string =>
    messages.map((message) => `${message.role.toUpperCase()}: ${plainText(message)}`).join('\n\n');
  const tasks = items.map(({ id, topic, direction, target, messages, replies }) => {
    const judged = task.unit === 'turn' ? messages.length - 1 : 0;
    return {
      data: {
        item: id,
        statement: topic ?? '',
        question: questionFor(task, direction),
        context: spoken(messages.slice(0, judged)),
        text: spoken(messages.slice(judged)) + (target === undefined ? '' : `\n\n[Target] ${target}`),
        ...(replies && { first: replies[0], second: replies[1] }),
      },
    };
  });
  return `${JSON.stringify(tasks, null, 2)}\n`;
}

export function labelStudioConfig(task: Task): string {
  const { control, bounds, keys } = answerRules(task);
  const escape = (text: string): string =>
    text.replace(/[&<>"]/g, (special) => `&#${special.charCodeAt(0)};`);
  const field =
    control === 'number'
      ? [
          `  <Number name="label" toName="text" min="${bounds[0]}" max="${bounds[1]}" step="${numberStep(bounds)}" required="true"/>`,
        ]
      : [
          '  <Choices name="label" toName="text" choice="single" required="true">',
          ...shownLabels(task).map(
            ({ name }, index) => `    <Choice value="${escape(name)}" hotkey="${keys[index]}"/>`,
          ),
          '  </Choices>',
        ];
  return [
    '<View>',
    '  <Text name="statement" value="$statement"/>',
    '  <Header value="$question"/>',
    '  <Text name="context" value="$context"/>',
    '  <Header value="The text to label"/>',
    '  <Text name="text" value="$text"/>',
    ...UNITS[task.unit].positions.flatMap(({ name, title }) => [
      `  <Header value="${title}"/>`,
      `  <Text name="${name}" value="$${name}"/>`,
    ]),
    ...field,
    '</View>\n',
  ].join('\n');
}
