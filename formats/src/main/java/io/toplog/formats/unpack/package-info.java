/**
 * Finds the records in a Kafka value or a line. Batches and binary encodings are turned into one JSON object for each
 * record, so that fields, filters, hits and lines have no second way for them.
 */
@NullMarked
package io.toplog.formats.unpack;

import org.jspecify.annotations.NullMarked;
