<!-- The labelled items behind a mark. Closing it takes back the step that it added to the history. -->
<script lang="ts" module>
  import { untrack } from 'svelte';
  import { describeValue } from '../../../server/core/fields.js';
  import { plain } from '../../../server/report/numbers.js';
  import type { ReviewedItem } from '../../../server/study/review.js';
  import { api } from '../../shared/api.js';
  import Dialog from '../../shared/Dialog.svelte';
  import Loading from '../../shared/Loading.svelte';
  import { forQuestion } from '../../shared/questions.js';
  import { Resource } from '../../shared/resource.svelte.js';
  import { whereIn, route } from '../../shared/route.js';
  import { type TaskView, count } from '../../shared/words.js';
  import Paged from '../Paged.svelte';
  import ItemCard from './ItemCard.svelte';

  let wasOpenedHere = false;
  addEventListener('hashchange', ({ oldURL, newURL }) => {
    wasOpenedHere = !/[?&]items=/.test(oldURL) && oldURL.split('?')[0] === newURL.split('?')[0];
  });
</script>

<script lang="ts">
  let { task, query }: { task: TaskView; query: string } = $props();
  const items = new Resource(() => api<ReviewedItem[]>('GET', forQuestion(`report/items?${query}`, task)));
  const { reference, judge, verdict, errors, within, where } = Object.fromEntries(
    new URLSearchParams(untrack(() => query)),
  );

  function describe(): string {
    const part = Object.entries(whereIn(where)).map(([field, values]) =>
      describeValue(field, values.join(' or ')),
    );
    const answer = (text: string): string => (within ? `about ${plain(Number(text))}` : text);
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
  <Loading resource={items}>
    {#snippet children(all)}
      <p class="muted">
        {count(all.length, 'labelled item')}. Held-out items and split votes are never listed.
      </p>
      <Paged entries={all} toKey={({ id }) => id}>
        {#snippet children(item)}<ItemCard {task} {item} />{/snippet}
      </Paged>
    {/snippet}
  </Loading>
</Dialog>
