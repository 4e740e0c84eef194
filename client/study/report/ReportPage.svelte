<script lang="ts">
  import type { Document } from '../../../server/report/document.js';
  import type { Report } from '../../../server/report/exported-types.js';
  import { api } from '../../shared/api.js';
  import Loading from '../../shared/Loading.svelte';
  import { forQuestion } from '../../shared/task-questions.js';
  import { Resource } from '../../shared/resource.svelte.js';
  import type { TaskView } from '../../shared/words.js';
  import DocumentView from './DocumentView.svelte';
  import Downloads from './Downloads.svelte';

  interface Props {
    task: TaskView;
    /** Left out, the report is about the judge that the sample was drawn by. */
    judge: string | undefined;
    where: string | undefined;
  }

  let { task, judge, where }: Props = $props();
  type Reply = { report?: Report; document: Document };
  const ask = (first: boolean): Promise<Reply> =>
    api('GET', forQuestion('report/page', task, { judge, where, first }));

  // The conclusion is shown as soon as it is known, and the rest takes longer.
  let rest = $state.raw<Resource<Reply>>();
  const conclusion = new Resource(async () => {
    const reply = await ask(true);
    rest = new Resource(() => ask(false));
    return reply;
  });
</script>

<Loading resource={conclusion} waiting="Working out the figures…">
  {#snippet children({ document })}
    <DocumentView document={rest?.value?.document ?? document}>
      {#if rest}
        <Loading resource={rest} waiting="Working out the charts…">
          {#snippet children({ report })}
            {#if report?.items}<Downloads {task} {judge} {where} />{/if}
          {/snippet}
        </Loading>
      {/if}
    </DocumentView>
  {/snippet}
</Loading>
