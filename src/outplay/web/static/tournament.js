// The tournament page. Each half starts when it is first shown.

import { $, lazyTabs, loaded } from "./shared/dom.js";
import "./tournament/changes.js";
import * as planning from "./tournament/planning.js";
import * as saved from "./tournament/saved.js";
import * as schedule from "./tournament/schedule.js";

lazyTabs($(".tabs"), {
  running: () => Promise.all([saved.start(), planning.start()]),
  stepping: schedule.start,
});
loaded();
