import { execFile, spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

import getPort from 'get-port';

import { Credence } from '../../libs/client/src/credence.ts';

const CLI = fileURLToPath(new URL('../../apps/cli/dist/main.js', import.meta.url));

export interface Outcome {
  status: number;
  stdout: string;
  stderr: string;
}

/** The built `credence` command, with a home and a working folder of its own. */
export class Sandbox implements AsyncDisposable {
  readonly folder = mkdtempSync(join(tmpdir(), 'credence-test-'));
  readonly home: string;
  /** Nothing of a real installation's gets in. */
  readonly env: NodeJS.ProcessEnv = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !name.startsWith('CREDENCE_')),
  );
  /** A command that `spawn` runs the program with. */
  wrapper: string[] = [];
  #up: ChildProcess | undefined;

  /** @param home One that is to outlast the sandbox. */
  constructor(home?: string) {
    this.env.CREDENCE_HOME = this.home = home ?? join(this.folder, 'home');
  }

  write(name: string, content: string): string {
    writeFileSync(join(this.folder, name), content);
    return name;
  }

  read(name: string): string {
    return readFileSync(join(this.folder, name), 'utf8');
  }

  spawn(...args: string[]): ChildProcess {
    const command = [...this.wrapper, process.execPath, CLI, ...args];
    return spawn('env', command, { cwd: this.folder, env: this.env });
  }

  run(...args: string[]): Promise<Outcome> {
    return new Promise((resolve) => {
      execFile(
        process.execPath,
        [CLI, ...args],
        { cwd: this.folder, env: this.env },
        (error, stdout, stderr) => resolve({ status: Number(error?.code ?? 0), stdout, stderr }),
      );
    });
  }

  /** Runs a command that should succeed, with `--json`. */
  async json<Result = any>(...args: string[]): Promise<Result> {
    const { status, stdout, stderr } = await this.run(...args, '--json');
    if (status !== 0) throw new Error(`credence ${args.join(' ')} failed:\n${stderr}`);
    return JSON.parse(stdout) as Result;
  }

  /** Runs `credence up` until it prints its sign-in link. */
  async start(...args: string[]): Promise<{ link: string; output: string }> {
    const child = this.spawn('up', '--port', String(await getPort()), ...args);
    this.#up = child;
    let output = '';
    return new Promise((resolve, reject) => {
      for (const stream of [child.stdout!, child.stderr!]) {
        stream.on('data', (chunk: Buffer) => {
          output += chunk.toString();
          const [, link] = /^ {2}(http:\S+)\n/m.exec(output) ?? [];
          if (link) resolve({ link, output });
        });
      }
      child.on('close', () => reject(new Error(`credence up ended:\n${output}`)));
    });
  }

  /** Where it listens, and its admin's key. */
  connection(): { url: string; apiKey: string } {
    const read = (name: string) => JSON.parse(readFileSync(join(this.home, name), 'utf8'));
    return { url: read('running.json').url, apiKey: read('secrets.json').adminKey };
  }

  client(): Credence {
    return new Credence(this.connection());
  }

  /** Returns the exit status of `credence up`. */
  async stop(signal: NodeJS.Signals = 'SIGTERM'): Promise<number | null> {
    const child = this.#up;
    if (child?.kill(signal)) await once(child, 'exit');
    return child?.exitCode ?? null;
  }

  get pid(): number {
    return this.#up!.pid!;
  }

  /** The processes below `credence up`. */
  processes(): Process[] {
    return processesBelow(this.pid);
  }

  /** The memory of a running process, by default at its peak, or 0 if there is none with this in its command. */
  megabytes(script: string, field: 'VmHWM' | 'VmRSS' = 'VmHWM'): number {
    const pid = this.processes().find(({ command }) => command.includes(script))?.pid;
    return (
      Number(new RegExp(String.raw`${field}:\s*(\d+)`).exec(readProc(`${pid}/status`))?.[1] ?? 0) *
      1.024e-3
    );
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.stop();
    rmSync(this.folder, { recursive: true, force: true });
  }
}

interface Process {
  pid: number;
  command: string;
}

export function processesBelow(root: number): Process[] {
  const all = readdirSync('/proc').map(Number).filter(Boolean);
  const byParent = Map.groupBy(all, (pid) =>
    Number(/\) \S (\d+)/.exec(readProc(`${pid}/stat`))?.[1]),
  );
  const below = (parent: number): number[] =>
    (byParent.get(parent) ?? []).flatMap((pid) => [pid, ...below(pid)]);
  return below(root).map((pid) => ({ pid, command: readProc(`${pid}/cmdline`) }));
}

/** False for a zombie too, which has no command line. */
export const isAlive = (pid: number): boolean => readProc(`${pid}/cmdline`) !== '';

/** Empty if the process has gone. */
function readProc(path: string): string {
  try {
    return readFileSync(`/proc/${path}`, 'utf8');
  } catch {
    return '';
  }
}
