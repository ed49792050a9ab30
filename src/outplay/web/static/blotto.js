// The Blotto page. The equilibrium is first solved when its tab is shown.

import "./blotto/challenge.js";
import { solve } from "./blotto/duel.js";
import "./blotto/reply.js";
import { $, lazyTabs, loaded } from "./shared/dom.js";
import { start } from "./shared/file.js";

lazyTabs($(".tabs"), { contest: start, duel: solve });
loaded();
