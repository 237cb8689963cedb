// The built-in shifts are OOD sets named KIND:SEVERITY. No dataset's reference has a colon.

export const SEVERITIES = [1, 2, 3] as const;

export const shiftName = (kind: string, severity: number): string => `${kind}:${severity}`;

export const isShift = (ood: string): boolean => /^[a-z]+:\d$/.test(ood);
