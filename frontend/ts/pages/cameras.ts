import { watchHealth } from "../cameras/health";

void watchHealth();
