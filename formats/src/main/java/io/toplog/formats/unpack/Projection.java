package io.toplog.formats.unpack;

import io.toplog.formats.json.JsonPlace;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What has to be written of a record.
 *
 * @param consulted leads to the names that the job's scanners look at
 * @param whole the record is also shown or described, so none of its own members may be left out
 */
public record Projection(JsonPlace consulted, boolean whole, Set<String> names) {

    /** For counting by these names. */
    public static Projection of(Set<String> names) {
        return new Projection(
                JsonPlace.leadingTo(
                        Stream.concat(names.stream(), JsonBatch.telltales()).collect(Collectors.toSet())),
                false,
                Set.copyOf(names));
    }

    public Projection shown() {
        return new Projection(consulted, true, names);
    }

    JsonPlace root() {
        return whole ? JsonPlace.EVERYWHERE : consulted;
    }

    /** Whether the job itself reads fields by way of this name. */
    boolean reads(String name) {
        return names.stream().anyMatch(field -> field.equals(name) || field.startsWith(name + "."));
    }

    boolean consults(byte[] name) {
        return consulted.child(name).matters();
    }
}
