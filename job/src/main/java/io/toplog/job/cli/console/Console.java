package io.toplog.job.cli.console;

import io.toplog.config.Job;
import io.toplog.config.text.Secrets;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.Map;

/** A command's surroundings. Results go to {@link #out}; all else goes through {@link #say}. */
public final class Console {
    /** The launcher sets it in a terminal. Java sees none when standard input is a pipe, and cannot tell its height. */
    private static final String ROWS = "toplog.terminal.rows";

    private static final int USUAL_ROWS = 24;

    private final Map<String, String> environment;
    private final PrintWriter out;
    private final PrintWriter err;
    private final boolean terminal;
    private Secrets secrets = Secrets.NONE;

    public Console(Map<String, String> environment, PrintWriter out, PrintWriter err, boolean terminal) {
        this.environment = environment;
        this.out = out;
        this.err = err;
        this.terminal = terminal;
    }

    /** Always UTF-8: under the C locale the JVM's own streams would turn keys into question marks. */
    @SuppressWarnings(
            "SystemConsoleNull") // It is null without a terminal on Java 17, 21 and 25, the versions we run on.
    public static Console ofProcess() {
        return new Console(
                System.getenv(),
                new PrintWriter(new StandardOutput(), false, StandardCharsets.UTF_8),
                new PrintWriter(new FileOutputStream(FileDescriptor.err), true, StandardCharsets.UTF_8),
                Integer.getInteger(ROWS) != null || System.console() != null);
    }

    /** From now on, messages hide this job's secrets. */
    public Job guard(Job job) {
        secrets = job.secrets();
        return job;
    }

    /** One line on standard error. */
    public void say(String message) {
        err.println(safe(message));
        err.flush();
    }

    /** Writes what {@link #out} holds, and throws if any of it was lost. */
    public void flush() {
        if (out.checkError()) {
            throw new OutputException("it is closed or full");
        }
    }

    /** The text without secrets or control characters. */
    public String safe(String text) {
        return Terminal.safe(secrets.redact(text));
    }

    public Map<String, String> environment() {
        return environment;
    }

    public PrintWriter out() {
        return out;
    }

    public PrintWriter err() {
        return err;
    }

    /** For a {@link #terminal}. */
    public Screen screen() {
        int rows = Integer.getInteger(ROWS, 0);
        return new Screen(out, rows > 0 ? rows : USUAL_ROWS);
    }

    /** Whether a person is watching. */
    public boolean terminal() {
        return terminal;
    }

    private static final class StandardOutput extends OutputStream {
        private final OutputStream descriptor = new FileOutputStream(FileDescriptor.out);

        @Override
        public void write(int oneByte) {
            write(new byte[] {(byte) oneByte}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int from, int length) {
            try {
                descriptor.write(bytes, from, length);
            } catch (IOException e) {
                throw new OutputException(String.valueOf(e.getMessage()));
            }
        }
    }
}
