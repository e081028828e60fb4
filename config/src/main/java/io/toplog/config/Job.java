package io.toplog.config;

import io.toplog.config.address.NamedRanges;
import io.toplog.config.list.DerivedField;
import io.toplog.config.list.ListSpec;
import io.toplog.config.settings.Alerting;
import io.toplog.config.settings.FormatSettings;
import io.toplog.config.settings.KafkaOutputSettings;
import io.toplog.config.settings.KafkaSettings;
import io.toplog.config.settings.StoreSettings;
import io.toplog.config.settings.TimeSettings;
import io.toplog.config.text.Secrets;
import java.io.Serializable;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One job file.
 *
 * @param kafka absent unless the source is Kafka
 * @param files the absolute paths and globs of a source of files; otherwise empty
 * @param fields derived fields by name, each after those that it reads
 * @param memory bytes for counters on each task manager; absent for a share of its heap
 * @param store absent when results go to standard output
 * @param secrets to apply to any message that may quote a value of the job file, the name included
 */
public record Job(
        String name,
        @Nullable KafkaSettings kafka,
        List<String> files,
        FormatSettings format,
        TimeSettings time,
        NamedRanges ranges,
        Map<String, DerivedField> fields,
        Duration refresh,
        @Nullable Long memory,
        List<ListSpec> lists,
        @Nullable StoreSettings store,
        @Nullable KafkaOutputSettings kafkaOutput,
        Alerting alerting,
        Secrets secrets)
        implements Serializable {

    public List<String> subnetFields() {
        return fields.keySet().stream()
                .filter(name -> fields.get(name) instanceof DerivedField.Subnet)
                .toList();
    }

    /** Whether the values of a field are known to be addresses. */
    public boolean isAddress(String field) {
        return DerivedField.isAddress(field, fields);
    }

    public boolean hasSource() {
        return kafka != null || !files.isEmpty();
    }

    /** Where all that the job keeps is, if its store is on this machine. */
    public Optional<Path> folder() {
        return store == null ? Optional.empty() : store.folder(name);
    }

    /** The alert rules go with the old lists. */
    public Job withLists(List<ListSpec> replacement) {
        return with(replacement, Alerting.NONE);
    }

    /** With further derived fields, behind its own. */
    public Job withFields(Map<String, DerivedField> more) {
        Map<String, DerivedField> all = new LinkedHashMap<>(fields);
        more.forEach(all::putIfAbsent);
        return new Job(
                name,
                kafka,
                files,
                format,
                time,
                ranges,
                all,
                refresh,
                memory,
                lists,
                store,
                kafkaOutput,
                alerting,
                secrets);
    }

    /** The job whose results carry the ids that its lists have in a store with these claims. */
    public Job under(List<MeaningClaim> claims) {
        return with(
                lists.stream().map(list -> MeaningClaim.applied(list, claims)).toList(), alerting);
    }

    /** The job that judges its rules, but tells no receiver and writes no topic. */
    public Job withoutOutlets() {
        return new Job(
                name,
                kafka,
                files,
                format,
                time,
                ranges,
                fields,
                refresh,
                memory,
                lists,
                store,
                null,
                new Alerting(
                        alerting.rules(), List.of(), alerting.maxAge(), alerting.stallAfter(), alerting.dashboard()),
                secrets);
    }

    private Job with(List<ListSpec> replacement, Alerting rules) {
        return new Job(
                name,
                kafka,
                files,
                format,
                time,
                ranges,
                fields,
                refresh,
                memory,
                List.copyOf(replacement),
                store,
                kafkaOutput,
                rules,
                secrets);
    }

    @Override
    public String toString() {
        return "Job[" + secrets.redact(name) + ", " + lists + "]";
    }
}
