// The grid page. Each tab starts when it is first shown.

import { $, lazyTabs } from "./shared/dom.js";
import "./shared/file.js";

lazyTabs($(".tabs"), {
  checking: () => import("./grid/checking.js"),
  making: () => import("./grid/locating.js"),
  calibrating: () => import("./grid/calibrating.js"),
});
