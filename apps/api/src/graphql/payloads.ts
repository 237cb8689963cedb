import { CredenceError, errorCode, type ErrorCode } from '@credence/contracts';
import { ObjectType, registerEnumType, type ClassType } from 'type-graphql';

import { Has, MayHave } from './fields.ts';

registerEnumType(errorCode.enum, { name: 'ErrorCode', description: 'The kind of a failure.' });

@ObjectType({ description: 'What went wrong, in words meant for the user.' })
export class UserError {
  @Has(() => errorCode.enum, 'For programs to act on.') code!: ErrorCode;
  @Has(() => String, 'The cause, and the way out.') message!: string;
}

@ObjectType()
export class Payload {
  @Has(() => [UserError], 'Empty on success. Otherwise nothing was changed.')
  userErrors!: UserError[];
}

/** The type of a payload that has one field besides its errors. */
export function payloadOf(
  name: string,
  field: string,
  type: () => ClassType | [ClassType] | StringConstructor,
): ClassType<Payload> {
  @ObjectType(`${name}Payload`, { description: 'What a mutation did, or why it did not.' })
  class Result extends Payload {}
  MayHave(type, 'Null if there are errors.')(Result.prototype, field);
  return Result;
}

export const DeletedPayload = payloadOf('Deleted', 'deleted', () => String);

const USERS_TO_FIX: ErrorCode[] = ['BAD_INPUT', 'NOT_FOUND', 'CONFLICT'];

/** A mutation's result, or in `userErrors` what the user can fix. */
export async function payloadWith<Fields extends object>(
  mutate: () => Promise<Fields>,
): Promise<Payload & Partial<Fields>> {
  try {
    return { ...(await mutate()), userErrors: [] };
  } catch (error) {
    if (!(error instanceof CredenceError && USERS_TO_FIX.includes(error.code))) throw error;
    return { userErrors: [{ code: error.code, message: error.message }] } as Payload &
      Partial<Fields>;
  }
}

export const payload = <Name extends string, Value>(
  field: Name,
  mutate: () => Promise<Value>,
): Promise<Payload & Partial<Record<Name, Value>>> =>
  payloadWith(async () => ({ [field]: await mutate() }) as Record<Name, Value>);
