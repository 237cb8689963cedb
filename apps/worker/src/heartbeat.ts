import type { Progress } from '@credence/contracts';
import { AttemptSuperseded, type Attempt } from '@credence/registry';

const INTERVAL_MS = 400;

export interface Heartbeat extends AsyncDisposable {
  /** Keeps a report for the next beat. */
  report: (progress: Progress) => void;
  /** Beats now. Never rejects. */
  flush: () => Promise<void>;
  /** Aborts when the run is cancelled or given to another worker. */
  superseded: AbortSignal;
}

/** Beats from this process, because the job's own is blocked while TensorFlow runs. */
export function startHeartbeat(attempt: Attempt): Heartbeat {
  const controller = new AbortController();
  const reports: Progress[] = [];
  let beating: Promise<void> | undefined;

  async function beat(): Promise<void> {
    const { length } = reports;
    try {
      await attempt.beat([...reports]);
      reports.splice(0, length);
    } catch (error) {
      if (error instanceof AttemptSuperseded) controller.abort(error);
      else attempt.registry.report(error);
    }
    beating = undefined;
  }
  const beatOnce = (): Promise<void> => (beating ??= beat());
  const timer = setInterval(() => void beatOnce(), INTERVAL_MS);

  return {
    report: (progress) => reports.push(progress),
    async flush() {
      await beating;
      await beatOnce();
    },
    superseded: controller.signal,
    async [Symbol.asyncDispose]() {
      clearInterval(timer);
      await beating;
    },
  };
}
