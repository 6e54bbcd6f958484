/** Keeps a choice that the server needs when it renders a page. */
export function remember(name: string, value: string): void {
  // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store needs HTTPS, which many sites' networks lack
  document.cookie = `${name}=${value}; path=/; max-age=31536000; samesite=lax`;
}
