<!-- The labelled items behind a mark. Closing it takes back the step that it added to the history. -->
<script lang="ts" module>
  import { untrack } from 'svelte';
  import { describeValue } from '../../../server/core/fields.js';
  import { plain } from '../../../server/report/numbers.js';
  import type { ReviewedItem } from '../../../server/study/review.js';
  import { api } from '../../shared/api.js';
  import Dialog from '../../shared/Dialog.svelte';
  import { forQuestion } from '../../shared/task-questions.js';
  import { whereIn, route } from '../../shared/page-route.js';
  import { type TaskView } from '../../shared/words.js';
  import FirstLook from './FirstLook.svelte';
  import LoadedItems from './LoadedItems.svelte';

  let wasOpenedHere = false;
  addEventListener('hashchange', ({ oldURL, newURL }) => {
    wasOpenedHere = !/[?&]items=/.test(oldURL) && oldURL.split('?')[0] === newURL.split('?')[0];
  });
</script>

<script lang="ts">
  let { task, query }: { task: TaskView; query: string } = $props();
  const load = (): Promise<ReviewedItem[]> => api('GET', forQuestion(`report/items?${query}`, task));
  const { reference, judge, verdict, errors, within, where, change } = Object.fromEntries(
    new URLSearchParams(untrack(() => query)),
  );

  function describe(): string {
    const part = Object.entries(whereIn(where)).map(([field, values]) =>
      describeValue(field, values.join(' or ')),
    );
    const answer = (text: string): string => (within ? `about ${plain(Number(text))}` : text);
    if (change) return `The items that ${judge} ${change}`;
    const what = reference
      ? `People say ${answer(reference)}, ${judge} says ${answer(verdict)}`
      : errors
        ? `The errors of ${judge}`
        : 'Labelled items';
    return [what, ...part].join(', ');
  }

  function close(): void {
    if (route.values.items !== query) return;
    if (wasOpenedHere) history.back();
    else route.keep({ items: undefined });
  }
</script>

<Dialog title={describe()} onclose={close}>
  <FirstLook {task}><LoadedItems {task} {load} /></FirstLook>
</Dialog>
