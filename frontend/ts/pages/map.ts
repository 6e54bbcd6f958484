import { feedLive } from "../map/live-source";
import { TwinMap } from "../map/twin-map";
import { find } from "../shared/dom";

feedLive(new TwinMap(find("#map", HTMLElement), { live: true }));
