import { format } from 'node:util';

import { CredenceError } from '@credence/contracts';
import { pino, type DestinationStream, type Logger } from 'pino';

export type { Logger };

const SECRET_SETTING = /^CREDENCE_.*(KEY|SECRET)$/;
/** Our keys, invitations and webhooks' secrets, then a URL's password or signature. */
const SECRET =
  /\b[a-z]+_[\w+/=]{40,}|(?<=:\/\/[^:/\s"]*:)[^@\s"]+(?=@)|(?<=X-Amz-(Signature|Credential)=)[^&\s"]+/g;

/** A driver's error may hold its whole connection, or a query's arguments. */
const brief = (error: unknown): unknown =>
  error instanceof Error
    ? { code: (error as NodeJS.ErrnoException).code, stack: error.stack, cause: brief(error.cause) }
    : undefined;

/** A line of JSON for each event, with every secret of `env` and all that looks like one taken out. */
export function openLog(name: string, env = process.env, destination?: DestinationStream): Logger {
  const secrets = Object.entries(env).flatMap(([setting, value = '']) =>
    SECRET_SETTING.test(setting) && !setting.endsWith('ACCESS_KEY') && value.length >= 8
      ? JSON.stringify(value).slice(1, -1)
      : [],
  );
  const streamWrite = (line: string): string =>
    secrets
      .reduce((text, secret) => text.replaceAll(secret, '[secret]'), line)
      .replaceAll(SECRET, '[secret]');
  return pino({ name, serializers: { err: brief }, hooks: { streamWrite } }, destination);
}

/** Runs a whole process. A failure is logged like any other event, and ends it. */
export async function runService(
  name: string,
  serve: (log: Logger) => Promise<void>,
): Promise<void> {
  const log = openLog(name);
  // Libraries and Node itself write there.
  for (const method of ['log', 'info', 'warn', 'error'] as const)
    console[method] = (...parts: unknown[]) => log.warn(format(...parts));
  const fail = (error: unknown): never => {
    log.fatal(error instanceof CredenceError ? error.message : error);
    return process.exit(1);
  };
  process.on('uncaughtException', fail);
  await serve(log).catch(fail);
}
