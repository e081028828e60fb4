package io.toplog.formats.field;

/** Why a stranger may have chosen a value, and how a job file says that none can have. */
public enum Doubt {
    HEADER(
            "this format may take it from a header, which a client writes",
            "name the peer's own field in format.fields, such as ip: ClientAddr; or, if your proxy sets that header itself"),
    CARRIED_LINE(
            "it is in the text of a JSON record, where an application may have logged a stranger's",
            "if all these records are a shipper's, name the field with the line, as in format: {envelope: message}; or, if it is right as it is"),
    UNKNOWN_PREFIX(
            "the text before it may be a stranger's, such as a host name or a message",
            "give the server's log_format or LogFormat as format.pattern; or, if no client has a say in that text"),
    BETWEEN_CLIENT_TEXTS(
            "the pattern has it between two texts that a client writes, and either can imitate it",
            "put quotes around one of them, in the server's format and in the pattern; or, if no client can write them");

    private final String cause;
    private final String remedy;

    Doubt(String cause, String remedy) {
        this.cause = cause;
        this.remedy = remedy;
    }

    public String explain(String field) {
        return "a rule bans by %1$s, and %2$s; so the event counts without it\n%3$s, vouch for it with format: {fields: {%1$s: %1$s}}"
                .formatted(field, cause, remedy);
    }
}
