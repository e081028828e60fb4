package io.toplog.config.tree;

import io.toplog.config.list.Accuracy;
import io.toplog.config.list.DerivedField;
import io.toplog.config.settings.FormatSettings;
import io.toplog.config.settings.KafkaSettings;
import io.toplog.config.text.Durations;
import io.toplog.config.tree.ValueShape.AnyFilter;
import io.toplog.config.tree.ValueShape.Either;
import io.toplog.config.tree.ValueShape.Items;
import io.toplog.config.tree.ValueShape.Named;
import io.toplog.config.tree.ValueShape.Numeric;
import io.toplog.config.tree.ValueShape.OneOfWords;
import io.toplog.config.tree.ValueShape.Presence;
import io.toplog.config.tree.ValueShape.Section;
import io.toplog.config.tree.ValueShape.Setting;
import io.toplog.config.tree.ValueShape.Spelled;
import io.toplog.config.tree.ValueShape.Text;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Every key of the job file, with its shape. Rules that span several keys are with the readers. */
public final class Grammar {

    public static final int MAX_PRINTED_SIZE = 1_000_000;
    public static final String MEMORY_SYNTAX = "([0-9]{1,6}(?:\\.[0-9]{1,3})?) ?([kmgtKMGT])(?:i?[bB])?";

    private static final int MAX_LISTS = 200;
    private static final int MANY = 100_000;

    private static final Text TEXT = new Text("text", false);
    private static final Text FIELD = new Text("a field's name", false);
    private static final Text VALUE = new Text("a string, number or boolean", true);
    private static final ValueShape NUMBER = new Numeric(false, -Double.MAX_VALUE, Double.MAX_VALUE);
    private static final ValueShape SIZE = new Numeric(true, 1, MAX_PRINTED_SIZE);
    private static final ValueShape CAPACITY = new Numeric(true, 1, 100_000_000);
    private static final ValueShape TEXTS = oneOrMore(1, MANY, TEXT);
    private static final ValueShape PROPERTIES = new Named("properties by name", TEXT, VALUE, 0, MANY);
    private static final Spelled PLAIN_NAME = new Spelled(
            "a name of up to 100 letters, digits, '_' and '-' that starts with a letter or digit",
            "[A-Za-z0-9][A-Za-z0-9_-]{0,99}");
    private static final ValueShape DURATION = new Spelled(Durations.EXPECTED, Durations.SYNTAX);

    private static final ValueShape WINDOW_LABEL =
            new Spelled("a window such as 1m or 5m/10s", Durations.SYNTAX + "(/" + Durations.SYNTAX + ")?");

    private static final ValueShape WINDOWS = oneOrMore(
            1,
            32,
            WINDOW_LABEL,
            section(
                    required("size", DURATION, "The window's length."),
                    optional("slide", DURATION, "The time between starts; it divides size.")));

    private static final ValueShape CONDITION =
            new Spelled("a condition such as status>=500", "[^=<>~]+[=<>~][\\s\\S]*");
    private static final ValueShape CALL = new Spelled(
            "a call such as sum(bytes) or 'top(path,3)', whose comma needs quotes inside { }",
            "\\s*[\\w.]+\\s*\\(.*\\)\\s*");
    private static final ValueShape CLAUSES = oneOrMore(0, MANY, new AnyFilter(), CONDITION);

    private static final ValueShape BOOL = section(
            optional("must", CLAUSES, "All of these."),
            optional("filter", CLAUSES, "The same as must."),
            optional("must_not", CLAUSES, "None of these."),
            optional("should", CLAUSES, "At least minimum_should_match of these."),
            optional("minimum_should_match", new Numeric(true, 0, MANY), "0 beside must or filter, else 1."));

    private static final ValueShape BOUNDS = section(
            optional("gt", NUMBER, "Above."),
            optional("gte", NUMBER, "At least."),
            optional("lt", NUMBER, "Below."),
            optional("lte", NUMBER, "At most."));

