import {
  CredenceError,
  errorOf,
  LIMITS,
  type Answer,
  type Answered,
  type Question,
  type Standing,
} from '@credence/contracts';

const MOST_WAITING = 1000;
/** In full requests. */
const MOST_LOAD = 32;
const LONGEST_WAIT_MS = 10_000;

export interface Response extends Standing {
  answers: Answer[];
}

interface Waiting<Target> extends PromiseWithResolvers<Response> {
  key: string;
  target: Target;
  question: Question;
  load: number;
  since: number;
}

/** As a share of the most that one request may hold. */
export const loadOf = (question: Question): number =>
  'rows' in question
    ? question.rows.length / LIMITS.requestRows
    : question.images.length / LIMITS.requestImages;

/** Sends a request at once if nothing is being answered. Those that arrive meanwhile go together next. */
export class Batcher<Target> {
  readonly #answer: (target: Target, questions: Question[]) => Promise<Answered>;
  #waiting: Waiting<Target>[] = [];
  #load = 0;
  #busy = false;

  constructor(answer: (target: Target, questions: Question[]) => Promise<Answered>) {
    this.#answer = answer;
  }

  /** @param key Equal for targets that may share a batch. */
  ask(key: string, target: Target, question: Question): Promise<Response> {
    const since = performance.now();
    const waited = since - (this.#waiting[0]?.since ?? since);
    if (
      this.#waiting.length >= MOST_WAITING ||
      this.#load >= MOST_LOAD ||
      waited > LONGEST_WAIT_MS
    ) {
      return Promise.reject(
        new CredenceError(
          'RATE_LIMITED',
          'Too many predictions are waiting. Try again shortly, or score a file.',
        ),
      );
    }
    const request = {
      ...Promise.withResolvers<Response>(),
      key,
      target,
      question,
      load: loadOf(question),
      since,
    };
    this.#waiting.push(request);
    this.#load += request.load;
    if (!this.#busy) void this.#drain();
    return request.promise;
  }

  async #drain(): Promise<void> {
    this.#busy = true;
    while (this.#waiting.length > 0) {
      const batch = this.#take();
      try {
        const { results, standing } = await this.#answer(
          batch[0]!.target,
          batch.map(({ question }) => question),
        );
        for (const [i, result] of results.entries())
          if (Array.isArray(result)) batch[i]!.resolve({ ...standing, answers: result });
          else batch[i]!.reject(errorOf(result));
      } catch (error) {
        for (const { reject } of batch) reject(error);
      }
    }
    this.#busy = false;
  }

  /** The oldest request, and as many like it as make a full one. */
  #take(): Waiting<Target>[] {
    const [{ key }] = this.#waiting as [Waiting<Target>];
    let load = 0;
    const { taken = [], left = [] } = Object.groupBy(this.#waiting, (each) =>
      each.key === key && (load += each.load) <= 1 ? 'taken' : 'left',
    );
    this.#waiting = left;
    this.#load = left.reduce((sum, each) => sum + each.load, 0);
    return taken;
  }
}
