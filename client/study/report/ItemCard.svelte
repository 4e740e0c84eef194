<script lang="ts">
  import { describeValue } from '../../../server/core/fields.js';
  import type { ReviewedItem } from '../../../server/study/review.js';
  import Cover from '../../shared/Cover.svelte';
  import Conversation from '../../shared/transcript/Conversation.svelte';
  import { labelTitle, type TaskView } from '../../shared/words.js';
  import Opinions from '../Opinions.svelte';

  interface Props {
    task: TaskView;
    item: ReviewedItem;
    cover?: ReturnType<typeof Cover>;
  }

  let { task, item, cover = $bindable() }: Props = $props();
</script>

<p class="muted">
  {[
    ...Object.entries(item.fields)
      .filter(([, value]) => value !== 'unknown')
      .map(([field, value]) => describeValue(field, value)),
    item.conversation,
    ...(item.mined ? ['mined'] : []),
  ].join(' · ')}
</p>
<Conversation {task} text={item.text} sides={item.sides} bind:cover />
<Opinions
  opinions={[
    ...(item.ruling
      ? [{ who: 'Adjudicated', says: labelTitle(task, item.ruling.label), why: item.ruling.reason }]
      : []),
    ...item.labels.map(({ annotator, label, note, status }) => ({
      who: status === 'counted' ? annotator : `${annotator} (${status})`,
      says: labelTitle(task, label),
      why: note,
    })),
    ...item.verdicts.map(({ judge, label, error, rationale }) => ({
      who: `${judge} (judge)`,
      says: label === null ? `Failed: ${error}` : labelTitle(task, label),
      why: rationale,
    })),
  ]}
/>