    private static final ValueShape FIELD_TEST = onField(either(
            VALUE,
            section(
                    required("value", VALUE, "The value."),
                    optional("case_insensitive", new ValueShape.Flag(), "Whether letter case is ignored."))));
    private static final ValueShape OF_FIELD = section(required("field", FIELD, "The field to read."));

    static final ValueShape FILTER = section(
            alternative("term", FIELD_TEST, "The field has this value, or is in this CIDR range."),
            alternative("terms", onField(new Items(VALUE, 1, MANY)), "Any of these values or CIDR ranges."),
            alternative("range", onField(BOUNDS), "The field is a number within these bounds."),
            alternative("prefix", FIELD_TEST, "The field starts with this text."),
            alternative("wildcard", FIELD_TEST, "The whole field fits this pattern: * is any text, ? any character."),
            alternative("regexp", FIELD_TEST, "The whole field matches this regular expression, in RE2's syntax."),
            alternative("exists", OF_FIELD, "The field has a value."),
            alternative("bool", BOOL, "A combination of filters."));

    private static final ValueShape ORDER = new OneOfWords(List.of("asc", "desc"));
    private static final ValueShape SORT =
            oneOrMore(1, 1, FIELD, onField(either(ORDER, section(required("order", ORDER, "The direction.")))));

    private static final ValueShape SOURCE_FIELDS = new Items(FIELD, 0, 100);
    private static final ValueShape TOP_HITS = section(
            optional("size", SIZE, "How many events; 3 by default."),
            optional("sort", SORT, "The numeric field that ranks events."),
            optional(
                    "_source",
                    either(FIELD, SOURCE_FIELDS, section(required("includes", SOURCE_FIELDS, "The fields."))),
                    "The fields to show, or true for the whole line."));

    private static final List<Setting> TOPK = List.of(
            alternative("field", FIELD, "The field to count by."),
            alternative("fields", new Items(FIELD, 1, 16), "The fields that together make a key."),
            optional("size", SIZE, "How many keys; 10 by default."),
            optional("min_doc_count", new Numeric(true, 0, Integer.MAX_VALUE), "Leaves out keys with fewer events."),
            optional("weight", FIELD, "Ranks by the sum of this field instead of by events."),
            optional(
                    "order",
                    oneOrMore(1, 1, new Named("{SUB_AGGREGATION: desc}", TEXT, ORDER, 1, 1)),
                    "Ranks by a sub-aggregation, such as {slow.99: desc}."),
            optional("capacity", CAPACITY, "Counters kept per window."),
            optional("missing", VALUE, "The key of events without the field."));

    private static final ValueShape NETWORKS = section(
            required("field", FIELD, "The address."),
            optional(
                    "min_share",
                    new Numeric(false, 0.001, 1),
                    "The share of the total that is listed; 0.02 by default."),
            optional("size", SIZE, "How many networks at most; by default, all that have the share."),
            optional("weight", FIELD, "Takes shares of the sum of this field instead of events."),
            optional("capacity", CAPACITY, "Counters kept per window."));

    private static final ValueShape PERCENTILES = section(
            required("field", FIELD, "The field to read."),
            optional("percents", oneOrMore(1, 100, new Numeric(false, 0, 100)), "Which percentiles."));

    private static final List<Setting> METRICS = List.of(
            alternative("sum", OF_FIELD, "The sum of a number."),
            alternative("min", OF_FIELD, "The smallest number."),
            alternative("max", OF_FIELD, "The largest number."),
            alternative("avg", OF_FIELD, "The mean of a number."),
            alternative(
                    "ratio",
                    oneOrMore(1, MANY, new AnyFilter(), CONDITION),
                    "The share of the events that pass this filter."),
            alternative("cardinality", OF_FIELD, "An estimate of the number of distinct values."),
            alternative("percentiles", PERCENTILES, "Estimates of a number's percentiles."),
            alternative("top_hits", TOP_HITS, "The bucket's top events."));

