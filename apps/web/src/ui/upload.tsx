import { useState, type ReactNode } from 'react';
import { useDropzone } from 'react-dropzone';

import { useAddress } from '../shell/address.ts';
import type { Values } from './form.tsx';
import { Problem } from './states.tsx';
import { percent, plural, size } from './text.ts';

/** A file of a dropped folder has its path. */
type FileWithPath = File & { path?: string };

export function Drop({
  label,
  onFiles,
  children,
}: {
  label: string;
  onFiles: (files: FileWithPath[]) => void;
  children: ReactNode;
}): ReactNode {
  const { getRootProps, getInputProps, isDragActive, open } = useDropzone({
    onDrop: (files) => files.length > 0 && onFiles(files),
    noClick: true,
    noKeyboard: true,
  });
  return (
    <div
      {...getRootProps()}
      className={`space-y-2 rounded-lg border border-dashed p-6 text-center ${isDragActive ? 'border-accent bg-accent/8' : 'border-muted/50'}`}
    >
      <input {...getInputProps({ 'aria-label': label })} />
      <p className="text-muted">{children}</p>
      <button type="button" className="button" onClick={open}>
        Choose files
      </button>
    </div>
  );
}

const pathOf = (file: FileWithPath): string => (file.path ?? file.name).replace(/^\.?\//, '');

/** The same files give the same bytes, whatever their dates, and so the same version. */
async function zipOf(files: FileWithPath[]): Promise<Blob> {
  const { downloadZip } = await import('client-zip');
  const sorted = files.toSorted((a, b) => (pathOf(a) < pathOf(b) ? -1 : 1));
  return downloadZip(
    sorted.map((input) => ({ input, name: pathOf(input), lastModified: new Date(2000, 0, 1) })),
  ).blob();
}

/** By XMLHttpRequest, since fetch tells nothing of an upload's progress. */
function send(project: string, body: Blob, onProgress: (share: number) => void): Promise<string> {
  const request = new XMLHttpRequest();
  request.open('PUT', `/projects/${encodeURIComponent(project)}/uploads`);
  request.responseType = 'json';
  request.upload.addEventListener('progress', ({ loaded, total }) => onProgress(loaded / total));
  return new Promise((resolve, reject) => {
    request.addEventListener('loadend', () => {
      const answer = request.response as { id?: string; errors?: Error[] } | null;
      if (answer?.id) resolve(answer.id);
      else
        reject(
          new Error(
            answer?.errors?.[0]?.message ??
              'The upload broke off. Check its size and the connection, and try again.',
          ),
        );
    });
    request.send(body);
  });
}

export interface Uploaded {
  id: string;
  /** Of the file, or of the folder. */
  name: string;
}

interface Props {
  label: string;
  /** Null when another begins. */
  onUploaded?: (upload: Uploaded | null) => void;
  children: ReactNode;
}

/** Sends what is dropped at once: several files, or a folder, as a zip. A form finds it under `uploadId` and `uploadName`. */
export function Upload({ label, onUploaded, children }: Props): ReactNode {
  const { project } = useAddress();
  const [state, setState] = useState<{
    text: string;
    share?: number;
    done?: Uploaded;
    error?: string;
  }>();
  async function upload(files: FileWithPath[]): Promise<void> {
    const name = pathOf(files[0]!).split('/')[0]!;
    const text = `${files.length > 1 ? plural(files.length, 'file') : name}, ${size(files.reduce((sum, file) => sum + file.size, 0))}`;
    onUploaded?.(null);
    setState({ text, share: 0 });
    try {
      const id = await send(project, files.length > 1 ? await zipOf(files) : files[0]!, (share) =>
        setState({ text, share }),
      );
      setState({ text, done: { id, name } });
      onUploaded?.({ id, name });
    } catch (error) {
      setState({ text, error: (error as Error).message });
    }
  }
  const busy = state?.share !== undefined;
  return (
    <div className="space-y-2">
      {!busy && (
        <Drop label={label} onFiles={(files) => void upload(files)}>
          {children}
        </Drop>
      )}
      {busy && <progress aria-label="Upload" className="w-full" value={state.share} />}
      {state && (
        <output className="block">
          {state.text}
          {busy ? `: ${percent(state.share, 0)}` : state.done && ', uploaded.'}
        </output>
      )}
      {state?.error && <Problem>{state.error}</Problem>}
      <input type="hidden" name="uploadId" value={state?.done?.id ?? ''} />
      <input type="hidden" name="uploadName" value={state?.done?.name ?? ''} />
    </div>
  );
}

export function uploadIdOf(values: Values): string {
  const id = values.text('uploadId');
  if (id) return id;
  throw new Error('Choose a file, and wait until it is uploaded.');
}
