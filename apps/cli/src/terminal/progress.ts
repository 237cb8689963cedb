import type { RunState } from '@credence/client';

type State = Pick<RunState, 'stage' | 'progress' | 'history'> &
  Partial<Pick<RunState, 'waitingFor'>>;

const BAR_WIDTH = 20;
/** A log gets a line this often, and at each new stage. */
const LOG_INTERVAL_MS = 2000;

export interface ProgressLine extends Disposable {
  show: (state: State) => void;
}

/** Shows a run on standard error: as one line that changes on a terminal, or as a few lines in a log. */
export function progressLine(title: string): ProgressLine {
  const { stderr } = process;
  const rewrite = (text: string): void => {
    stderr.cursorTo(0);
    stderr.write(text.slice(0, (stderr.columns || 80) - 1));
    stderr.clearLine(1);
  };
  let logged: { stage?: string | null | undefined; at: number } = { at: 0 };
  return {
    show(state) {
      const text = `${title}: ${describe(state)}`;
      if (stderr.isTTY) return rewrite(text);
      const recent = state.progress === null || Date.now() - logged.at < LOG_INTERVAL_MS;
      const stage = state.stage ?? state.waitingFor;
      if (stage === logged.stage && recent) return;
      logged = { stage, at: Date.now() };
      console.error(text);
    },
    [Symbol.dispose]() {
      if (stderr.isTTY) rewrite('');
    },
  };
}

function describe({ stage, waitingFor, progress, history: [last] }: State): string {
  if (stage === null) return `waiting for ${waitingFor ?? 'a worker'}`;
  if (progress === null) return stage;
  const bar = '█'.repeat(Math.round(progress * BAR_WIDTH)).padEnd(BAR_WIDTH, '░');
  return `${bar} ${last ? `epoch ${last.epoch}, validation loss ${last.validationLoss.toFixed(4)}` : stage}`;
}
