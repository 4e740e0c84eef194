<script lang="ts">
  import type { StudyComparison } from '../../../server/actions/study-comparison.js';
  import type { Document } from '../../../server/report/document.js';
  import type { Mining } from '../../../server/study/sampling/draw.js';
  import { api } from '../../shared/api.js';
  import Dialog from '../../shared/Dialog.svelte';
  import Loading from '../../shared/Loading.svelte';
  import Problem from '../../shared/Problem.svelte';
  import { forQuestion } from '../../shared/task-questions.js';
  import { Action, Resource } from '../../shared/resource.svelte.js';
  import { count, type TaskView } from '../../shared/words.js';
  import DocumentView from '../report/DocumentView.svelte';
  import FirstLook from '../report/FirstLook.svelte';
  import LoadedItems from '../report/LoadedItems.svelte';

  interface Props {
    task: TaskView;
    first: string;
    second: string;
    margin: number;
    tuning: boolean;
  }
  let { task, first, second, margin, tuning }: Props = $props();

  /** The page's tables of all judges hold these rows already. */
  const SHOWN_ELSEWHERE = ['scores', 'alt-test'];

  type Mined = Pick<Mining, 'queued'> & { notes: string[] };

  const MINED_AT_ONCE = 20;
  const compare = (flipped: boolean): Promise<StudyComparison & { document: Document }> =>
    api('GET', forQuestion('compare', task, { first, second, margin, tuning, flipped }));
  const result = new Resource(() => compare(false));
  // Reading them is a look, which the study records when they are asked for.
  let isReading = $state(false);
  const mining = new Action<Mined>();

  function mine(): Promise<void> {
    return mining.run(() =>
      api<Mined>('POST', forQuestion('mined', task), { judges: [first, second], size: MINED_AT_ONCE }),
    );
  }
</script>

<Loading resource={result} waiting="Comparing…">
  {#snippet children({ flipped, document })}
    {const sections = $derived(document.sections.filter(({ id }) => !SHOWN_ELSEWHERE.includes(id)))}
    <DocumentView document={{ ...document, sections }} />
    <div class="row">
      {#if flipped.length > 0}<button onclick={() => (isReading = true)}>
          Read the {count(flipped.length, 'item')} that flipped
        </button>{/if}
      <button disabled={mining.busy} onclick={mine}>
        Queue up to {MINED_AT_ONCE} more disagreements for labeling
      </button>
    </div>
    <Problem error={mining.error} />
    <p class="muted" role="status">
      {#if mining.result?.queued}Queued {count(mining.result.queued, 'item')}. They are marked as mined, and
        count toward the whole-run figures only.{/if}
      {mining.result?.notes.join(' ')}
    </p>
    {#if isReading}<Dialog title="Items that flipped" onclose={() => (isReading = false)}>
        <FirstLook {task}><LoadedItems {task} load={async () => (await compare(true)).flipped} /></FirstLook>
      </Dialog>
    {/if}
  {/snippet}
</Loading>
