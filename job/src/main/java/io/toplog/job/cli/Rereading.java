package io.toplog.job.cli;

import io.toplog.config.Job;
import io.toplog.connectors.file.FileRange;
import io.toplog.connectors.file.follow.NamedLogs;
import io.toplog.connectors.kafka.range.TopicLog;
import io.toplog.connectors.kafka.range.TopicRange;
import io.toplog.connectors.log.FileLog;
import io.toplog.connectors.sink.Stores;
import io.toplog.core.StopException;
import io.toplog.core.event.FieldLayout;
import io.toplog.core.time.Interval;
import io.toplog.formats.RecordParser;
import io.toplog.history.erase.ForgottenValues;
import io.toplog.history.erase.UnwantedValues;
import io.toplog.history.explore.EventSource;
import io.toplog.history.explore.Explorer;
import io.toplog.history.explore.ReadProgress;
import io.toplog.history.store.Storage;
import io.toplog.job.cli.check.Diagnosis;
import io.toplog.job.cli.console.Console;
import io.toplog.job.cli.console.ProgressBar;
import io.toplog.job.cli.print.ResultPrinter;
import io.toplog.job.cli.write.RereadableFiles;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** A job's events, opened to be read again, with what a person at a terminal is told of that. */
final class Rereading implements AutoCloseable {

    /** Less is read before anyone could read of it. */
    private static final long MANY_RECORDS = 100_000;

    private static final long MANY_BYTES = 20_000_000;

    /** Works an answer out. */
    @FunctionalInterface
    interface Work<T> {
        T with(ReadProgress progress) throws InterruptedException;
    }

    final Explorer explorer;

    private final Console console;
    private final boolean ofKafka;
    private final RereadableFiles inputs;
    private final @Nullable Storage store;
    private @Nullable ProgressBar bar;

    /** Without files, it reads the job's source. One that is {@code following} files waits for their lines to end. */
    Rereading(Job job, List<String> files, Explorer.Use use, boolean following, Console console) throws IOException {
        this.console = console;
        ofKafka = files.isEmpty() && job.files().isEmpty();
        // A wrong pattern shows only when it is compiled.
        RecordParser unused = new RecordParser(job, FieldLayout.of(job.lists()));
        inputs = new RereadableFiles(FileRange.whole(NamedLogs.or(files, job)));
        store = job.store() == null ? null : Stores.forReading(job);
        ForgottenValues forgotten = store == null ? null : new ForgottenValues(store);
        explorer = new Explorer(
                job,
                ofKafka
                        ? new TopicLog(job)
                        : (use == Explorer.Use.SERVING
                                        ? FileLog.served(job, inputs.files())
                                        : new FileLog(job, inputs.files(), following))
                                .ofTheJob(files.isEmpty()),
                () -> forgotten == null ? UnwantedValues.NONE : Stores.forgotten(job, forgotten),
                use);
    }

    /** Says how much lies ahead, and shows how far it has come. */
    <T> T watch(Work<T> work) throws InterruptedException {
        try {
            return work.with(new ReadProgress(this::announce));
        } finally {
            closeBar();
        }
    }

    private void announce(ReadProgress progress, long ahead) {
        closeBar();
        if (ahead >= (ofKafka ? MANY_RECORDS : MANY_BYTES)) {
            console.say(
                    ofKafka
                            ? String.format(Locale.ROOT, "toplog: reading %,d records of Kafka", ahead)
                            : String.format(Locale.ROOT, "toplog: reading %,d MB of files", ahead / 1_000_000));
            long before = progress.done();
            bar = new ProgressBar(
                    console, () -> progress.done() - before, OptionalLong.of(ahead), ofKafka ? "M records" : "MB");
        }
    }

    private void closeBar() {
        if (bar != null) {
            bar.close();
            bar = null;
        }
    }

    /** Tells what an answer for this time does not show, and fails if no record could be read. */
    void tell(EventSource source, Interval time, ResultPrinter printer) throws InterruptedException {
        if (source.rejected() > 0) {
            console.say(String.format(
                    Locale.ROOT,
                    "toplog: %,d %s of about this time could not be read",
                    source.rejected(),
                    source.rejected() == 1 ? "record" : "records"));
            if (!source.covered().overlaps(time) || !source.hasEvents()) {
                explorer.firstRejection().stream().flatMap(String::lines).forEach(line -> console.say("  " + line));
            }
            if (!source.hasEvents()) {
                throw StopException.of("no record is an event with a time");
            }
        }
        if (source.unread() > 0) {
            console.say("toplog: the answer is partial, as " + TopicRange.whyUnread(source.unread()));
        }
        if (!ofKafka && source.hasEvents() && !source.covered().overlaps(time)) {
            console.say("toplog: the files have no event of this time, but from "
                    + printer.span(source.covered().hull()));
        }
        source.fields().notNumbers().forEach(tally -> console.say("toplog: " + tally.notice()));
        for (String field : source.fields().absent()) {
            console.say("toplog: no event has the field " + field
                    + Diagnosis.suggestion(field, explorer.otherFields(field)));
        }
    }

    @Override
    public void close() throws IOException {
        try (inputs;
                store) {
            explorer.close();
        }
    }
}
