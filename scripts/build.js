import { build } from './steps.js';

build();
