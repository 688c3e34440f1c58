// Between places in the plane and pixels. `zoom` is shared, so two plots can move together.
const AXES_MARGIN = { left: 50, right: 10, top: 10, bottom: 42 };

export const wholeView = () => ({ factor: 1, x: 0.5, y: 0.5 });

export class Viewport {
  constructor(scene, width, height, zoom) {
    const { left, right, top, bottom } = scene.axes ? AXES_MARGIN : { left: 0, right: 0, top: 0, bottom: 0 };
    const [x0, x1, y0, y1] = scene.bounds;
    this.box = { x: left, y: top, width: width - left - right, height: height - top - bottom };
    let [across, up] = [this.box.width / (x1 - x0), this.box.height / (y1 - y0)];
    // Distances on a Sammon map mean something only if both axes share a unit.
    if (!scene.axes) across = up = Math.min(across, up);
    this.across = across * zoom.factor;
    this.up = up * zoom.factor;
    this.left = left + this.box.width / 2 - (x0 + zoom.x * (x1 - x0)) * this.across;
    this.base = top + this.box.height / 2 + (y0 + zoom.y * (y1 - y0)) * this.up;
    this.span = [(x1 - x0) * this.across, (y1 - y0) * this.up];
  }

  pixel([x, y]) {
    return [this.left + x * this.across, this.base - y * this.up];
  }

  place([x, y]) {
    return [(x - this.left) / this.across, (this.base - y) / this.up];
  }

  /** A flat array of places as a flat array of pixels. */
  pixels(places) {
    const pixels = new Float32Array(places.length);
    for (let i = 0; i < places.length; i += 2) {
      pixels[i] = this.left + places[i] * this.across;
      pixels[i + 1] = this.base - places[i + 1] * this.up;
    }
    return pixels;
  }
}
