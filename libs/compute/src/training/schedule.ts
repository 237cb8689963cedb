const WARM_UP = 0.05;

/** The share of the peak learning rate at a step, counted from 1: a linear rise, then half a cosine. */
export function rateFactor(step: number, steps: number): number {
  const rising = Math.ceil(WARM_UP * steps);
  if (step <= rising) return step / rising;
  return (1 + Math.cos((Math.PI * (step - rising)) / (steps - rising + 1))) / 2;
}
