const LEAST_PX = 90;
const STEP_PX = 24;

interface Props {
  /** Of what is above it. */
  height: number;
  onResize: (height: number) => void;
}

export function Splitter({ height, onResize }: Props) {
  const most = Math.max(LEAST_PX, innerHeight - 300);
  const move = (pixels: number) => onResize(Math.min(Math.max(height + pixels, LEAST_PX), most));
  const steps: Record<string, number | undefined> = { ArrowUp: -STEP_PX, ArrowDown: STEP_PX };
  return (
    <div
      class="splitter"
      role="separator"
      aria-label="Editor height"
      aria-valuenow={height}
      aria-valuemin={LEAST_PX}
      aria-valuemax={most}
      tabIndex={0}
      onKeyDown={({ key }) => move(steps[key] ?? 0)}
      onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
      onPointerMove={({ currentTarget, pointerId, clientY }) =>
        currentTarget.hasPointerCapture(pointerId) &&
        move(clientY - currentTarget.getBoundingClientRect().top)
      }
    />
  );
}
