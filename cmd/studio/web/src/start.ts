// Starts the first worker while the rest of the page is still being read.
import { newWorker } from "./embedded";

window.firstWorker = newWorker();
