// Recognizes taps, drags, pinches and the wheel on a canvas. Positions are in CSS pixels from its top left corner.

/** The distance in pixels that a pointer may travel and still tap. */
const TAP_SLOP = { mouse: 4, touch: 10 };

const computeDistance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

export function getPixel(canvas, { clientX, clientY }) {
  const bounds = canvas.getBoundingClientRect();
  return [clientX - bounds.left, clientY - bounds.top];
}

/**
 * Calls the methods of `handler` until `signal` is aborted:
 * - `intercept(event)` may return `{ move, end, cancel }`, which then receives that pointer's events;
 * - `press(pixel, isTouch)` returns the function to call if the press turns out to be a tap;
 * - `hover(pixel)`, with `null` when the mouse leaves; `pan(offset)`; `zoom(factor, anchor)`;
 * - `canPanVertically()`: if not, a one-finger swipe scrolls the page.
 */
export function listenForGestures(canvas, handler, signal) {
  const pixelsByPointer = new Map();
  let intercepted = null;
  let pendingTap = null;
  const listen = (type, listener) => canvas.addEventListener(type, listener, { signal, passive: false });

  function measurePointers() {
    const [first, second = first] = pixelsByPointer.values();
    return { center: first.map((value, axis) => (value + second[axis]) / 2), spread: computeDistance(first, second) };
  }

  listen("pointerdown", (event) => {
    const [pixel, isTouch] = [getPixel(canvas, event), event.pointerType === "touch"];
    pixelsByPointer.set(event.pointerId, pixel);
    canvas.setPointerCapture(event.pointerId);
    // A second finger turns any gesture into a pinch.
    intercepted?.cancel?.();
    const isOnlyPointer = pixelsByPointer.size === 1;
    intercepted = isOnlyPointer ? handler.intercept(event) : null;
    const canTap = isOnlyPointer && !intercepted && event.button === 0;
    const slop = isTouch ? TAP_SLOP.touch : TAP_SLOP.mouse;
    pendingTap = canTap ? { pixel, slop, complete: handler.press(pixel, isTouch) } : null;
  });

  listen("pointermove", (event) => {
    const pixel = getPixel(canvas, event);
    if (event.pointerType !== "touch") handler.hover(pixel);
    if (!pixelsByPointer.has(event.pointerId)) return;
    if (pendingTap && computeDistance(pendingTap.pixel, pixel) <= pendingTap.slop) return;
    pendingTap = null;
    const before = measurePointers();
    pixelsByPointer.set(event.pointerId, pixel);
    if (intercepted) return intercepted.move?.(event);
    const after = measurePointers();
    if (before.spread > 0) handler.zoom(after.spread / before.spread, before.center);
    handler.pan(after.center.map((value, axis) => value - before.center[axis]));
  });

  function releasePointer(event) {
    if (!pixelsByPointer.delete(event.pointerId)) return;
    const [gesture, tap] = [intercepted, pendingTap];
    intercepted = pendingTap = null;
    if (event.type === "pointercancel") return gesture?.cancel?.();
    gesture?.end?.(event);
    tap?.complete();
  }
  listen("pointerup", releasePointer);
  listen("pointercancel", releasePointer);
  listen("pointerleave", (event) => event.pointerType === "touch" || handler.hover(null));

  listen("touchmove", (event) => {
    const blocksScrolling = intercepted || pixelsByPointer.size > 1 || handler.canPanVertically();
    if (blocksScrolling && event.cancelable) event.preventDefault();
  });

  listen("wheel", (event) => {
    event.preventDefault();
    handler.zoom(
      Math.exp((-Math.sign(event.deltaY) * Math.min(Math.abs(event.deltaY), 120)) / 400),
      getPixel(canvas, event),
    );
  });
}
