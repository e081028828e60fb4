package io.toplog.config.settings;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** Where the schemas of Avro values come from. */
public sealed interface AvroSchemas extends Serializable {

    /** The one schema of a topic, as JSON. It travels with the job, so a cluster needs no file. */
    record Given(String schema) implements AvroSchemas {}

    /**
     * A registry with Confluent's API.
     *
     * @param login for HTTP's basic authentication, encoded
     */
    record Registry(ServerUrl url, @Nullable String login) implements AvroSchemas {
        @Override
        public String toString() {
            return "Registry[" + url.text() + "]";
        }
    }
}
