/** The store in a folder of this machine: one SQLite database for each job. */
@NullMarked
package io.toplog.connectors.directory;

import org.jspecify.annotations.NullMarked;
