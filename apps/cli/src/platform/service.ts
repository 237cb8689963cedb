import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';

const START_MS = 120_000;
const STOP_MS = 15_000;
/** One that needs another, which is itself coming back, may not start at first. */
const MOST_FAILED_STARTS = 10;

export interface ServiceSpec {
  name: string;
  command: string[];
  env: NodeJS.ProcessEnv;
  /** More arguments for setpriv, which starts every service. */
  privileges?: string[];
  /** Asks it to shut down cleanly. */
  stopSignal: NodeJS.Signals;
  /** What the kernel sends it if this process is killed, so that nothing is left running. */
  orphanSignal: NodeJS.Signals;
  isReady(output: string): boolean | Promise<boolean>;
}

/** A child process that is restarted if it dies. */
export class Service implements AsyncDisposable {
  readonly #spec: ServiceSpec;
  readonly #log: string;
  #child: ChildProcess | undefined;
  #stopped = false;

  constructor(spec: ServiceSpec, logs: string) {
    this.#log = join(logs, `${spec.name}.log`);
    this.#spec = spec;
  }

  /** Resolves when it is ready. */
  async start(stopping: AbortSignal): Promise<void> {
    const { name, command, env, privileges = [], orphanSignal } = this.#spec;
    // Detached, so that Ctrl-C reaches only this process, which then stops the services in order.
    const child = spawn('setpriv', [...privileges, `--pdeathsig=${orphanSignal}`, ...command], {
      cwd: '/',
      env,
      detached: true,
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    await once(child, 'spawn');
    this.#child = child;
    let output = '';
    let closed = false;
    child.on('close', () => (closed = true));
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding('utf8').on('data', (text: string) => {
        output = (output + text).slice(-4000);
        this.#record(text);
      });
    }

    const deadline = Date.now() + START_MS;
    while (!(await this.#spec.isReady(output))) {
      if (closed || Date.now() > deadline) {
        throw new Error(
          `${name} did not start. Its log, ${this.#log}, ends:\n${output.trim().slice(-1000)}`,
        );
      }
      await setTimeout(20, undefined, { signal: stopping });
    }
  }

  /** Restarts it whenever it dies. Rejects if it does not come back. */
  async supervise(stopping: AbortSignal): Promise<void> {
    for (let failures = 0; ;) {
      await this.#exited();
      // Gives the system time to free its port and end its children.
      await setTimeout(1000, undefined, { signal: stopping, ref: false });
      if (this.#stopped) return;
      console.error(`${this.#spec.name} ended unexpectedly, and is being restarted.`);
      try {
        await this.start(stopping);
        failures = 0;
      } catch (error) {
        if (++failures === MOST_FAILED_STARTS || this.#isAlive()) throw error;
      }
    }
  }

  get pid(): number | undefined {
    return this.#isAlive() ? this.#child!.pid : undefined;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#stopped = true;
    this.#child?.kill(this.#spec.stopSignal);
    using _patience = globalThis.setTimeout(() => this.#child?.kill('SIGKILL'), STOP_MS);
    await this.#exited();
  }

  #record(text: string): void {
    try {
      appendFileSync(this.#log, text, { mode: 0o600 });
    } catch {
      // A full disk may cost lines of the log, but must not stop the platform.
    }
  }

  #isAlive(): boolean {
    return this.#child?.exitCode === null && this.#child.signalCode === null;
  }

  async #exited(): Promise<void> {
    if (this.#isAlive()) await once(this.#child!, 'exit');
  }
}

/** Our environment without the settings of the user's other programs, and without our own. */
export const cleanEnvironment = (): NodeJS.ProcessEnv =>
  Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^(PG|MINIO_|BETTER_AUTH_|CREDENCE_)/.test(name),
    ),
  );
