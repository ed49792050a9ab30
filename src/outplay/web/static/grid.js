// The grid page. Each tab starts when it is first shown.

import { $, lazyTabs, loaded } from "./shared/dom.js";
import "./shared/file.js";

lazyTabs($(".tabs"), {
  checking: () => import("./grid/checking.js").then(() => loaded($("#checking"))),
  making: () => import("./grid/locating.js").then(() => loaded($("#making"))),
  calibrating: () => import("./grid/calibrating.js").then(() => loaded($("#calibrating"))),
});
loaded();
