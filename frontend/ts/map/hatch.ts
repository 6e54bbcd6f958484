/** A tile of white diagonal stripes, or of stripes in another colour: how unseen floor is drawn. */
export function hatchTile(style = "#fff", sizePx = 12): HTMLCanvasElement {
  const tile = document.createElement("canvas");
  tile.width = tile.height = sizePx;
  const ctx = tile.getContext("2d") as CanvasRenderingContext2D;
  for (const shift of [-sizePx, 0, sizePx]) {
    ctx.moveTo(shift - sizePx, 2 * sizePx);
    ctx.lineTo(shift + 2 * sizePx, -sizePx);
  }
  ctx.strokeStyle = style;
  ctx.lineWidth = sizePx / 5;
  ctx.stroke();
  return tile;
}
