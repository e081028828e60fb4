/** What the source and the sink keep in checkpoints. Only this package uses the internal classes of Flink's Kafka connector. */
@NullMarked
package io.toplog.connectors.kafka.state;

import org.jspecify.annotations.NullMarked;
