import type { Device } from '@credence/compute';
import { badInput, deviceKind, NO_ADAPTER } from '@credence/contracts';

/** The one that this process was started for, and never another in its place. */
export async function openDevice(): Promise<Device> {
  const kind = deviceKind.parse(process.env.CREDENCE_DEVICE);
  if (kind === 'webgpu') {
    const device = await (await import('@credence/compute/webgpu')).useWebGpu();
    if (!device) throw badInput(NO_ADAPTER);
    return device;
  }
  const device = (await import('@credence/compute/native')).nativeDevice();
  if (kind === 'cuda' && !device.isGpu)
    throw badInput(
      'TensorFlow found no GPU that it can use. Check CUDA_VISIBLE_DEVICES, and that the driver supports CUDA 12.',
    );
  return device;
}
