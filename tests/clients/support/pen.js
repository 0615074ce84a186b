// Drawing on the viewer's map, which must look straight down on a plane.
import { circumference } from './knoll.js';

export const handle = (page, index) =>
  page.getByRole('button', { name: `Point ${index + 1}`, exact: true });

export async function centreOf(target) {
  const { x, y, width, height } = await target.boundingBox();
  return [x + width / 2, y + height / 2];
}

/** Gives the [x, z] that lies under a point of the window, on a map that is centred on 0, 0. */
export async function groundFinder(page) {
  const centre = await centreOf(page.locator('#map'));
  const { zoom } = await page.evaluate(() => viewer.stage.camera());
  const pixel = circumference / 512 / 2 ** zoom;
  return { pixel, groundAt: (point) => point.map((part, i) => (part - centre[i]) * pixel) };
}

export async function dragTo(target, point) {
  const { mouse } = target.page();
  await mouse.move(...(await centreOf(target)));
  await mouse.down();
  await mouse.move(...point, { steps: 2 });
  await mouse.up();
}

/** A geometry's vertices, without the copy of the first that closes a polygon. */
export function verticesOf({ type, coordinates }) {
  if (type === 'Point') return [coordinates];
  return type === 'Polygon' ? coordinates[0].slice(0, -1) : coordinates;
}
