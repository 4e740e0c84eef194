import { installChromium } from './chromium.js';
import { build, install } from './steps.js';

install();
build();
if (process.argv.includes('--browser')) await installChromium();
