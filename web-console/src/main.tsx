import "@fontsource-variable/inter/wght.css";
import "@fontsource-variable/jetbrains-mono/wght.css";
import { render } from "preact";
import "./app/theme.css";
import "./common/controls.css";
import "./app/page.css";
import { Door } from "./app/Door";

render(<Door />, document.body);
