package io.toplog.alerts.rule;

import io.toplog.core.key.Key;

/** A key is over in a window, and its value last grew at this time. */
record Sighting(Key key, double value, long at) {}
