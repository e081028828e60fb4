/**
 * Follows logs through their rotations, as the source of a stream. {@link io.toplog.connectors.file.follow.Matching} has
 * the rule by which a file is known again. Only the classes whose names begin with {@code FileEvents} know Flink.
 */
@NullMarked
package io.toplog.connectors.file.follow;

import org.jspecify.annotations.NullMarked;
