/** Suggests the browser's own time zone. */

const select = document.querySelector<HTMLSelectElement>("form[data-fresh] select[name=time_zone]");
const own = Intl.DateTimeFormat().resolvedOptions().timeZone;
if (select && [...select.options].some((option) => option.value === own)) select.value = own;

export {};
