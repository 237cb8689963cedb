/** Of idle buffers that are kept for the next tensor of their size. */
const MOST_IDLE_BYTES = 2 ** 29;

const keyOf = ({ size, usage }: Pick<GPUBuffer, 'size' | 'usage'>): string => `${size} ${usage}`;

/** The buffers that a recording names. Nothing else may be given one while it can still be played. */
interface Reserve {
  idle: Map<string, GPUBuffer[]>;
  released: Set<GPUBuffer>;
  isOver: boolean;
}

/** Stands in for tfjs's pool, which never shrinks and knows nothing of recordings. */
export class Buffers {
  readonly #device: GPUDevice;
  readonly #idle = new Map<string, GPUBuffer[]>();
  #idleBytes = 0;
  #reserving: Reserve | undefined;
  readonly #reserved = new WeakMap<GPUBuffer, { reserve: Reserve; isConstant: boolean }>();

  constructor(device: GPUDevice) {
    this.#device = device;
  }

  acquireBuffer(size: number, usage: number, mappedAtCreation = false): GPUBuffer {
    const reserve = this.#reserving;
    // The host writes these, which playing a recording does not repeat.
    const isConstant = mappedAtCreation || (usage & GPUBufferUsage.UNIFORM) !== 0;
    const reusable = reserve ? !isConstant : !mappedAtCreation;
    const idle = reusable
      ? (reserve?.idle ?? this.#idle).get(keyOf({ size, usage }))?.pop()
      : undefined;
    const buffer = idle ?? this.#device.createBuffer({ size, usage, mappedAtCreation });
    if (reserve) {
      reserve.released.delete(buffer);
      this.#reserved.set(buffer, { reserve, isConstant });
    } else if (idle) this.#idleBytes -= size;
    return buffer;
  }

  releaseBuffer(buffer: GPUBuffer): void {
    const { reserve, isConstant } = this.#reserved.get(buffer) ?? {};
    if (reserve && !reserve.isOver) {
      reserve.released.add(buffer);
      if (!isConstant) reserve.idle.getOrInsert(keyOf(buffer), []).push(buffer);
    } else if (reserve || this.#idleBytes + buffer.size > MOST_IDLE_BYTES) buffer.destroy();
    else {
      this.#idle.getOrInsert(keyOf(buffer), []).push(buffer);
      this.#idleBytes += buffer.size;
    }
  }

  /** Sets aside every buffer that is acquired until `end`. Disposing of the result frees them. */
  reserve(): Disposable & { end(): void } {
    const reserve: Reserve = { idle: new Map(), released: new Set(), isOver: false };
    this.#reserving = reserve;
    return {
      end: () => (this.#reserving = undefined),
      [Symbol.dispose]() {
        reserve.isOver = true;
        for (const buffer of reserve.released) buffer.destroy();
      },
    };
  }

  /** After a failed allocation, any of them may be no buffer at all. */
  dispose(): void {
    for (const buffer of this.#idle.values().flatMap((buffers) => buffers)) buffer.destroy();
    this.#idle.clear();
    this.#idleBytes = 0;
  }
}
