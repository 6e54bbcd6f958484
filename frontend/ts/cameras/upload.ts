/** Sends a video to the server in parts. */

import { ApiError, api, workshopApi } from "../shared/api";

const PART_BYTES = 4 * 2 ** 20;
const TRIES = 4;

/** Returns the video's id. `progress` is told the share sent, from 0 to 1. */
export async function uploadVideo(file: File, signal: AbortSignal, progress: (share: number) => void): Promise<string> {
  const { id } = await api<{ id: string }>(workshopApi("videos/"), {
    body: { name: file.name, size: file.size },
    signal,
  });
  for (let offset = 0; offset < file.size; offset += PART_BYTES) {
    progress(offset / file.size);
    const body = file.slice(offset, offset + PART_BYTES, "application/octet-stream");
    await persistently(() => api(workshopApi(`videos/${id}/?offset=${offset}`), { method: "PUT", body, signal }));
  }
  progress(1);
  return id;
}

/** A workshop's wireless network drops out now and then; that should not cost a long upload. */
async function persistently(send: () => Promise<unknown>): Promise<unknown> {
  for (let tries = 1; ; tries++) {
    try {
      return await send();
    } catch (error) {
      if (tries === TRIES || !(error instanceof ApiError) || error.status !== 0) throw error;
      await new Promise((resume) => setTimeout(resume, 1000 * 2 ** tries));
    }
  }
}