    private static final ValueShape SUB_AGGREGATION = withAggs(
            section(METRICS), Presence.OPTIONAL, METRICS, alternative("topk", section(TOPK), "The bucket's top keys."));

    private static final ValueShape LIST = withAggs(
            SUB_AGGREGATION,
            Presence.ENOUGH,
            List.of(),
            alternative(
                    "topk",
                    section(TOPK, optional("accuracy", choice(Accuracy.values()), "What gives when memory is full.")),
                    "The keys with the most events or weight."),
            alternative("top_hits", TOP_HITS, "The top events."),
            alternative("networks", NETWORKS, "The addresses and networks that have a share of the traffic."),
            optional(
                    "filter",
                    oneOrMore(1, MANY, new AnyFilter(), CONDITION),
                    "Which events the list takes: those that pass all."),
            optional("windows", WINDOWS, "This list's own windows."));

    private static final Spelled LIST_NAME = new Spelled(
            "a name of up to 100 letters, digits, '_', '-' and '.' that starts with a letter or digit"
                    + " (a leading '_' is reserved)",
            "[A-Za-z0-9][A-Za-z0-9_.-]{0,99}");
    private static final ValueShape LISTS = new Named("lists by name", LIST_NAME, LIST, 1, MAX_LISTS);

    private static final ValueShape GEO_PROPERTY = choice(DerivedField.Geoip.GeoAttribute.values());
    private static final ValueShape AGENT_PROPERTY = choice(DerivedField.UserAgent.AgentAttribute.values());
    private static final ValueShape DERIVED_FIELD = section(
            alternative(
                    "ip",
                    section(
                            required("field", FIELD, "The peer's address."),
                            optional("forwarded_for", FIELD, "The X-Forwarded-For header."),
                            optional("trusted_proxies", TEXTS, "Addresses, CIDR ranges and @names of ranges.")),
                    "The client's address."),
            alternative(
                    "subnet",
                    section(
                            required("field", FIELD, "The address."),
                            optional("v4", new Numeric(true, 0, 32), "IPv4 prefix length; 24 by default."),
                            optional("v6", new Numeric(true, 0, 128), "IPv6 prefix length; 64 by default.")),
                    "The network around an address."),
            alternative("route", OF_FIELD, "A path with its identifiers replaced by {id}."),
            alternative("host", OF_FIELD, "The host of a URL."),
            alternative(
                    "param",
                    section(required("field", FIELD, "The URL."), required("name", TEXT, "The parameter.")),
                    "The decoded value of a parameter of a URL's query."),
            alternative("extension", OF_FIELD, "The extension of a path or URL, such as png."),
            alternative("lower", OF_FIELD, "The value in lower case."),
            alternative("status_class", OF_FIELD, "The class of an HTTP status, such as 5xx."),
            alternative(
                    "geoip",
                    section(
                            required("field", FIELD, "The address."),
                            required("database", TEXT, "An MMDB file, relative to the job file."),
                            optional("property", GEO_PROPERTY, "country by default.")),
                    "Where an address is, or whose it is."),
            alternative(
                    "user_agent",
                    section(
                            required("field", FIELD, "The User-Agent header."),
                            optional("property", AGENT_PROPERTY, "name by default.")),
                    "What a user agent claims to be."),
            alternative(
                    "bot",
                    section(
                            required("field", FIELD, "The User-Agent header."),
                            optional("property", choice(DerivedField.Bot.BotAttribute.values()), "name by default."),
                            optional("ip", FIELD, "The client's address; ip by default."),
                            optional(
                                    "verify",
                                    new Named("ranges by a bot's name", TEXT, TEXTS, 1, 200),
                                    "The addresses of the true bots, which are never banned.")),
                    "The bot that a user agent claims to be."),
            alternative(
                    "anonymize",
                    section(
                            required("field", FIELD, "The field to hide."),
                            required("secret", TEXT, "The key of the hash, of at least 16 characters.")),
                    "A keyed hash that stands for the value."));

