import type { Page } from "playwright-core";
import { expect } from "vitest";
import type { Cell } from "wayfront";

/** The playground, as its user operates it. */
export class PlaygroundPage {
  readonly page: Page;

  constructor(page: Page) {
    this.page = page;
  }

  async getText(): Promise<string> {
    return (await this.page.locator(".cm-line").allTextContents()).join("\n");
  }

  async waitForTitle(title: string | RegExp): Promise<void> {
    await expect.poll(() => this.page.textContent("#player h1")).toMatch(title);
  }

  async openFiles(files: Record<string, string | Buffer>): Promise<void> {
    const payloads = Object.entries(files).map(([name, content]) => ({
      name,
      mimeType: "text/plain",
      buffer: Buffer.from(content),
    }));
    await this.page.setInputFiles("#file-input", payloads);
  }

  async selectTool(name: string): Promise<void> {
    await this.page.locator("#tools").getByText(name).click();
  }

  /** Returns the client position of the center of `cell`. It finds the camera from the cells named under the mouse. */
  async locateCell(cell: Cell): Promise<{ x: number; y: number }> {
    return this.page.locator('[data-part="map"]').evaluate((canvas, cell) => {
      const [bounds, info] = [canvas.getBoundingClientRect(), canvas.nextElementSibling as HTMLElement];
      const findCenter = (axis: 0 | 1) => {
        const [from, to] = axis ? [bounds.top, bounds.bottom] : [bounds.left, bounds.right];
        const matches = [];
        for (let position = from; position < to; position++) {
          const center = { clientX: bounds.left + bounds.width / 2, clientY: bounds.top + bounds.height / 2 };
          canvas.dispatchEvent(
            new PointerEvent("pointermove", { ...center, [axis ? "clientY" : "clientX"]: position }),
          );
          if (!info.hidden && Number(info.textContent?.match(/\d+/g)?.[axis]) === cell[axis]) matches.push(position);
        }
        return matches[matches.length >> 1] ?? Number.NaN;
      };
      return { x: findCenter(0), y: findCenter(1) };
    }, cell);
  }

  /** Presses the mouse on the first of `cells`, and releases it on the last. */
  async drag(...cells: Cell[]): Promise<void> {
    const { mouse } = this.page;
    for (const [index, { x, y }] of (await Promise.all(cells.map((cell) => this.locateCell(cell)))).entries()) {
      await mouse.move(x, y);
      if (index === 0) await mouse.down();
    }
    await mouse.up();
  }

  /** Touches the screen. Each element of `frames` has the position of each finger. */
  async touch(...frames: { x: number; y: number }[][]): Promise<void> {
    const session = await this.page.context().newCDPSession(this.page);
    for (const [index, points] of frames.entries()) {
      const type = points.length > (frames[index - 1]?.length ?? 0) ? "touchStart" : "touchMove";
      await session.send("Input.dispatchTouchEvent", {
        type,
        touchPoints: points.map((point, id) => ({ ...point, id })),
      });
    }
    await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  }
}
