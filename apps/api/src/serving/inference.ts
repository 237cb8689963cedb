import { badInput, LIMITS, pastLimit, type Manifest, type Question } from '@credence/contracts';
import type { Registry, Served } from '@credence/registry';

import { Batcher, loadOf, type Response } from './batcher.ts';
import { InferenceProcess } from './process.ts';

type Target = Served & { explain: boolean };

/** Tables, images and enlargements each have a process, so that a quick answer never waits for a slow one. */
export class Inference implements Disposable {
  readonly #processes = new DisposableStack();
  readonly #lanes: Record<'rows' | 'images' | 'enlargements', Batcher<Target>>;

  constructor(registry: Registry) {
    const lane = ({ smallWork = false } = {}): Batcher<Target> => {
      const child = this.#processes.use(new InferenceProcess(registry, smallWork));
      return new Batcher(async ({ version: { sha256 }, point, moveId, explain }, questions) => {
        const answered = await child.answer({ sha256, point, explain, questions });
        if (moveId !== null)
          registry.traffic.add(moveId, answered.standing.calibrated, answered.tally);
        return answered;
      });
    };
    this.#lanes = { rows: lane({ smallWork: true }), images: lane(), enlargements: lane() };
  }

  ask(served: Served, question: Question, explain: boolean): Promise<Response> {
    const { version, point, moveId } = served;
    const kind = 'rows' in question ? 'rows' : 'images';
    if (loadOf(question) === 0) throw badInput(`There are no ${kind}.`);
    if (loadOf(question) > 1)
      throw tooMany(kind === 'rows' ? LIMITS.requestRows : LIMITS.requestImages, kind);
    const key = JSON.stringify([version.id, moveId, point, explain]);
    if ((version.manifest as Manifest).task !== 'super-resolution' || !('images' in question))
      return this.#lanes[kind].ask(key, { ...served, explain }, question);
    if (question.images.length > 1) throw tooMany(1, 'image to enlarge');
    // An enlargement gains nothing from a batch, and would wait for the others in it.
    return this.#lanes.enlargements.ask(crypto.randomUUID(), { ...served, explain }, question);
  }

  [Symbol.dispose](): void {
    this.#processes.dispose();
  }
}

const tooMany = (limit: number, unit: string): Error =>
  badInput(`${pastLimit('The request', limit, unit).message} For more, score a file.`);
