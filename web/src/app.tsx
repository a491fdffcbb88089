import { render } from "preact";
import "./style/base.css";

render(<h1>Ridgepoint</h1>, document.body);
