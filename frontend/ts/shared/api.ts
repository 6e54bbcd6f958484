/** Calls to the server, with failures turned into a sentence that can be shown. */

import { gettext } from "./i18n";
import type { PlanDocument } from "./types";

export interface Call {
  method?: string;
  body?: unknown;
  signal?: AbortSignal;
}

export class ApiError extends Error {
  /** `status` is 0 when the server did not answer. */
  constructor(
    readonly status: number,
    readonly data: unknown = null,
  ) {
    super(sentences(data).join(" ") || statusText(status));
  }
}

function sentences(data: unknown): string[] {
  if (typeof data === "string") return [data];
  if (!data || typeof data !== "object") return [];
  return "detail" in data ? sentences(data.detail) : Object.values(data).flatMap(sentences);
}

function statusText(status: number): string {
  if (status === 0) return gettext("The server cannot be reached.");
  if (status === 401 || status === 403) return gettext("You are signed out, or your role does not allow this.");
  if (status === 404) return gettext("This no longer exists.");
  if (status === 413) return gettext("This is too large to send.");
  return gettext("The server could not do this (error %(status)s).", { status });
}

export function errorText(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export const csrfToken = (): string => document.body.dataset.csrf ?? "";

export async function request(url: string, { body, method, signal }: Call = {}): Promise<Response> {
  const headers = new Headers({ "X-CSRFToken": csrfToken() });
  const raw = body === undefined || body instanceof FormData || body instanceof Blob;
  if (!raw) headers.set("Content-Type", "application/json");
  let response: Response;
  try {
    method ??= body === undefined ? "GET" : "POST";
    response = await fetch(url, { method, headers, signal, body: raw ? body : JSON.stringify(body) });
  } catch (error) {
    throw signal?.reason?.name === "AbortError" ? error : new ApiError(0);
  }
  if (!response.ok) throw new ApiError(response.status, await response.json().catch(() => null));
  return response;
}

export async function api<T>(url: string, call: Call = {}): Promise<T> {
  const response = await request(url, call);
  // A page's view answers someone who is signed out with the sign-in page.
  if (response.redirected && response.headers.get("Content-Type")?.includes("html")) throw new ApiError(401);
  const text = await response.text();
  return text ? JSON.parse(text) : (undefined as T);
}

export const workshopApi = (path: string): string => `/api/v1/workshops/${document.body.dataset.workshop}/${path}`;

export const assetUrl = (asset: string): string => workshopApi(`assets/${encodeURIComponent(asset)}/`);

/** The plan now, or as it was at a Unix time. */
export function loadPlan(at?: number): Promise<PlanDocument> {
  return api(workshopApi(at === undefined ? "plan/" : `plan/?at=${at}`), { signal: AbortSignal.timeout(60_000) });
}
