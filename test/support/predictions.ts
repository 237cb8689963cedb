import { seededRandom } from '@credence/contracts';

export interface Skill {
  /** How far apart it sees the two classes, in units of its noise. */
  separation?: number;
  /** The same for OOD rows against familiar ones. */
  vigilance?: number;
  seed?: number;
}

/** A calibrated classifier's probability of class 1, for rows with these labels. */
export function classify(labels: ArrayLike<number>, { separation = 2, seed = 1 }: Skill): number[] {
  const random = seededRandom(seed);
  return Array.from(labels, (label) => {
    const seen = random.normal() + separation * (label - 0.5);
    return 1 / (1 + Math.exp(-separation * seen));
  });
}

/** A file of predictions on rows of alternating classes, and on the OOD set `far`. */
export function predictionsCsv(skill: Skill = {}, rows = 400, withGroups = false): string {
  const { vigilance = 3, seed = 1 } = skill;
  const random = seededRandom(1000 + seed);
  const labels = Array.from({ length: rows }, (_, row) => row % 2);
  const group = (row: number): string => (withGroups ? `site ${row % 13}` : '');
  const familiar = classify(labels, skill).map(
    (p, row) =>
      `r${row},${['no', 'yes'][labels[row]!]},${1 - p},${p},${Math.min(p, 1 - p)},${random.normal()},,${group(row)}`,
  );
  const far = labels
    .slice(0, rows / 2)
    .map((_, row) => `f${row},,0.5,0.5,0.5,${random.normal() + vigilance},far,`);
  return ['id,label,p_no,p_yes,score_doubt,score_odd,ood,group', ...familiar, ...far].join('\n');
}
