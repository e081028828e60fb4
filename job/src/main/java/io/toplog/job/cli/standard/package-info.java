/** The job for a log that has no job file, and {@code toplog init}, which prints it. */
@NullMarked
package io.toplog.job.cli.standard;

import org.jspecify.annotations.NullMarked;