    private static final ValueShape TOPIC =
            new Spelled("a topic's name of letters, digits, '_', '-' and '.'", "[A-Za-z0-9_.-]{1,249}");

    private static final ValueShape FORMAT = section(
            optional("type", choice(FormatSettings.Type.values()), "auto tells the format of each record."),
            optional("pattern", TEXT, "An nginx log_format or an Apache LogFormat, instead of type."),
            optional("regexp", oneOrMore(1, 100, TEXT), "Regular expressions with named groups, instead of type."),
            optional("records", FIELD, "The JSON array that holds a batch's records."),
            optional("schema", TEXT, "For avro: the file with the topic's one schema, relative to the job file."),
            optional(
                    "schema_registry",
                    either(
                            TEXT,
                            section(
                                    required("url", TEXT, "The registry."),
                                    optional("username", TEXT, "With password."),
                                    optional("password", TEXT, "With username."))),
                    "For avro: the URL of a schema registry."),
            optional("envelope", FIELD, "The JSON field that holds the real line."),
            optional(
                    "fields",
                    new Named("fields by name", FIELD, FIELD, 0, 200),
                    "Further names for a record's fields."),
            optional("columns", new Items(FIELD, 1, 1000), "The header of csv, w3c or zeek records that have none."));

    private static final List<Setting> EVENT_TIME = List.of(
            optional("field", FIELD, "The field with the event's time; @timestamp or the format's own by default."),
            optional("zone", TEXT, "The zone of times that name none, such as Europe/Paris."));

    private static final ValueShape TIME = section(
            EVENT_TIME, optional("final_after", DURATION, "How long a window waits for stragglers; 2m by default."));

    private static final ValueShape TOPIC_WITH_FORMAT = section(
            required("name", TOPIC, "The topic."),
            optional("format", FORMAT, "How its records are read, instead of the job's format."),
            optional("time", section(EVENT_TIME), "Where its events' time is."));

    private static final ValueShape KAFKA = section(
            optional("bootstrap_servers", TEXTS, "host:port; localhost:9092 by default."),
            alternative("topics", oneOrMore(1, MANY, TOPIC, TOPIC_WITH_FORMAT), "The topics to read."),
            alternative("topic_pattern", TEXT, "A regular expression for whole topic names."),
            optional("start", choice(KafkaSettings.StartPosition.values()), "Where a job without state begins."),
            optional("properties", PROPERTIES, "Consumer properties."));

    private static final Spelled WINDOW_SIZE = new Spelled("a window's size such as 1m", Durations.SYNTAX);
    private static final Setting RETENTION = optional(
            "retention",
            either(DURATION, new Named("a duration for each window size", WINDOW_SIZE, DURATION, 1, 32)),
            "How long results are kept, or how long for each window size; for ever by default.");

    private static final ValueShape ELASTICSEARCH = section(
            required("url", TEXTS, "Such as https://search.example.com:9200, or several nodes."),
            optional("username", TEXT, "With password."),
            optional("password", TEXT, "With username."),
            optional("api_key", TEXT, "The encoded form of an API key."),
            optional("ca_file", TEXT, "PEM certificates to trust, relative to the job file."),
            optional("index_settings", new Named("settings by name", TEXT, VALUE, 0, MANY), "For new indices."),
            RETENTION);

    private static final ValueShape DIRECTORY =
            either(TEXT, section(required("path", TEXT, "The folder, relative to the job file."), RETENTION));

    private static final ValueShape NAME = new Spelled(
            "a name fit for an index: up to 100 lower-case letters, digits, '_', '-' and '.',"
                    + " starting with a letter or digit",
            "[a-z0-9][a-z0-9_.-]{0,99}");

