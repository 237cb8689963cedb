export interface Adapter {
  name: string;
  /** A driver that computes on the CPU. */
  software: boolean;
}

/** For a driver that does not own up to being a fallback. */
const SOFTWARE = /llvmpipe|lavapipe|swiftshader|software|basic render/i;

export function describeAdapter(info: GPUAdapterInfo): Adapter {
  const { vendor, architecture, device, description, isFallbackAdapter } = info;
  const name = `${device} (${[vendor, architecture, description].filter(Boolean).join(', ')})`;
  return { name, software: isFallbackAdapter || SOFTWARE.test(name) };
}
