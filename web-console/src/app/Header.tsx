import { History, LogOut, Monitor, Moon, Server, SquareTerminal, Sun, Upload } from "lucide-preact";
import { useLayoutEffect } from "preact/hooks";
import { IconButton } from "../common/controls";
import { useStored } from "../common/useStored";
import { signOut } from "../server/token";
import logo from "./logo.svg";

const PAGES = [
  ["Query", SquareTerminal],
  ["Jobs", History],
  ["Cluster", Server],
] as const;
export type Page = (typeof PAGES)[number][0];

const THEMES = {
  system: { icon: Monitor, next: "light" },
  light: { icon: Sun, next: "dark" },
  dark: { icon: Moon, next: "system" },
} as const;

interface Props {
  page: Page | undefined;
  connected: boolean;
  user: string | undefined;
  onPage: (page: Page) => void;
  onUpload: () => void;
}

export function Header({ page, connected, user, onPage, onUpload }: Props) {
  const [theme, setTheme] = useStored<keyof typeof THEMES>("freshet.theme", () => "system");
  useLayoutEffect(() => void (document.documentElement.dataset.theme = theme), [theme]);
  const { icon, next } = THEMES[theme];
  return (
    <header class="masthead">
      <h1>
        <img src={logo} alt="" width={24} height={24} /> Freshet
      </h1>
      <nav aria-label="Pages">
        {PAGES.map(([name, Icon]) => (
          <button
            key={name}
            class="quiet"
            aria-current={name === page}
            onClick={() => onPage(name)}
          >
            <Icon /> {name}
          </button>
        ))}
      </nav>
      <span class="host" data-tone={connected ? "sure" : "bad"}>
        {user === undefined ? location.host : `${user} on ${location.host}`}
      </span>
      <button onClick={onUpload}>
        <Upload /> Upload
      </button>
      <IconButton icon={icon} label={`Theme: ${theme}`} onClick={() => setTheme(() => next)} />
      {user !== undefined && <IconButton icon={LogOut} label="Sign out" onClick={signOut} />}
    </header>
  );
}
