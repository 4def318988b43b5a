import { CircleAlert, type LucideIcon } from "lucide-preact";
import type { ComponentChildren } from "preact";
import type { Loaded } from "./useLoaded";

interface IconButtonProps {
  icon: LucideIcon;
  label: string;
  disabled?: boolean;
  onClick: () => void;
}

export function IconButton({ icon: Icon, label, disabled, onClick }: IconButtonProps) {
  return (
    <button
      type="button"
      class="icon"
      aria-label={label}
      title={label}
      disabled={disabled}
      onClick={onClick}
    >
      <Icon />
    </button>
  );
}

interface SegmentsProps<T extends string> {
  label: string;
  options: readonly T[];
  value: T;
  onChange: (value: T) => void;
}

/** One choice among a few, all in sight. */
export function Segments<T extends string>({ label, options, value, onChange }: SegmentsProps<T>) {
  return (
    <div class="segments" role="group" aria-label={label}>
      {options.map((option) => (
        <button key={option} aria-pressed={option === value} onClick={() => onChange(option)}>
          {option}
        </button>
      ))}
    </div>
  );
}

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  children?: ComponentChildren;
}

export function Empty({ icon: Icon, title, children }: EmptyProps) {
  return (
    <div class="empty">
      <Icon />
      <h3>{title}</h3>
      {children && <p>{children}</p>}
    </div>
  );
}

export function Problem({ message, children }: { message: string; children?: ComponentChildren }) {
  return (
    <div class="problem" role="alert">
      <CircleAlert />
      <div>
        <pre>{message}</pre>
        {children}
      </div>
    </div>
  );
}

interface WhenLoadedProps<T> {
  loaded: Loaded<T>;
  children: (value: T) => ComponentChildren;
}

export function WhenLoaded<T>({ loaded: { value, error }, children }: WhenLoadedProps<T>) {
  if (error !== undefined) {
    return <Problem message={error} />;
  }
  return value === undefined ? <p class="loading">Loading…</p> : <>{children(value)}</>;
}

/** Named figures in a row. One without a value is left out. */
export function Figures({ of }: { of: Record<string, string | undefined> }) {
  return (
    <dl class="figures">
      {Object.entries(of).map(
        ([name, figure]) =>
          figure !== undefined && (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{figure}</dd>
            </div>
          ),
      )}
    </dl>
  );
}