    private static final ValueShape THRESHOLD = section(
            alternative("gte", NUMBER, "At least."),
            alternative("gt", NUMBER, "Above."),
            optional("over", DURATION, "For rise and fall: the earlier time to compare with."));

    private static final Spelled LABEL_NAME =
            new Spelled("a label's name of letters, digits and '_', without dots", "(?!__)[A-Za-z_][A-Za-z0-9_]*");
    private static final ValueShape ALERT = section(
            required("aggregation", TEXT, "The list whose keys are judged."),
            optional("window", WINDOW_LABEL, "Which of the list's windows, if it has several."),
            required(
                    "when",
                    new Named("thresholds such as {count: {gte: 600}}", TEXT, THRESHOLD, 1, 8),
                    "Thresholds on count, weight, share, rise, fall or a sub-aggregation; all must be passed."),
            optional("for", DURATION, "How long a key must stay over before it fires; 0s by default."),
            optional("keep_firing_for", DURATION, "How long a key must stay under before it resolves; 0s by default."),
            optional("except", oneOrMore(0, 10_000, VALUE), "Keys, addresses, CIDR ranges and @names that never fire."),
            optional("ban", DURATION, "How long a key that fires is banned."),
            optional("ban_anyway", oneOrMore(1, 1000, TEXT), "Protected ranges that may be banned."),
            optional(
                    "max_prefix",
                    either(
                            new Numeric(true, 8, 32),
                            section(
                                    optional("v4", new Numeric(true, 8, 32), "20 by default."),
                                    optional("v6", new Numeric(true, 16, 128), "48 by default."))),
                    "The widest network that a rule on networks bans; a lone number is IPv4's."),
            optional("limit", new Numeric(true, 1, 10_000), "How many keys may be firing at once; 500 by default."),
            optional("labels", new Named("labels by name", LABEL_NAME, VALUE, 0, 64), "Labels for receivers."));

    private static final ValueShape ALERTS = new Named("rules by name", PLAIN_NAME, ALERT, 1, 100);

    private static final List<Setting> RECEIVER = List.of(
            optional("token", TEXT, "A bearer token."),
            optional("username", TEXT, "With password."),
            optional("password", TEXT, "With username."));

    private static final ValueShape ALERTMANAGER = section(
            RECEIVER,
            required("url", oneOrMore(1, 16, TEXT), "Where to post: each Alertmanager of a cluster."),
            optional("ends_after", DURATION, "How long an alert outlives a job that is down; 5m by default."));
    private static final ValueShape NOTIFY = section(
            optional("alertmanager", ALERTMANAGER, "Prometheus' Alertmanager."),
            optional(
                    "webhook",
                    section(
                            RECEIVER,
                            required("url", TEXT, "Where to post."),
                            optional("format", new OneOfWords(List.of("alertmanager", "slack")), "The body.")),
                    "Any HTTP endpoint."),
            optional("dashboard_url", TEXT, "Where people reach toplog serve, for links in messages."),
            optional("max_age", DURATION, "What is older notifies and bans nobody; 10m by default."),
            optional("stall_after", DURATION, "How long without events raises an alert; 5m by default."));

    private static final ValueShape SINK = section(
            optional("directory", DIRECTORY, "A folder on this machine."),
            optional("elasticsearch", ELASTICSEARCH, "The cluster."),
            optional(
                    "kafka",
                    section(
                            required("topic", TOPIC, "The topic."),
                            optional("bootstrap_servers", TEXTS, "The source's by default, with its login."),
                            optional("properties", PROPERTIES, "Producer properties.")),
                    "A topic for finals, supplements and alerts."));

    private static final ValueShape RANGES = either(
            TEXT,
            new Items(TEXT, 1, MANY),
            section(
                    required(
                            "file",
                            TEXT,
                            "A plain list, or the JSON of Google, Bing, OpenAI or AWS; relative to the job file."),
                    optional(
                            "service", TEXT, "Of the ranges of AWS, only those of this service, such as CLOUDFRONT.")));

