package io.toplog.connectors.file;

import java.util.regex.Pattern;

/** The names that rotation gives to the files of a log. */
public final class LogNames {

    private static final Pattern ENDING =
            Pattern.compile("(?:[._-]\\d[\\dT:_-]*+|\\.(?:gz|zstd?|bz2|xz|lz4|zip|old|bak|backup))+$");

    /** A date or a small number before the extension, as Caddy, Log4j and logrotate's {@code extension} put it. */
    private static final Pattern MIDDLE = Pattern.compile(
            "(?:[._-]\\d{4}-?\\d\\d-?\\d\\d[\\dT:._-]*?(?:-size|-time)?|(?<!\\d)\\.\\d{1,3})(?=\\.[A-Za-z]+$)");

    private LogNames() {}

    /** {@code access.log} for {@code access.log.2.gz}. */
    public static String withoutEnding(String name) {
        String rest = ENDING.matcher(name).replaceFirst("");
        return rest.isEmpty() ? name : rest;
    }

    /** The name under which the file was written: {@code access.log}, also for {@code access-2026-01-15.log.gz}. */
    public static String stem(String name) {
        return MIDDLE.matcher(withoutEnding(name)).replaceFirst("");
    }

    /** A person gives such a name, and no tool that rotates. */
    public static boolean isBackup(String name) {
        return name.matches("(?s).*\\.(bak|backup)(\\.\\w+)?");
    }
}
