import "@fontsource-variable/inter/wght.css";
import "@fontsource-variable/jetbrains-mono/wght.css";
import { render } from "preact";
import "./app/theme.css";
import "./common/controls.css";
import "./app/page.css";
import { App } from "./app/App";

render(<App />, document.body);
