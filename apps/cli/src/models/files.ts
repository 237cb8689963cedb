import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, extname, isAbsolute, join, normalize, relative, sep } from 'node:path';

import type { SizedStream } from '@credence/client';
import { checkModelSize, isClutter, quote } from '@credence/contracts';
import { z } from 'zod';

import { openForUpload, openZipOf, statReadable } from '../upload.ts';

const TFJS_FILE = 'model.json';
const tfjsModel = z.object({ weightsManifest: z.array(z.object({ paths: z.array(z.string()) })) });

/** Formats that hold code, or weights with no network. */
const UNREADABLE = /^\.(pth?|pkl|pickle|joblib|ckpt|safetensors|bin|pb|tflite)$/;
const FORMATS =
  'Export the model as ONNX, a Keras .h5 or .keras file, or a TensorFlow.js layers model.';

/** A model's file as it is or, if it names weight files, a zip of it and of those alone. */
export async function openModel(given: string): Promise<SizedStream> {
  const path = statReadable(given).isDirectory() ? join(given, TFJS_FILE) : given;
  if (!existsSync(path))
    throw new Error(`The folder ${quote(given)} has no ${TFJS_FILE}. Name the model's file.`);
  const extension = extname(path).toLowerCase();
  if (UNREADABLE.test(extension))
    throw new Error(`Credence does not read ${extension} files. ${FORMATS}`);
  checkModelSize(statReadable(path).size);
  const names =
    extension === '.json'
      ? shardsOf(path)
      : extension === '.onnx'
        ? (await import('./onnx.ts')).externalFilesOf(path)
        : [];
  if (names.length === 0) return openForUpload(path);
  const zip = await openZipOf([
    { name: extension === '.json' ? TFJS_FILE : basename(path), path },
    ...[...new Set(names.map((name) => normalize(name)))].map((name) => ({
      name,
      path: companion(path, name),
    })),
  ]);
  checkModelSize(zip.bytes);
  return zip;
}

function shardsOf(path: string): string[] {
  try {
    const { weightsManifest } = tfjsModel.parse(
      JSON.parse(new TextDecoder().decode(readFileSync(path))),
    );
    return weightsManifest.flatMap(({ paths }) => paths);
  } catch {
    throw new Error(`${quote(path)} is not a TensorFlow.js model with weights. ${FORMATS}`);
  }
}

/** A model may come from a stranger, and must not get any other file of the user's sent. */
function companion(model: string, name: string): string {
  const folder = realpathSync(dirname(model));
  const path = join(folder, name);
  const isPlain = (part: string): boolean => !isAbsolute(part) && !part.split(sep).some(isClutter);
  const problem = `${quote(basename(model))} keeps weights in ${quote(name)}, which`;
  const outside = new Error(
    `${problem} is hidden, or outside its folder. Put a copy beside it, under a plain name that the model gives.`,
  );
  if (!isPlain(name)) throw outside;
  if (!statSync(path, { throwIfNoEntry: false })?.isFile())
    throw new Error(`${problem} is missing. Put that file beside it.`);
  if (!isPlain(relative(folder, realpathSync(path)))) throw outside;
  return path;
}
