/** Swagger UI over the API's schema. */

import { csrfToken } from "../shared/api";
import { find } from "../shared/dom";
import { isDark, onThemeChange } from "../shared/theme";

interface Call {
  headers: Record<string, string>;
}

declare const SwaggerUIBundle: (options: Record<string, unknown>) => unknown;

const followTheme = () => document.documentElement.classList.toggle("dark-mode", isDark());
followTheme();
onThemeChange(followTheme);

const root = find("#api-docs", HTMLElement);
SwaggerUIBundle({
  domNode: root,
  url: root.dataset.schema,
  syntaxHighlight: false,
  filter: true,
  tagsSorter: "alpha",
  defaultModelsExpandDepth: -1,
  validatorUrl: null,
  requestInterceptor: (call: Call) => ({ ...call, headers: { ...call.headers, "X-CSRFToken": csrfToken() } }),
});
