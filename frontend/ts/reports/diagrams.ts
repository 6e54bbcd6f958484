/** The heat map and the paths of a period, on the plan as it was at the period's end. */

import { api, errorText, loadPlan, workshopApi } from "../shared/api";
import { el, fill, find } from "../shared/dom";
import { bounds, clamp, labelPoint } from "../shared/geometry";
import { type Heat, heatPicture, paintHeat } from "../shared/heat";
import { gettext, language } from "../shared/i18n";
import { PlanPainter, paintLabel, paintShape } from "../shared/painter";
import { colour } from "../shared/theme";
import { formatDuration } from "../shared/time";
import type { PlanDocument } from "../shared/types";
import { Viewport } from "../shared/viewport";

interface Paths {
  paths: number[][];
  walked_m: number;
  shown_s: number;
  occupied_s: number;
}

interface Layer {
  paint?(ctx: CanvasRenderingContext2D, view: Viewport): void;
  caption: (Node | string | false)[];
}

const SPREAD = [0.25, 0.5, 0.25];

let planned: Promise<PlanDocument> | undefined;

async function diagram<T>(card: HTMLElement, layerOf: (data: T) => Layer): Promise<void> {
  const canvas = find("canvas", HTMLCanvasElement, card);
  const status = find("[role=status]", HTMLElement, card);
  try {
    planned ??= loadPlan(Number(card.dataset.at));
    const [{ plan }, data] = await Promise.all([
      planned,
      api<T>(workshopApi(`history/${card.id}/?${card.dataset.query}`)),
    ]);
    const layer = layerOf(data);
    const floor = bounds([...plan.floor, ...plan.zones.flatMap((zone) => zone.polygon)]);
    const shape = (floor.max[0] - floor.min[0]) / (floor.max[1] - floor.min[1]);
    (canvas.parentElement as HTMLElement).style.aspectRatio = String(clamp(shape, 1.3, 3));
    // The wheel scrolls the page, as elsewhere on it; with Ctrl, or as a pinch, it zooms.
    card.addEventListener("wheel", (event) => event.ctrlKey || event.stopPropagation(), { capture: true });
    const view = new Viewport(canvas, {
      draw(ctx) {
        ctx.fillStyle = colour("stage");
        ctx.fillRect(0, 0, view.width, view.height);
        painter.paintFloor(ctx, { grid: false });
        layer.paint?.(ctx, view);
        painter.paintFixtures(ctx, { cameras: false, stations: false, labels: false, lines: false });
        for (const zone of plan.zones) {
          view.trace(ctx, zone.polygon, true);
          paintShape(ctx, null, colour("text", 0.55), 1, [5, 4]);
          paintLabel(ctx, zone.name, view.toScreen(labelPoint(zone.polygon)));
        }
      },
    });
    const painter = new PlanPainter(view);
    painter.setPlan(plan);
    view.fit(floor, 12);
    for (const button of card.querySelectorAll<HTMLElement>("[data-zoom]")) {
      button.addEventListener("click", () => view.zoomBy(Number(button.dataset.zoom)));
    }
    card.querySelector("[data-save]")?.addEventListener("click", () => {
      el("a", { href: canvas.toDataURL(), download: `${plan.slug}-${card.id}.png` }).click();
    });
    fill(status, ...layer.caption);
  } catch (error) {
    fill(status, el("span", { class: "error toned" }, errorText(error)));
  }
}

/** Spreads each cell over its neighbours, about as wide as a person is. The grid grows by a cell all round. */
function soften({ origin, cell_m, columns, rows, values }: Heat): Heat & { values: Float32Array } {
  const wide = columns + 2;
  const spread = new Float32Array(wide * (rows + 2));
  for (let cell = 0; cell < values.length; cell++) {
    const corner = Math.floor(cell / columns) * wide + (cell % columns);
    for (const [dy, up] of SPREAD.entries()) {
      for (const [dx, across] of SPREAD.entries()) spread[corner + dy * wide + dx] += values[cell] * up * across;
    }
  }
  return { origin: [origin[0] - cell_m, origin[1] - cell_m], cell_m, columns: wide, rows: rows + 2, values: spread };
}

export function showHeat(card: HTMLElement): Promise<void> {
  return diagram<Heat & { estimated: boolean }>(card, (heat) => {
    if (!heat.values.length) return { caption: [gettext("No one was seen in this period.")] };
    const soft = soften(soften(heat));
    const visited = soft.values.filter(Boolean).sort();
    const most = visited[Math.floor(0.99 * (visited.length - 1))];
    // People stand at a bench a hundred times longer than in an aisle: on a root scale both show.
    const rooted = { ...soft, values: soft.values.map(Math.sqrt), max: Math.sqrt(most) };
    const picture = heatPicture(rooted);
    const hottest = gettext("%(time)s or more in each m²", { time: formatDuration(most / heat.cell_m ** 2) });
    return {
      paint: (ctx, view) => paintHeat(ctx, view, rooted, picture),
      caption: [
        el("span", { class: "report-key" }, gettext("A moment"), el("span", { class: "heat-scale" }), hottest),
        heat.estimated && ` ${gettext("Hours that lie partly outside the period count in proportion.")}`,
      ],
    };
  });
}

export function showPaths(card: HTMLElement): Promise<void> {
  return diagram<Paths>(card, ({ paths, walked_m, shown_s, occupied_s }) => {
    if (!paths.length)
      return { caption: [gettext("No one was seen walking in this period, or its positions are no longer kept.")] };
    const fields = {
      metres: walked_m.toLocaleString(language),
      shown: formatDuration(shown_s),
      all: formatDuration(occupied_s),
    };
    return {
      paint(ctx, view) {
        ctx.strokeStyle = colour("accent", clamp(12 / Math.sqrt(walked_m), 0.1, 0.8));
        ctx.lineWidth = 1.25;
        ctx.lineJoin = "round";
        for (const path of paths) {
          ctx.beginPath();
          for (let index = 0; index < path.length; index += 2)
            ctx.lineTo(...view.toScreen([path[index], path[index + 1]]));
          ctx.stroke();
        }
      },
      caption: [
        shown_s < occupied_s
          ? gettext(
              "A sample of %(shown)s, spread evenly over the %(all)s with people on site. They walked %(metres)s m in it.",
              fields,
            )
          : gettext("Every path of the period: %(metres)s m in all.", fields),
      ],
    };
  });
}
