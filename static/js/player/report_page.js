// The report form on its own page, which an embedded player links to.

import { connectReportForm } from "./report_form.js";

connectReportForm(document.querySelector(".report"));
