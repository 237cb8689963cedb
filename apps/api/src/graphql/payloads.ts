import { CredenceError, errorCode, type ErrorCode } from '@credence/contracts';
import { Field, ObjectType, registerEnumType } from 'type-graphql';

registerEnumType(errorCode.enum, { name: 'ErrorCode' });

@ObjectType({ description: 'What went wrong, in words meant for the user.' })
export class UserError {
  @Field(() => errorCode.enum) code!: ErrorCode;
  @Field(() => String) message!: string;
}

@ObjectType()
export class Payload {
  @Field(() => [UserError], { description: 'Empty on success. Otherwise nothing was changed.' })
  userErrors!: UserError[];
}

const USERS_TO_FIX: ErrorCode[] = ['BAD_INPUT', 'NOT_FOUND', 'CONFLICT'];

/** Puts a mutation's result under `field`, or in `userErrors` what the user can fix. */
export async function payload<Name extends string, Value>(
  field: Name,
  mutate: () => Promise<Value>,
): Promise<Payload & Partial<Record<Name, Value>>> {
  const result: Partial<Record<Name, Value>> = {};
  try {
    result[field] = await mutate();
    return { ...result, userErrors: [] };
  } catch (error) {
    if (!(error instanceof CredenceError && USERS_TO_FIX.includes(error.code))) throw error;
    return { ...result, userErrors: [{ code: error.code, message: error.message }] };
  }
}
