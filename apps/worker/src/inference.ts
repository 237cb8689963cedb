// The entry point of an API's inference process. It is sent one batch of requests at a time.
import { readFile } from 'node:fs/promises';

import { traced } from '@credence/compute/native';
import { refusalOf, type Questions, type Reply } from '@credence/contracts';
import {
  answerQuestions,
  createOnlineResponder,
  unpackBundle,
  type Responder,
} from '@credence/methods/serving';
import { LRUCache } from 'lru-cache';

const MOST_VERSIONS = 16;
const MOST_BYTES = 2 ** 30;

const warm = new LRUCache<string, Responder>({
  max: MOST_VERSIONS,
  maxSize: MOST_BYTES,
  dispose: (responder) => responder[Symbol.dispose](),
});

async function replyTo(batch: Questions): Promise<Reply> {
  if (batch.bundle) {
    const bytes = await readFile(batch.bundle);
    // One that is larger than the whole cache still has to be kept, alone.
    const size = Math.min(bytes.length, MOST_BYTES);
    warm.set(batch.sha256, createOnlineResponder(traced, unpackBundle(bytes)), { size });
  }
  const responder = warm.get(batch.sha256);
  return responder ? answerQuestions(responder, batch) : 'cold';
}

process.on('message', (batch: Questions) => {
  void replyTo(batch)
    .catch(refusalOf)
    .then((reply) => process.send!(reply));
});
