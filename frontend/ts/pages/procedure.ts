import { find, readJson } from "../shared/dom";
import { ProcedureForm } from "../workstations/procedure-form";
import { watchStatuses } from "../workstations/statuses";

new ProcedureForm(find("#procedure", HTMLFormElement), readJson("procedure-now"));
watchStatuses();
