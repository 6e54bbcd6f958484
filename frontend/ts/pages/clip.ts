import { api, errorText, workshopApi } from "../shared/api";
import { el, find, readJson, toast } from "../shared/dom";
import { gettext } from "../shared/i18n";
import { notice } from "../shared/notices";
import { ClipEditor } from "../teaching/editor";
import type { Mark } from "../teaching/marks";
import type { Region } from "../workstations/facts";
import { framed } from "../workstations/view";

interface Clip {
  id: number;
  seconds: number;
  aspect: number;
  region: Region;
  marks: Mark[];
  revision: number;
}

const clip = readJson<Clip>("clip-facts");
const url = workshopApi(`clips/${clip.id}/`);
const editor = new ClipEditor(url, clip);
const film = find("#film", HTMLElement);
const region = film.appendChild(framed(el("div", { class: "stations-region" }), clip.region));
film.style.setProperty("--aspect", String(clip.aspect));

const showFailure = () => film.after(notice("error", gettext("The video could not be loaded.")));
if (editor.video.error) showFailure();
editor.video.onerror = showFailure;

/** Leaves only once the marks are safe. */
async function leaveFor(address: string): Promise<void> {
  editor.begin(null);
  await editor.marks.save();
  if (!editor.marks.unsaved) location.assign(address);
}

const done = find("#done", HTMLAnchorElement);
done.onclick = (event) => {
  event.preventDefault();
  void leaveFor(done.href);
};

for (const box of document.querySelectorAll<HTMLInputElement>("[data-flag]")) {
  box.onchange = async () => {
    try {
      framed(
        region,
        (await api<Clip>(url, { method: "PATCH", body: { [box.dataset.flag ?? ""]: box.checked } })).region,
      );
    } catch (error) {
      box.checked = !box.checked;
      toast(errorText(error), "error");
    }
  };
}

const labelling = find("[data-item]", HTMLElement);
for (const button of labelling.querySelectorAll("button")) {
  button.onclick = async () => {
    try {
      const body = { task: button.dataset.task, time: editor.video.currentTime };
      const { items } = await api<{ items: number[] }>(`${url}frames/`, { body });
      await leaveFor((labelling.dataset.item ?? "").replace(/\/0\/$/, `/${items[0]}/`));
    } catch (error) {
      toast(errorText(error), "error");
    }
  };
}