    public static final ValueShape JOB = section(
            optional("$schema", TEXT, "Where an editor finds this schema."),
            optional("name", NAME, "The Flink job, the consumer group and the index prefix."),
            optional(
                    "source",
                    section(
                            alternative("kafka", KAFKA, "The topics to follow."),
                            alternative("files", TEXTS, "The paths or globs of the logs to follow.")),
                    "Where events come from."),
            optional("format", FORMAT, "How a record is read."),
            optional("time", TIME, "Where an event's time is."),
            optional(
                    "ranges",
                    new Named("ranges by name", PLAIN_NAME, RANGES, 0, 200),
                    "Addresses that @NAME stands for."),
            optional("fields", new Named("fields by name", FIELD, DERIVED_FIELD, 0, 200), "Derived fields."),
            optional("windows", WINDOWS, "1m by default for Kafka, the whole input for files."),
            optional("refresh", DURATION, "The time between live results; 1s by default."),
            optional("memory", new Spelled("a size such as 512m or 2g", MEMORY_SYNTAX), "Counters per task manager."),
            alternative("aggregations", LISTS, "The lists."),
            alternative("aggs", LISTS, "Short for aggregations."),
            optional("alerts", ALERTS, "Rules on the lists' keys."),
            optional("notify", NOTIFY, "Who is told of alerts."),
            optional("sink", SINK, "Where results go."));

    private Grammar() {}

    public static Map<String, Object> schema() {
        Map<String, Object> schema = new LinkedHashMap<>(JOB.schema());
        schema.put("$schema", "http://json-schema.org/draft-07/schema#");
        schema.put("title", "toplog job file");
        schema.put(
                "definitions",
                Map.of("filter", FILTER.schema(), "reference", Map.of("type", "string", "pattern", "\\$\\{.+\\}")));
        return schema;
    }

    private static ValueShape withAggs(
            ValueShape aggregation, Presence presence, List<Setting> shared, Setting... own) {
        ValueShape aggs = new Named("sub-aggregations by name", PLAIN_NAME, either(aggregation, CALL), 0, 32);
        return section(
                section(shared, own).keys(),
                new Setting(
                        "aggs",
                        presence,
                        aggs,
                        "What to compute for each bucket or, in a list of nothing else, for all events."),
                new Setting("aggregations", presence, aggs, "The same as aggs."));
    }

    private static ValueShape onField(ValueShape test) {
        return new Named("{FIELD: ...}", FIELD, test, 1, 1);
    }

    private static ValueShape oneOrMore(int min, int max, ValueShape... spellings) {
        List<ValueShape> all = new ArrayList<>(List.of(spellings));
        all.add(new Items(spellings.length == 1 ? spellings[0] : either(spellings), min, max));
        return new Either(all);
    }

    private static ValueShape either(ValueShape... spellings) {
        return new Either(List.of(spellings));
    }

    private static ValueShape choice(Enum<?>[] values) {
        return new OneOfWords(Arrays.stream(values)
                .map(value -> value.name().toLowerCase(Locale.ROOT))
                .toList());
    }

    private static Section section(Setting... keys) {
        return new Section(List.of(keys));
    }

    private static Section section(List<Setting> shared, Setting... own) {
        List<Setting> keys = new ArrayList<>(shared);
        keys.addAll(List.of(own));
        return new Section(keys);
    }

    private static Setting optional(String name, ValueShape shape, String description) {
        return new Setting(name, Presence.OPTIONAL, shape, description);
    }

    private static Setting required(String name, ValueShape shape, String description) {
        return new Setting(name, Presence.REQUIRED, shape, description);
    }

    private static Setting alternative(String name, ValueShape shape, String description) {
        return new Setting(name, Presence.ALTERNATIVE, shape, description);
    }
}
