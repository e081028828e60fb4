package io.toplog.connectors.file.follow;

import java.io.IOException;

/** A file was renamed, truncated or replaced since it was listed, so nothing may be concluded from what was read. */
final class MovedException extends IOException {

    private static final long serialVersionUID = 1L;

    MovedException() {
        super("it was rotated just now");
    }
}
