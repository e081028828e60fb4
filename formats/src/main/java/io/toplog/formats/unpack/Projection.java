package io.toplog.formats.unpack;

import io.toplog.formats.json.JsonPlace;

/**
 * What has to be written of a record.
 *
 * @param consulted leads to the names that the job's scanners look at
 * @param whole the record is also shown or described, so none of its own members may be left out
 */
public record Projection(JsonPlace consulted, boolean whole) {

    JsonPlace root() {
        return whole ? JsonPlace.EVERYWHERE : consulted;
    }

    boolean consults(byte[] name) {
        return consulted.child(name).matters();
    }
}
