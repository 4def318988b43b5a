import { render } from "preact";
import "./app/theme.css";
import "./app/page.css";
import logo from "./app/logo.svg";
import { QueryPane } from "./app/QueryPane";
import { StreamClient } from "./stream/client";

const client = new StreamClient(new URL("v1/stream", location.href).href.replace(/^http/, "ws"));

render(
  <>
    <header>
      <img src={logo} alt="" width={26} height={26} />
      <h1>Freshet</h1>
      <span>{location.host}</span>
    </header>
    <QueryPane client={client} />
  </>,
  document.body,
);
