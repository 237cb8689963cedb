import type { Layer, Network } from './network.ts';

type Unnamed<T> = T extends Layer ? Omit<T, 'name'> : never;

/** A point in a network under construction. Each method adds a layer, and returns the point after it. */
export class Sketch {
  readonly network: Network;
  readonly name: string;
  /** Of one row; after `denseStack` or `stack`, of one member's row. */
  readonly shape: number[];

  private constructor(network: Network, name: string, shape: number[]) {
    this.network = network;
    this.name = name;
    this.shape = shape;
  }

  static input(shape: number[]): Sketch {
    return new Sketch({ input: 'x', layers: [] }, 'x', shape);
  }

  /** The size of the last axis. */
  get units(): number {
    return this.shape.at(-1)!;
  }

  get size(): number {
    return this.shape.reduce((product, each) => product * each, 1);
  }

  /** Renames the layer that was just added, for a method to ask for. */
  named(name: string): Sketch {
    const last = this.network.layers.at(-1);
    if (last?.name !== this.name) throw new Error(`${this.name} is not the newest layer.`);
    last.name = name;
    return new Sketch(this.network, name, this.shape);
  }

  /** With `members`, that many independent layers, stacked. */
  dense(units: number, members?: number): Sketch {
    const layer = { input: this.name, inputs: this.units, units };
    return this.#add(
      members ? { kind: 'denseStack', members, ...layer } : { kind: 'dense', ...layer },
      [units],
    );
  }

  conv(units: number, size: number, stride = 1, bias = false): Sketch {
    const layer = {
      input: this.name,
      inputs: this.units,
      units,
      size,
      stride,
      ...(bias && { bias }),
    };
    return this.#add({ kind: 'conv', ...layer }, [...this.#sides(stride), units]);
  }

  /** Undoes the shape of a convolution whose input had the shape `to`. */
  convTranspose(to: number[], size: number, stride: number): Sketch {
    const [height, width, units] = to as [number, number, number];
    const layer = { input: this.name, inputs: this.units, units, size, stride, height, width };
    return this.#add({ kind: 'convTranspose', ...layer }, to);
  }

  batchNorm(): Sketch {
    return this.#add({ kind: 'batchNorm', input: this.name, units: this.units });
  }

  maxPool(size: number, stride: number): Sketch {
    return this.#add({ kind: 'maxPool', input: this.name, size, stride }, [
      ...this.#sides(stride),
      this.units,
    ]);
  }

  globalAveragePool(): Sketch {
    return this.#add({ kind: 'globalAveragePool', input: this.name }, [this.units]);
  }

  flatten(): Sketch {
    return this.shape.length === 1
      ? this
      : this.#add({ kind: 'flatten', input: this.name }, [this.size]);
  }

  relu(): Sketch {
    return this.#add({ kind: 'relu', input: this.name });
  }

  leakyRelu(slope: number): Sketch {
    return this.#add({ kind: 'leakyRelu', input: this.name, slope });
  }

  /** A scale and an offset for each channel. */
  affine(): Sketch {
    return this.#add({ kind: 'affine', input: this.name, units: this.units });
  }

  reshape(shape: number[]): Sketch {
    return this.#add({ kind: 'reshape', input: this.name, shape }, shape);
  }

  depthToSpace(size: number): Sketch {
    const sides = this.shape.slice(0, 2).map((side) => side * size);
    return this.#add({ kind: 'depthToSpace', input: this.name, size }, [
      ...sides,
      this.units / size ** 2,
    ]);
  }

  sigmoid(): Sketch {
    return this.#add({ kind: 'sigmoid', input: this.name });
  }

  dropout(rate: number): Sketch {
    return this.#add({ kind: 'dropout', input: this.name, rate });
  }

  add(other: Sketch): Sketch {
    return this.#add({ kind: 'add', sources: [this.name, other.name] });
  }

  static concat(parts: Sketch[]): Sketch {
    const units = parts.reduce((sum, part) => sum + part.units, 0);
    return parts[0]!.#add({ kind: 'concat', sources: parts.map(({ name }) => name) }, [units]);
  }

  static stack(members: Sketch[]): Sketch {
    const [first] = members as [Sketch];
    return first.#add({ kind: 'stack', sources: members.map(({ name }) => name) }, [first.size]);
  }

  /** Adds a learned tensor beside the layers. */
  parameter(name: string, shape: number[], { start = 0, spread = 0 } = {}): this {
    this.network.layers.push({ kind: 'parameter', name, shape, start, spread });
    return this;
  }

  #sides(stride: number): number[] {
    return this.shape.slice(0, 2).map((side) => Math.ceil(side / stride));
  }

  #add(layer: Unnamed<Layer>, shape = this.shape): Sketch {
    const { layers } = this.network;
    const name = `${layer.kind}${layers.filter(({ kind }) => kind === layer.kind).length + 1}`;
    layers.push({ ...layer, name });
    return new Sketch(this.network, name, shape);
  }
}
